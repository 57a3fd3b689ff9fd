package dispatch

import (
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// maxPenalty keeps the estimates finite for a train that can hardly move.
const maxPenalty = 0.95

// Train is a train as the dispatcher knows it. Distances are readings of its odometer,
// which runs on through a turn.
type Train struct {
	// What every tick reads comes first.
	outlook outlook
	// plan starts with the step that it has last completed. The first granted are its to make.
	plan      []*step
	granted   int
	crossings []Crossing

	// head is where it is, and reach how far it last asked to go.
	head, reach float64
	idle        bool
	// stalled is set while it is not expected to move, and so is planned around.
	stalled bool
	// movedAt is when it last moved or left a stop, and busyAt when it last did that or waited its turn.
	movedAt, busyAt int
	blocker         *Train
	request

	id int64
	// span is the track between the middles of its first and last carts.
	span float64
	// penalty is the share of the speed limit that it cannot reach.
	penalty float64
	// stops is empty for a plain train, and next is the one to call at next.
	stops []Stop
	next  int
	// mayTurn is set from when it is given stops until it sets off.
	mayTurn bool
	bar
	route route
	// distances are those that it has needed, one for each station.
	distances []*distances
	// spare holds steps that it has done with, for use again.
	spare []*step
}

// Stop is a station in a timetable.
type Stop struct {
	Station track.StationID
	// Wait estimates how long the train stays. Zero stands for the sign's time.
	Wait time.Duration
}

// Position is where a train is.
type Position struct {
	// Spot is the middle of its locomotive, and Head the reading there.
	Spot track.Spot
	Head float64
	// Span is the track from there to the middle of its last cart.
	Span float64
	// Penalty is the share of the speed limit that it cannot reach.
	Penalty float64
	// Behind lists the Ways that it came by before that of Spot, the latest first.
	Behind []track.Way
	// Calling is set if it is at a stop that has yet to end.
	Calling bool
}

// Order is what a train is to do.
type Order struct {
	// Limit is the reading up to which it may run, and Then what it does there.
	Limit float64
	Then  Action
	// Arrived is set once it is there.
	Arrived bool
	// Crossings are the junctions between it and Limit, in order.
	Crossings []Crossing
}

// Action is what a train does at its limit.
type Action uint8

const (
	// Wait for the limit to move on.
	Wait Action = iota
	// Call at the next stop, until Depart.
	Call
	// Turn round, and then report that with Turned.
	Turn
	// RunOn as the track leads, and then be placed again. It is only for plain trains.
	RunOn
)

// Crossing is the way to take through a junction.
type Crossing struct {
	Pos     cube.Pos
	In, Out cube.Direction
	// Reading is where the train enters it.
	Reading float64

	from, to *way
}

func (t *Train) plain() bool { return len(t.stops) == 0 }

// Placed reports whether the dispatcher knows where t is. It forgets that when the track
// under t changes.
func (t *Train) Placed() bool { return len(t.plan) > 0 }

// Request asks for the track up to the reading reach, so as to be able to stop there, and
// returns what t is to do in this tick. t must be placed.
func (d *Dispatcher) Request(t *Train, reach float64) Order {
	t.reach = reach
	t.look()
	if !t.stalled && t.outlook.grantable && t.outlook.limit <= reach-touching {
		d.grant(t)
		t.look()
	}
	return Order{Limit: t.outlook.limit, Then: t.outlook.then, Arrived: t.granted == 1, Crossings: t.crossings}
}

// then returns what t does at its limit.
func (t *Train) then() Action {
	switch limit := t.limit(); {
	case limit.call:
		return Call
	case limit.final:
		return RunOn
	case t.granted < len(t.plan) && t.plan[t.granted].turn:
		return Turn
	}
	return Wait
}

// Platform returns where t is to call at its limit. It reports false if its sign has gone.
func (t *Train) Platform() (track.Platform, bool) {
	if p := t.serves(t.limit().to); p != nil {
		return *p, true
	}
	return track.Platform{}, false
}

// Add returns a new plain train, which has yet to be placed.
func (d *Dispatcher) Add(id int64) *Train {
	t := &Train{id: id}
	d.trains = append(d.trains, t)
	return t
}

// Remove forgets t.
func (d *Dispatcher) Remove(t *Train) {
	t.Lift()
	d.trains = slices.DeleteFunc(d.trains, func(other *Train) bool { return other == t })
}

// Lift takes t off the track until it is placed again.
func (t *Train) Lift() {
	t.truncate(0)
	t.granted, t.crossings, t.blocker = 0, t.crossings[:0], nil
}

// SetStops gives t the stops to call at in a loop, starting with stops[next], or makes it
// plain if there are none. It then has to be placed again, and may turn there if mayTurn is set.
func (t *Train) SetStops(stops []Stop, next int, mayTurn bool) {
	t.Lift()
	t.stops, t.next, t.mayTurn = stops, next, mayTurn
	t.request, t.bar, t.distances = request{}, bar{}, nil
}

// Place says where t is. It is needed whenever t has changed length, or has moved or
// turned other than by its Order.
func (d *Dispatcher) Place(t *Train, p Position) {
	s := stand{way: d.way(p.Spot.Way), at: p.Spot.At, left: !p.Calling}
	s.from = d.approach(s.way, p.Behind, p.Span-s.at)
	if penalty := min(p.Penalty, maxPenalty); p.Span != t.span || penalty != t.penalty {
		t.span, t.penalty, t.distances = p.Span, penalty, nil
	}
	t.head, t.reach = p.Head, p.Head
	t.movedAt, t.busyAt = d.now, d.now
	if s.way.line.flow == 0 {
		s.way.use()
	}
	d.restart(t, s)
	if p.Calling && !t.plain() {
		t.plan[0].call = true
	}
}

// approach returns the ways that lead to w over a distance.
func (d *Dispatcher) approach(w *way, behind []track.Way, dist float64) *approach {
	before := w
	switch {
	case dist <= 0:
		return nil
	case w.Entry().Kind == track.Seam:
	case len(behind) == 0:
		return nil
	default:
		before, behind = d.way(behind[0]), behind[1:]
	}
	e, ok := d.exit(before, w)
	if !ok {
		return nil
	}
	return before.approach(e.length, d.approach(before, behind, dist-e.length-before.Length))
}

// Advance notes how far t, which must be placed, has got. idle is set if it stands and will not
// move soon, whatever it is told.
func (d *Dispatcher) Advance(t *Train, head float64, idle bool) {
	if head > t.head+touching {
		t.movedAt, t.busyAt = d.now, d.now
	}
	t.head, t.idle = head, idle
	for t.look(); t.outlook.stepEnd < t.head+touching; t.look() {
		d.complete(t)
	}
	for len(t.crossings) > 0 && t.crossings[0].Reading < t.head-clearance {
		t.crossings = slices.Delete(t.crossings, 0, 1)
	}
}

// Turned notes that t has turned where it last advanced to. If that was not its Order, it has to
// be placed again.
func (d *Dispatcher) Turned(t *Train) {
	if !t.Placed() || t.granted > 1 || t.then() != Turn {
		t.Lift()
		return
	}
	// A train that stood a little short is that much further on once it has turned.
	short := t.plan[0].reading - t.head
	for _, s := range t.plan {
		s.reading -= 2 * short
	}
	t.replanned()
	t.plan[1].granted = true
	t.granted++
	d.complete(t)
	t.movedAt, t.busyAt, t.crossings = d.now, d.now, t.crossings[:0]
}

// Depart ends the call of t, and sends it on to the stop after.
func (d *Dispatcher) Depart(t *Train) {
	d.outdate(t)
	t.next = (t.next + 1) % len(t.stops)
	t.movedAt, t.busyAt, t.request = d.now, d.now, request{fresh: true}
	if t.Placed() {
		t.plan[0].call, t.plan[0].dwell = false, 0
		t.replanned()
		t.planCall()
	}
}
