package cart

import (
	"math"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
)

// speedStep is the change of speed that viewers are told of.
const speedStep = 0.05

// invite sorts the viewers of ch for this tick, and returns its area.
func (y *Yard) invite(ch *chunk) *area {
	a := &ch.Data
	if a.surveyed == y.ticks {
		return a
	}
	clear(a.plain)
	a.surveyed, a.watched, a.plain = y.ticks, false, a.plain[:0]
	for _, v := range ch.Viewers {
		// A viewer that has left during this tick leaves a nil at the end.
		if _, blind := v.(world.NopViewer); blind || v == nil {
			continue
		}
		if y.stage.Invite(v) {
			a.watched = true
		} else {
			a.plain = append(a.plain, v)
		}
	}
	return a
}

// Show tells viewers where the carts given have got to. They are always sent in
// the same tick as each other, so that a train never looks stretched.
func (y *Yard) Show(carts []*Cart) {
	var moved, rolling bool
	for _, c := range carts {
		if c.removed {
			return
		}
		moved, rolling = moved || c.moved, rolling || c.rolling
	}
	if !moved && !rolling {
		return
	}
	var watched bool
	for _, c := range carts {
		a := y.invite(c.chunk)
		if watched = watched || a.watched; c.moved {
			for _, v := range a.plain {
				v.ViewEntityMovement(c, c.body.Pos, c.Rotation(), c.grounded())
			}
		}
		c.moved, c.rolling = false, moved
	}

	first := carts[0]
	motion := first.motion(moved)
	if !watched {
		return
	}
	y.stage.Group(first.id, motion)
	for _, c := range carts {
		y.stage.Move(&c.actor, c.body.Pos, c.Velocity(), c.Rotation(), c.grounded())
	}
}

// motion returns how the group that c leads has moved since it was last shown.
func (c *Cart) motion(moved bool) wire.Motion {
	speed := c.Speed()
	switch {
	case c.jumped:
		c.jumped, c.announced = false, 0
		return wire.Jumping
	case !moved:
		c.announced = 0
		return wire.Resting
	case math.Abs(speed-c.announced) >= speedStep:
		c.announced = speed
		return wire.Changing
	}
	return wire.Steady
}

func (c *Cart) grounded() bool { return c.body.OnRails || c.body.Grounded }

// Send ends a tick, and hands what happened in it to the viewers.
func (y *Yard) Send() {
	y.stage.Flush(y.ticks, y.rules.Forced)
	y.ticks++
}

// Lead returns the cart that has c on a lead, or nil.
func (c *Cart) Lead() *Cart { return c.lead }

// SetLead puts c on a lead to holder, tied to a knot if knot is set, and sends
// the lead again if it was so already. A nil holder takes the lead off.
func (c *Cart) SetLead(holder *Cart, knot bool) {
	l := c.actor.Look()
	was := l
	if c.lead, l.Holder, l.Knot = holder, nil, false; holder != nil {
		l.Holder, l.Knot = &holder.actor, knot
	}
	if l != was {
		c.yard.stage.Dress(&c.actor, l)
	} else if holder != nil && c.chunk.Data.watched {
		c.yard.stage.Retie(&c.actor)
	}
}
