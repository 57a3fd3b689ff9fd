package routing

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// sightingTicks is how long a plain train's next station is trusted, since points may change.
	sightingTicks = 60
	// plainAsked is how many plain trains, the nearest first, are asked whether they are due at a station.
	plainAsked = 16
	// level is how far ahead a platform has to be to count as ahead, in blocks.
	level = 0.01
)

// timing is how long a routed train took over each part of its timetable the last time round.
type timing struct {
	// first tells which timetable it is of.
	first  *Stop
	stages []stage
	// calling and next are the train's as last seen, and have been for elapsed ticks. whole is
	// set if that count ran from the start.
	calling, whole bool
	next, elapsed  int
}

// stage is the ticks of the run to a stop and of the stay there. Either is 0 until it is known.
type stage struct{ run, stay int }

// sighting is the next station of a plain train.
type sighting struct {
	platform track.Platform
	name     string
	spot     track.Spot
	// mark is its reading, and pace the ticks that a block takes on the way.
	mark, pace float64
	// revision is the train's count when it was made, and until when it is trusted.
	revision, until int
}

// Departure is a train that is due at a station.
type Departure struct {
	Train *locomotive.Engine
	// Here is set if it stands there, and otherwise In is the time until it does.
	Here bool
	In   time.Duration
	// ViaPortal is set if it has a portal to go through first, which makes In a poor guess.
	ViaPortal bool
	// To is the stops that it goes on to, as far as they are known.
	To []string
}

func duration(ticks float64) time.Duration {
	return time.Duration(ticks * float64(time.Second/vehicle.TicksPerSecond))
}

// keepTime counts a tick of a routed train.
func (j *Journey) keepTime() {
	s, t := &j.state, &j.timing
	switch {
	case t.first != &s.Stops[0]:
		*t = timing{first: &s.Stops[0], stages: make([]stage, len(s.Stops))}
	case s.Calling == t.calling && s.Next == t.next:
		// A breakdown says nothing about the next time round.
		if j.engine.Fire().Lit && j.problem.Kind == locomotive.NoProblem {
			t.elapsed++
		}
		return
	case !t.whole:
		t.whole = true
	case t.calling:
		t.stages[t.next].stay = t.elapsed
	default:
		t.stages[t.next].run = t.elapsed
	}
	t.calling, t.next, t.elapsed = s.Calling, s.Next, 1
}

// lastTime returns the stage to the stop at index i, as far as it is known.
func (j *Journey) lastTime(i int) stage {
	if j.timing.first != &j.state.Stops[0] {
		return stage{}
	}
	return j.timing.stages[i]
}

// speedShare returns the share of the speed limit that the train reaches.
func (j *Journey) speedShare() float64 { return 1 - j.control.penalty*float64(len(j.engine.Carts())) }

func blocksBetween(a, b cube.Pos) float64 {
	return math.Abs(float64(a.X()-b.X())) + math.Abs(float64(a.Z()-b.Z()))
}

func (j *Journey) cell() cube.Pos { return cube.PosFromVec3(j.engine.Locomotive().Position()) }

// guessRun returns the ticks from a to b by the most direct ordinary track.
func (j *Journey) guessRun(a, b cube.Pos) float64 {
	return blocksBetween(a, b) / (j.control.motion.SpeedLimit(railphysics.NoCopper, false) * j.speedShare())
}

// stayAt estimates the ticks that the train spends at the stop at index i.
func (j *Journey) stayAt(i int) int {
	if stay := j.lastTime(i).stay; stay > 0 {
		return stay
	}
	stop, wait := j.state.Stops[i], time.Duration(0)
	for _, step := range stop.Steps {
		wait += step.Duration
	}
	return ticks(cmp.Or(wait, j.control.stationAt(stop.Sign).Wait))
}

// stationAt returns what the remembered sign at pos says.
func (c *Control) stationAt(pos cube.Pos) sign.Station {
	s, _ := c.keeper.Memory().Sign(pos)
	station, _ := sign.Read(s.Front, s.Back)
	return station
}

// ticksToNext estimates the time that a routed train has yet to run to its next stop.
func (j *Journey) ticksToNext() float64 {
	if j.placed() {
		if ticks, ok := j.train.TicksToCall(); ok {
			return ticks
		}
	}
	next := j.state.Next
	return max(float64(j.lastTime(next).run-j.timing.elapsed), j.guessRun(j.cell(), j.state.Stops[next].Sign))
}

// ViaPortal reports whether the way to the next stop leads through a portal. No time is then known.
func (j *Journey) ViaPortal() bool { return j.routed && len(j.via.hops) > 0 }

// NextStop returns the station that a train is running to, and about how long it will take. The
// name is empty if it stands at one, or none lies ahead.
func (j *Journey) NextStop() (name string, in time.Duration) {
	switch {
	case j.routed && j.state.Calling || j.call.Standing:
		return "", 0
	case j.routed:
		return j.state.Stops[j.state.Next].Station, duration(j.ticksToNext())
	}
	j.sight()
	s := &j.sighting
	return s.name, duration((s.mark - j.engine.Trail().Head) * s.pace)
}

// sight brings the next station of a plain train up to date.
func (j *Journey) sight() {
	c, s := j.control, &j.sighting
	if s.revision == j.engine.Revision() && c.now < s.until && (s.name == "" || j.engine.Trail().Head < s.mark+level) {
		return
	}
	*s = sighting{}
	if p, ok := j.position(); ok {
		*s = c.stationAfter(p.Spot)
		s.mark, s.pace = s.mark+p.Head, s.pace/j.speedShare()
	}
	s.revision, s.until = j.engine.Revision(), c.now+sightingTicks
}

// stationAfter returns the first station beyond from as the points lie. Its mark counts from there.
func (c *Control) stationAfter(from track.Spot) sighting {
	way, at, dist, ticks := from.Way, from.At, 0.0, 0.0
	for range waysAhead {
		end, found := way.Length, -1
		for i, p := range way.Platforms {
			if along := way.Along(p.At); along > at+level && along <= end {
				end, found = along, i
			}
		}
		dist += end - at
		if way.Length > 0 {
			ticks += (end - at) * way.Ticks / way.Length
		}
		if found >= 0 {
			p := way.Platforms[found]
			return sighting{platform: p, name: c.stationAt(p.Sign).Name, spot: track.Spot{Way: way, At: end}, mark: dist, pace: ticks / dist}
		}
		exits := c.network.Exits(way)
		i := slices.IndexFunc(exits, func(e track.Exit) bool { return e.Lies })
		if i < 0 {
			break
		}
		way, at = exits[i].To, -exits[i].Length
	}
	return sighting{}
}

// Departures returns the trains that are due at the station with a sign at pos, soonest first.
func (c *Control) Departures(id track.StationID, pos cube.Pos) (due []Departure) {
	var plain []*Journey
	for _, j := range c.journeys {
		if j.routed {
			due = j.appendRouted(due, id)
		} else if j.engine.Fire().Lit && !j.driving.on {
			plain = keepNearest(plain, j, pos)
		}
	}
	for _, j := range plain {
		due = j.appendPlain(due, id)
	}
	slices.SortStableFunc(due, func(a, b Departure) int { return cmp.Compare(a.In, b.In) })
	return due
}

// keepNearest adds j to the plainAsked journeys that are nearest to pos, which are in that order.
func keepNearest(nearest []*Journey, j *Journey, pos cube.Pos) []*Journey {
	i, dist := len(nearest), blocksBetween(j.cell(), pos)
	for i > 0 && blocksBetween(nearest[i-1].cell(), pos) > dist {
		i--
	}
	nearest = slices.Insert(nearest, i, j)
	return nearest[:min(len(nearest), plainAsked)]
}

// appendRouted appends the next call of a routed train at a station, if it has one.
func (j *Journey) appendRouted(due []Departure, id track.StationID) []Departure {
	s := &j.state
	if !j.stopsAt(track.Station{ID: id}) {
		return due
	}
	n := len(s.Stops)
	in := 0.0
	if !s.Calling {
		in = j.ticksToNext()
	}
	for k := range n {
		i, after := (s.Next+k)%n, (s.Next+k+1)%n
		if stop := s.Stops[i]; track.NewStationID(stop.Station, stop.Writer) == id {
			d := Departure{Train: j.engine, Here: k == 0 && s.Calling, In: duration(in), ViaPortal: j.ViaPortal()}
			for _, on := range slices.Concat(s.Stops[i+1:], s.Stops[:i]) {
				if on.Station != stop.Station && !slices.Contains(d.To, on.Station) {
					d.To = append(d.To, on.Station)
				}
			}
			return append(due, d)
		}
		stay := j.stayAt(i)
		if k == 0 && s.Calling {
			stay = max(stay-j.timing.elapsed, s.Wait)
		}
		in += float64(stay) + cmp.Or(float64(j.lastTime(after).run), j.guessRun(s.Stops[i].Sign, s.Stops[after].Sign))
	}
	return due
}

// appendPlain appends a plain train, if it stands at a station or comes to it next.
func (j *Journey) appendPlain(due []Departure, id track.StationID) []Departure {
	c := j.control
	if j.call.Standing {
		if s, _ := c.keeper.Memory().Sign(j.call.Sign); track.NewStationID(j.call.Station(), s.Writer) == id {
			return append(due, Departure{Train: j.engine, Here: true})
		}
		return due
	}
	name, in := j.NextStop()
	if name == "" || j.sighting.platform.Station != id {
		return due
	}
	d, from := Departure{Train: j.engine, In: in}, j.sighting.spot
	if j.sighting.platform.Turn {
		from = track.Spot{Way: from.Way.Reverse(), At: from.Way.Length - from.At}
	}
	if on := c.stationAfter(from).name; on != "" {
		d.To = []string{on}
	}
	return append(due, d)
}
