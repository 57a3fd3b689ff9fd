package store

import (
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/timetable"
	"github.com/google/uuid"
)

func routedSample() Record {
	r := samples()[0]
	steps := []timetable.Step{{Action: timetable.Load, Item: "other:gadget", Completely: true}, {Duration: 1500 * time.Millisecond}}
	r.Train.Journey = routing.State{
		Stops: []routing.Stop{
			{Stop: timetable.Stop{Station: "Town"}, Sign: cube.Pos{1, 2, 3}},
			{Stop: timetable.Stop{Station: "Mine; Öst", Steps: steps}, Writer: uuid.UUID{3: 9}, Sign: cube.Pos{-4, -5, -6}},
		},
		Once: true, Next: 1, MayTurn: true, Calling: true, Sign: cube.Pos{7, 8, 9}, SignWait: 200, Step: 1, Wait: 17,
		Points: []routing.SetPoints{{Pos: cube.Pos{10, 11, -12}, Was: railphysics.SouthEast, Now: railphysics.EastWest}},
	}
	return r
}

func TestImpossibleJourneysAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(*routing.State){
		"a stop beyond the last": func(s *routing.State) { s.Next = 2 },
		"a negative step":        func(s *routing.State) { s.Step = -1 },
		"a step of no kind":      func(s *routing.State) { s.Stops[1].Steps[0].Action = 99 },
		"points of no shape":     func(s *routing.State) { s.Points[0].Was = 10 },
	} {
		r := routedSample()
		spoil(&r.Train.Journey)
		if _, err := decodeRecord(r.encode(quiet)); err == nil {
			t.Errorf("a record with %s was accepted", name)
		}
	}
}
