package routing

import (
	"github.com/dragonfly-trains/trains/plugin/internal/dispatch"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/station"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// This file has a train keep to the order that the dispatcher gives it.

// GiveWay has a plain train wait where the dispatcher says. It comes after its Call has planned.
func (j *Journey) GiveWay(ahead *headway.Lookahead) {
	if j.Leaving() {
		station.Stand(j.engine, ahead)
	}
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
	case j.state.Calling || j.Leaving():
		station.Stand(j.engine, ahead)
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
