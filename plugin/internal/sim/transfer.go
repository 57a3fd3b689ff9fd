package sim

import (
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/portal"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// transfer takes c out of w and brings it back in dest, as body. It is the one way by which
// a single cart changes worlds, through a portal or in a host's hands.
func (w *World) transfer(tx *vehicle.Tx, c *vehicle.Cart, dest *World, body railphysics.Body) {
	if !c.Dead() {
		c.Isolate(tx)
	}
	if c.Dead() && !c.Taken() {
		return
	}
	rec := &store.Record{Carts: []vehicle.State{c.State().Loose()}}
	rec.Carts[0].Body = body
	if c.Taken() {
		// A tick has found it gone, and hosts have been told so.
		rec.Carts[0].ID = w.store.NextID()
	}
	if t := trainOf(c); t != nil {
		rec.Train = &store.Train{Fire: t.Fire()}
	}
	c.Discard(tx)
	w.ledger.Transfer(rec, dest.ledger)
	if dest == w {
		w.enter(tx.Tx)
	} else {
		dest.carts.World().Do(dest.catchUp)
	}
}

// destination returns the gateway that a portal of w leads to, or nil.
func (w *World) destination(to world.Dimension) *portal.Gateway {
	if dest := w.server.worldOf(w.carts.World().PortalDestination(to)); dest != nil && dest != w {
		return &dest.portals
	}
	return nil
}

// behind returns the World of g, or nil if that has begun to close and so may never save an arrival.
func (s *Server) behind(g *portal.Gateway) *World {
	if w := s.worldOf(g.World); w != nil && !w.ledger.Closing() {
		return w
	}
	return nil
}

func (w *World) transferThrough(tx *vehicle.Tx, c *vehicle.Cart, to *portal.Gateway, body railphysics.Body) {
	dest := w.server.behind(to)
	if dest == nil {
		return
	}
	if t := trainOf(c); t != nil && c == t.Locomotive() {
		for p := range t.Riders(tx) {
			p.Message(lang.LeftAtPortal.For(p))
		}
	}
	w.transfer(tx, c, dest, body)
}

// adopt takes over c, whose entity the host has added to w. The world that c was in has to
// let go of it first, on its own goroutine.
func (w *World) adopt(tx *world.Tx, c *vehicle.Cart, added stranded) {
	from, pos := w.server.worldOf(c.Registry().World()), added.Position()
	if from == nil {
		return
	}
	tx.Defer(func(tx *world.Tx) {
		e, ok := added.h.Entity(tx)
		if !ok {
			return
		}
		_ = e.Close()
		from.carts.World().Do(func(tx *world.Tx) {
			dest, body := w, *c.Body()
			body.Derail()
			if w != from && w.ledger.Closing() {
				// It may never save an arrival, so the cart stays where it was.
				dest = from
			} else {
				body.Pos = pos
			}
			from.transfer(from.carts.In(tx), c, dest, body)
		})
	})
}
