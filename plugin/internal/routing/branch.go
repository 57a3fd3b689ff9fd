package routing

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/dispatch"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// waysAhead is how many Ways are searched for the next points or the next station.
const waysAhead = 32

// Branch is the side that a driver wants to leave points by.
type Branch int8

// The values are in order from left to right.
const (
	Left Branch = iota - 1
	// AsPointsLie is no choice.
	AsPointsLie
	Right
)

// driving is a train's way while a player drives it.
type driving struct {
	on     bool
	branch Branch
	// chosen holds the way through any points that it is on, and then through the next.
	chosen []dispatch.Crossing
	// turns is the train's count when they were chosen, and reviewAt when they are looked at again.
	turns, reviewAt int
}

// Driven reports whether a player drives the train.
func (j *Journey) Driven() bool { return j.driving.on }

// SetDriven sets aside the train's timetable for a driver, or takes it up again.
func (j *Journey) SetDriven(on bool) {
	at := j.Station()
	switch s := &j.state; {
	case s.Calling && s.Once:
		*s = State{Points: s.Points}
	case s.Calling:
		s.Calling, s.Next = false, (s.Next+1)%len(s.Stops)
	}
	j.state.MayTurn, j.driving = len(j.state.Stops) > 0, driving{on: on}
	j.resetAt(at)
}

// Branch returns what the driver has chosen for the next points.
func (j *Journey) Branch() Branch { return j.driving.branch }

// Choose has a driven train take a branch at the next points.
func (j *Journey) Choose(b Branch) {
	if d := &j.driving; d.branch != b {
		d.branch, d.reviewAt = b, 0
	}
}

// crossings returns the junctions that are to be set for the train now.
func (j *Journey) crossings() []dispatch.Crossing {
	if !j.driving.on {
		return j.order.Crossings
	}
	// Points that were set any sooner would divert the trains in front.
	chosen := j.driving.chosen
	if n := len(chosen); n > 0 && chosen[n-1].Reading > headway.Reach(j.engine)+headway.Gap {
		return chosen[:n-1]
	}
	return chosen
}

// followChoice keeps the driver's way up to date with the train and with the track.
func (j *Journey) followChoice() {
	d, head := &j.driving, j.engine.Trail().Head
	if turns := j.engine.Turns(); d.turns != turns {
		d.chosen, d.turns, d.reviewAt = d.chosen[:0], turns, 0
	}
	if n := len(d.chosen); n > 0 && d.chosen[n-1].Reading < head && d.reviewAt > 0 {
		// A choice is good for one set of points.
		d.branch, d.reviewAt = AsPointsLie, 0
	}
	d.chosen = slices.DeleteFunc(d.chosen, func(c dispatch.Crossing) bool { return c.Reading+1 < head })
	if d.branch == AsPointsLie || j.control.now < d.reviewAt {
		return
	}
	d.chosen, d.reviewAt = slices.DeleteFunc(d.chosen, func(c dispatch.Crossing) bool { return c.Reading >= head }), 0
	if c, ok := j.nextPoints(); ok {
		d.chosen = append(d.chosen, c)
	} else {
		d.chosen = d.chosen[:0]
	}
	d.reviewAt = j.control.now + retryTicks
}

// nextPoints returns the driver's way through the first junction ahead that offers a choice.
func (j *Journey) nextPoints() (dispatch.Crossing, bool) {
	p, ok := j.position()
	way, reading := p.Spot.Way, p.Head-p.Spot.At
	for i := 0; ok && i < waysAhead; i++ {
		reading += way.Length
		exits := slices.DeleteFunc(j.control.network.Exits(way), func(e track.Exit) bool { return !e.Open })
		switch far := way.Far(); len(exits) {
		case 0:
			ok = false
		case 1:
			way, reading = exits[0].To, reading+exits[0].Length
		default:
			towards := func(e track.Exit) int { return int(j.driving.branch * sideOf(far.Side, e.To.Entry().Side)) }
			exit := slices.MaxFunc(exits, func(a, b track.Exit) int { return towards(a) - towards(b) })
			return dispatch.Crossing{Pos: far.Pos, In: far.Side, Out: exit.To.Entry().Side, Reading: reading}, true
		}
	}
	return dispatch.Crossing{}, false
}

// sideOf returns the way that a train turns if it enters a junction at in and leaves at out.
func sideOf(in, out cube.Direction) Branch {
	switch out {
	case in.Opposite().RotateLeft():
		return Left
	case in.Opposite().RotateRight():
		return Right
	}
	return AsPointsLie
}
