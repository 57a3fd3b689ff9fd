package store

import (
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/timetable"
)

// These types are the stored form of a routing.State.
type (
	journeyData struct {
		Stops                      []stopData   `nbt:",omitempty"`
		Points                     []pointsData `nbt:",omitempty"`
		Once, MayTurn, Calling     bool
		Next, SignWait, Step, Wait int32
		Sign                       posData
	}
	// stopData does not hold its stop as text, which could not be read once an item in it had gone.
	stopData struct {
		Station string
		Steps   []stepData `nbt:",omitempty"`
		Writer  [16]byte
		Sign    posData
	}
	stepData struct {
		Action     byte
		Millis     int32  `nbt:",omitempty"`
		Item       string `nbt:",omitempty"`
		Completely bool   `nbt:",omitempty"`
	}
	pointsData struct {
		Pos      posData
		Was, Now byte
	}
	posData struct{ X, Y, Z int32 }
)

func encodePos(p cube.Pos) posData { return posData{int32(p[0]), int32(p[1]), int32(p[2])} }

func (p posData) decode() cube.Pos { return cube.Pos{int(p.X), int(p.Y), int(p.Z)} }

// encodeJourney returns one entry, or none for a plain train.
func encodeJourney(s *routing.State) []journeyData {
	if len(s.Stops) == 0 && len(s.Points) == 0 {
		return nil
	}
	d := journeyData{
		Once: s.Once, MayTurn: s.MayTurn, Calling: s.Calling, Sign: encodePos(s.Sign),
		Next: int32(s.Next), SignWait: int32(s.SignWait), Step: int32(s.Step), Wait: int32(s.Wait),
	}
	for _, stop := range s.Stops {
		data := stopData{Station: stop.Station, Writer: stop.Writer, Sign: encodePos(stop.Sign)}
		for _, step := range stop.Steps {
			data.Steps = append(data.Steps, stepData{byte(step.Action), int32(step.Duration.Milliseconds()), step.Item, step.Completely})
		}
		d.Stops = append(d.Stops, data)
	}
	for _, p := range s.Points {
		d.Points = append(d.Points, pointsData{encodePos(p.Pos), byte(p.Was), byte(p.Now)})
	}
	return []journeyData{d}
}

func (d *decoder) journey(stored []journeyData) routing.State {
	if len(stored) == 0 {
		return routing.State{}
	}
	j := &stored[0]
	d.require(min(j.Next, j.Step) >= 0 && int(j.Next) < max(len(j.Stops), 1), "place in a timetable")
	s := routing.State{
		Once: j.Once, MayTurn: j.MayTurn, Calling: j.Calling, Sign: j.Sign.decode(),
		Next: int(j.Next), SignWait: int(j.SignWait), Step: int(j.Step), Wait: int(j.Wait),
	}
	for _, data := range j.Stops {
		stop := routing.Stop{Stop: timetable.Stop{Station: data.Station}, Writer: data.Writer, Sign: data.Sign.decode()}
		for _, step := range data.Steps {
			d.require(step.Action <= byte(timetable.Signal), "step of a timetable")
			stop.Steps = append(stop.Steps, timetable.Step{
				Action: timetable.Action(step.Action), Duration: time.Duration(step.Millis) * time.Millisecond, Item: step.Item, Completely: step.Completely,
			})
		}
		s.Stops = append(s.Stops, stop)
	}
	for _, p := range j.Points {
		d.require(max(p.Was, p.Now) <= byte(railphysics.NorthEast), "points")
		s.Points = append(s.Points, routing.SetPoints{Pos: p.Pos.decode(), Was: railphysics.Shape(p.Was), Now: railphysics.Shape(p.Now)})
	}
	return s
}
