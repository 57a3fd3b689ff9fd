package routing

import (
	"math"
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/dispatch"
	"github.com/dragonfly-trains/trains/plugin/internal/freight"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/station"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// slack is how far two readings may differ and still be the same place, in blocks.
	slack = 0.002
	// maxStride is more than any train runs in a tick, in blocks.
	maxStride = 16
	// retryTicks is the time between looks for a train that was on no known track, or rolled backwards.
	retryTicks = 10
	// longStopTicks is the wait beyond which others are told at once to plan around a train.
	longStopTicks = 600
)

// Journey is one train's part in routing. It must not be copied once it has joined a Control.
type Journey struct {
	control *Control
	engine  *locomotive.Engine
	// call is what stops it at signs while it is plain.
	call *station.Call

	// revision, turns, head and pos are the train's, as last seen.
	revision, turns int
	head            float64
	pos             mgl64.Vec3
	// routed is set while it has a timetable and timetables are on.
	routed, watched bool

	// train is nil unless the dispatcher has it. section is where it was last found.
	train   *dispatch.Train
	section *track.Section
	retryAt int
	order   dispatch.Order
	// waited is set if that order fell short for the sake of another train.
	waited bool

	state    State
	stop     stop
	trade    freight.Trade
	steering steering
	via      via
	driving  driving
	timing   timing
	sighting sighting
	problem  locomotive.Problem
	trouble  dispatch.Trouble
}

// Join makes j the journey of a new plain train.
func (j *Journey) Join(c *Control, e *locomotive.Engine, call *station.Call) {
	j.control, j.engine, j.call = c, e, call
	c.journeys = append(c.journeys, j)
	j.watch()
}

// Leave ends j, whose train has gone.
func (j *Journey) Leave() {
	c := j.control
	j.withdraw()
	j.dropPermit()
	j.routed = false
	c.abandoned, j.state = append(c.abandoned, j.state.Points...), State{}
	c.journeys = slices.DeleteFunc(c.journeys, func(other *Journey) bool { return other == j })
}

// Routed reports whether the train runs by a timetable.
func (j *Journey) Routed() bool { return j.routed }

func (j *Journey) watch() {
	if !j.watched {
		j.watched, j.control.watched = true, append(j.control.watched, j)
	}
}

// reset has the train taken up afresh, as routed or plain.
func (j *Journey) reset() {
	j.withdraw()
	j.routed, j.retryAt = j.control.mode.routed && len(j.state.Stops) > 0 && !j.driving.on, 0
	if j.routed || j.driving.on {
		*j.call = station.Call{}
	}
	if !j.routed {
		j.dropPermit()
	}
	j.watch()
}

// withdraw takes the train from the dispatcher.
func (j *Journey) withdraw() {
	if j.train != nil {
		j.control.dispatcher.Remove(j.train)
	}
	j.settleOn(nil)
	j.via = via{permit: j.via.permit}
	j.train, j.order, j.problem, j.trouble = nil, dispatch.Order{}, locomotive.Problem{}, dispatch.Trouble{}
}

// simple reports whether s is a ring or a line without any junction.
func simple(s *track.Section) bool {
	return s != nil && s.Ends[0].Kind != track.Junction && s.Ends[1].Kind != track.Junction
}

// settleOn notes that the train is on s, which may be nil.
func (j *Journey) settleOn(s *track.Section) {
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
	j.settleOn(s)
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

// GiveWay has a plain train wait where the dispatcher says. It comes after its Call has planned.
func (j *Journey) GiveWay(ahead *headway.Lookahead) {
	if !j.watched {
		j.notice()
		return
	}
	if !j.placed() || j.driving.on {
		// A driver goes where they like. The dispatcher finds them afresh, and plans around them.
		return
	}
	reach := min(ahead.Until, j.call.Mark())
	j.request(reach)
	switch o := j.order; {
	case o.Then == dispatch.RunOn || o.Limit > reach-slack:
	case o.Then == dispatch.Turn && o.Arrived:
		// The sign has not turned it after all.
		j.train.Lift()
	case j.engine.Jumping():
		// It cannot stop until its tail has landed.
	case headway.Approach(j.room()) < headway.Slowed(j.engine):
		// The limit has come too suddenly. Should it overrun that, it is looked for again.
		j.engine.WaitFor(j.train.Blocker(), headway.Slowed(j.engine), locomotive.Following)
	default:
		j.wait(ahead)
	}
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

// Request asks for the track that a routed train needs in this tick. It comes before its Lookahead is updated.
func (j *Journey) Request() {
	if j.driving.on {
		j.followChoice()
	}
	if j.routed && j.placed() {
		reach := j.engine.Trail().Head
		if !j.state.Calling {
			reach = headway.Reach(j.engine)
		}
		j.request(reach)
	}
}

// request renews the train's order. One that has been waiting for another keeps its old limit for a
// tick, since the other may not yet have given up its claims on the cells that it has left.
func (j *Journey) request(reach float64) {
	old, waited := j.order, j.waited
	j.order = j.control.dispatcher.Request(j.train, reach)
	j.waited = j.order.Then == dispatch.Wait && j.order.Limit < reach && j.train.Blocker() != 0
	if waited && old.Limit < j.order.Limit {
		j.order.Limit, j.order.Then, j.order.Arrived, j.waited = old.Limit, dispatch.Wait, false, false
	}
}

// Obey has a routed train keep to its order.
func (j *Journey) Obey(ahead *headway.Lookahead) {
	e := j.engine
	head := e.Trail().Head
	switch o := j.order; {
	case j.state.Calling:
		e.Limit(0, locomotive.AtStation)
		ahead.Until = head
	case !j.placed():
		e.Limit(0, locomotive.Stuck)
		ahead.Until = head
	case o.Limit >= ahead.Until:
	case o.Then == dispatch.Wait:
		j.wait(ahead)
	default:
		e.Limit(headway.Approach(j.room()), locomotive.Approaching)
		needOnly(ahead, head, j.room())
	}
}

// wait has the train stop at its limit.
func (j *Journey) wait(ahead *headway.Lookahead) {
	why := locomotive.Following
	if j.problem.Kind != locomotive.NoProblem {
		why = locomotive.Stuck
	}
	j.engine.WaitFor(j.blocker(), headway.Approach(j.room()), why)
	needOnly(ahead, j.engine.Trail().Head, j.room())
}

// room returns the track between the train and its limit.
func (j *Journey) room() float64 {
	if room := j.order.Limit - j.engine.Trail().Head; room > slack/4 {
		return room
	}
	return 0
}

// needOnly has a train claim no track beyond where its nose will be once it has run some room.
func needOnly(ahead *headway.Lookahead, head, room float64) {
	if room > 0 {
		room += railphysics.HalfWidth
	}
	ahead.Until = min(ahead.Until, head+room)
}

// Describe adds to s what only routing knows.
func (j *Journey) Describe(s *locomotive.Summary) {
	s.Station, s.Problem = j.call.Station(), j.problem
	if !j.routed {
		return
	}
	if j.Trading() {
		s.Holdup = j.trade.Holdup()
	}
	next := j.state.Next
	if j.state.Calling {
		s.Station, next = j.state.Stops[next].Station, (next+1)%len(j.state.Stops)
	}
	if j.state.Calling && s.Status == locomotive.Approaching {
		// It has arrived in this very tick.
		s.Status = locomotive.AtStation
	}
	if !j.state.stays() {
		s.Destination = j.state.Stops[next].Station
	}
}
