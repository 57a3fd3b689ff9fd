package vehicle

import (
	"math"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
)

// speedStep is the change of speed that viewers are told of, in blocks a tick.
const speedStep = 0.05

// sortViewers sorts the viewers of ch for this tick, and returns its area.
func (r *Registry) sortViewers(ch *chunk) *area {
	a := &ch.Data
	if a.surveyed == r.tick {
		return a
	}
	clear(a.plain)
	a.surveyed, a.watched, a.plain = r.tick, false, a.plain[:0]
	for _, v := range ch.Viewers {
		// A viewer that has left during this tick leaves a nil at the end.
		if _, blind := v.(world.NopViewer); blind || v == nil {
			continue
		}
		if r.broadcaster.AddViewer(v) {
			a.watched = true
		} else {
			a.plain = append(a.plain, v)
		}
		r.watchedTick = r.tick
	}
	return a
}

// Show tells viewers where the carts given have got to. They are always sent in
// the same tick as each other, so that a train never looks stretched.
func (tx *Tx) Show(carts []*Cart) {
	r, now := tx.Carts, uint32(tx.Tick())
	if r.watchedTick != r.tick {
		return
	}
	var moved, stopped bool
	for _, c := range carts {
		if !c.Attached() {
			return
		}
		moved, stopped = moved || c.moved == now, stopped || c.moved == now-1
	}
	if !moved && !stopped {
		return
	}
	var watched bool
	for _, c := range carts {
		a := r.sortViewers(c.chunk)
		watched = watched || a.watched
		if c.moved == now {
			for _, v := range a.plain {
				v.ViewEntityMovement(c.public(), c.body.Pos, c.body.Rotation(), c.grounded())
			}
		}
	}
	if !watched {
		return
	}
	r.broadcaster.Group(carts[0].id, carts[0].takeMotion(moved))
	for _, c := range carts {
		r.broadcaster.Move(&c.entity.actor, c.body.Pos, c.body.Velocity(), c.body.Rotation(), c.grounded())
	}
}

// takeMotion returns how the group that c leads has moved since it was last shown.
func (c *Cart) takeMotion(moved bool) wire.Motion {
	e, speed := c.entity, c.Speed()
	switch {
	case e.jumped == c.registry.tick:
		e.announced = 0
		return wire.Jumping
	case !moved:
		e.announced = 0
		return wire.Resting
	case math.Abs(speed-e.announced) >= speedStep:
		e.announced = speed
		return wire.Changing
	}
	return wire.Steady
}

// ShowJump has viewers put c, and any train that it leads, in its next place at once.
func (c *Cart) ShowJump() {
	c.moved = uint32(c.registry.tick)
	if c.Attached() {
		c.entity.jumped = c.registry.tick
	}
}

func (c *Cart) grounded() bool { return c.body.OnRails || c.body.Grounded }

// EndTick hands what happened in the tick to the viewers.
func (tx *Tx) EndTick() {
	r := tx.Carts
	r.broadcaster.Flush(r.tick, tx.Rules.Carts.Movement == config.Forced)
	r.tick, r.ticked = r.tick+1, 0
}

// redraw brings what clients draw of c up to date.
func (c *Cart) redraw() {
	if !c.Attached() {
		return
	}
	var l wire.Look
	if holder := c.leash.Holder; holder != nil && holder.Attached() {
		l.Holder, l.Knot = &holder.entity.actor, c.leash.Knot
	}
	c.draw(&l)
	c.behaviour.draw(c, &l)
	c.registry.broadcaster.SetLook(&c.entity.actor, l)
}
