package vehicle

import (
	"iter"

	"github.com/df-mc/dragonfly/server/world"
)

// This file notices what a host does to the entity of a cart behind the plugin's back.
// Nothing reports that without taking the host's own handler.

// Ticked is called when Dragonfly ticks the entity of c. The first such call has the whole
// registry stepped once the world's tick is over.
func (c *Cart) Ticked(tx *world.Tx) {
	r := c.registry
	// One that the host has put in another column is left for CheckEntities to look into.
	if d := c.data; d != nil && floor(d.Pos[0]) == c.x && floor(d.Pos[2]) == c.z {
		c.ticked = uint32(r.tick)
		r.ticked++
	}
	if r.due != tx {
		r.due = tx
		tx.Defer(r.conf.Tick)
	}
}

// CheckEntities removes the carts whose entities the host has taken out of the world, and
// teleports those that it has put back elsewhere.
func (tx *Tx) CheckEntities() {
	r := tx.Carts
	for c := range r.Attached() {
		if c.ticked != uint32(r.tick) {
			c.checkEntity(tx)
		}
	}
}

func (c *Cart) checkEntity(tx *Tx) {
	switch {
	case c.Dead() || !c.Attached():
	case !tx.lists(c.Handle(), c.chunk, tx.Entities):
		c.entity.taken = true
		tx.remove(c)
	case c.data.Pos != c.body.Pos:
		to := c.data.Pos
		c.data.Pos = c.body.Pos
		c.Teleport(tx, to)
	}
}

// Taken reports whether c was removed because the host took its entity out of the world.
func (c *Cart) Taken() bool { return c.removed && c.entity != nil && c.entity.taken }

// Discarded reports whether the host has closed the handle of c since the last tick.
func (c *Cart) Discarded() bool { return c.Attached() && c.Handle().Closed() }

// lists reports whether the entity of h is in the world. Opening h would tell, but would
// race with any other world that it is in. It looks around a chunk first, since all is a
// walk over every entity.
func (tx *Tx) lists(h *world.EntityHandle, near *chunk, all func() iter.Seq[world.Entity]) bool {
	if h.Closed() {
		return false
	}
	found := tx.Carts.land.Chunk(near.Pos).Lists(h)
	if !found {
		tx.Carts.around(near.Pos, func(ch *chunk) { found = found || ch.Lists(h) })
	}
	if found {
		return true
	}
	for e := range all() {
		if e.H() == h {
			return true
		}
	}
	return false
}
