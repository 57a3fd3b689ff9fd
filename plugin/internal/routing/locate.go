package routing

import (
	"math"
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/dispatch"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// This file keeps the dispatcher told of where a train is.

// simple reports whether s is a ring or a line without any junction.
func simple(s *track.Section) bool {
	return s != nil && s.Ends[0].Kind != track.Junction && s.Ends[1].Kind != track.Junction
}

// setSection notes that the train is on s, which may be nil.
func (j *Journey) setSection(s *track.Section) {
	c, old := j.control, j.section
	j.section = s
	if !j.routed || s == old {
		return
	}
	if simple(old) {
		c.routedOn[old]--
		if c.routedOn[old] == 0 {
			delete(c.routedOn, old)
		}
	}
	if simple(s) {
		c.routedOn[s]++
		c.watchOn(s)
	}
}

func (j *Journey) placed() bool { return j.train != nil && j.train.Placed() }

// follow keeps the dispatcher up to date with the train, and reports whether that has to go on.
func (j *Journey) follow() bool {
	c := j.control
	// With timetables off, a train does not stay at the stop that it was at.
	j.state.Calling = j.state.Calling && j.routed
	if j.engine.Locomotive().Dead() || !j.routed && !c.mode.plain {
		return false
	}
	if j.placed() {
		j.advance()
	}
	watched := j.placed() || j.find()
	if j.routed {
		j.followPortals()
	}
	e := j.engine
	j.revision, j.turns, j.head, j.pos = e.Revision(), e.Turns(), e.Trail().Head, e.Locomotive().Position()
	return watched
}

// advance tells the dispatcher how far the train has run, or lifts it if it has not kept to its order.
func (j *Journey) advance() {
	e, d := j.engine, j.control.dispatcher
	loco, head := e.Locomotive(), e.Trail().Head
	turned := e.Turns() == j.turns+1 && e.Revision() == j.revision+1
	// A slope is longer than the odometer makes it.
	strayed := e.Revision() != j.revision || loco.Position().Sub(j.pos).Len() > 2*(head-j.head)+railphysics.HalfWidth
	switch {
	case !loco.OnRails() || head > j.order.Limit+slack || strayed && !turned || !j.keptToPoints():
		j.train.Lift()
	case head < j.head-slack:
		j.train.Lift()
		j.retryAt = j.control.now + retryTicks
	default:
		d.Advance(j.train, head, j.idle())
		if turned {
			d.Turned(j.train)
		}
	}
}

// keptToPoints reports whether the train has gone through junctions as it was expected to. Points
// can be switched under the nose of a plain one.
func (j *Journey) keptToPoints() bool {
	trail := j.engine.Trail()
	for _, c := range j.order.Crossings {
		if c.Reading > trail.Head {
			break
		}
		wrong := func(s railphysics.Span) bool {
			return math.Abs(s.Start-c.Reading) < railphysics.HalfWidth && (s.Pos() != c.Pos || s.Out() != c.Out)
		}
		if j.engine.Turns() == j.turns && slices.ContainsFunc(trail.Spans, wrong) {
			return false
		}
	}
	return true
}

// idle reports whether the train stands, and will go on standing for a good while.
func (j *Journey) idle() bool {
	switch {
	case j.engine.Locomotive().Speed() > 0:
		return false
	case !j.engine.Fire().Lit || j.driving.on:
		return true
	case j.routed:
		return j.state.stays() || j.state.Calling && j.state.Wait > longStopTicks
	}
	return j.call.Standing && j.call.Wait > longStopTicks
}

// find tells the dispatcher where the train is, if it can. It reports false for one that the
// dispatcher has no use for.
func (j *Journey) find() bool {
	c := j.control
	j.order, j.waited = dispatch.Order{}, false
	budget := &c.budget
	if j.routed {
		budget = &c.routedBudget
	}
	if c.now < j.retryAt {
		return true
	}
	if *budget <= 0 {
		c.deferred = c.deferred || j.routed
		return true
	}
	p, ok := j.position()
	if !ok {
		j.retryAt = c.now + retryTicks
		return true
	}
	s := p.Spot.Way.Section
	*budget -= s.Length
	if !j.routed && simple(s) && c.routedOn[s] == 0 {
		j.withdraw()
		j.section = s
		return false
	}
	j.setSection(s)
	if j.train == nil {
		j.train = c.dispatcher.Add(j.engine.Locomotive().ID())
		if j.routed {
			j.train.SetStops(j.stops(), j.state.Next, j.state.MayTurn)
		}
	}
	c.dispatcher.Place(j.train, p)
	c.dispatcher.Advance(j.train, p.Head, j.idle())
	j.order.Limit = p.Head
	return true
}

// position returns where the train is on the network.
func (j *Journey) position() (dispatch.Position, bool) {
	e, c := j.engine, j.control
	trail := e.Trail()
	if !e.Locomotive().OnRails() || len(trail.Spans) == 0 {
		return dispatch.Position{}, false
	}
	here := trail.Spans[len(trail.Spans)-1]
	c.keeper.Want(terrain.ChunkOf(here.Pos()))
	spot, ok := c.network.Locate(here.Piece)
	if !ok {
		return dispatch.Position{}, false
	}
	spot.At += trail.Head - here.Start
	p := dispatch.Position{Spot: spot, Head: trail.Head, Span: railphysics.Spacing * float64(len(e.Carts())-1)}
	p.Penalty = c.penalty * float64(len(e.Carts()))
	p.Calling = j.call.Standing || j.routed && j.state.Calling
	for _, s := range slices.Backward(trail.Spans) {
		if s.End() < trail.Head-p.Span-slack {
			break
		}
		if w, ok := c.network.Approach(s.Piece); ok {
			p.Behind = append(p.Behind, w)
		}
	}
	return p, true
}

// notice has a plain train that the dispatcher has no use for looked at again, once it may be on other track.
func (j *Journey) notice() {
	loco := j.engine.Locomotive()
	pos := loco.Position()
	if j.control.mode.plain && (!loco.OnRails() || pos.Sub(j.pos).LenSqr() > maxStride*maxStride) {
		j.watch()
	}
	j.pos = pos
}
