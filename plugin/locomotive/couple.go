package locomotive

import (
	"slices"

	"github.com/df-mc/dragonfly/server/world/sound"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/leash"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

// uncoupling is heard where a trailer comes off.
var uncoupling = sound.Custom{Name: "block.bamboo.break", Volume: 1, Pitch: 0.9}

// Assemble attaches free carts behind the train until it has the trailers given, with or
// without fuel, and whether or not they are in view.
func (e *engine) Assemble(tx *vehicle.Tx, trailers int) {
	e.couple(tx, tx.AnyLand(), min(trailers, tx.Rules.Trains.MaxTrailers))
}

// couple attaches the line of free carts behind the train, up to the trailers given.
func (e *engine) couple(tx *vehicle.Tx, land railphysics.World, trailers int) {
	for len(e.carts) <= trailers && !e.loco.Dead() {
		next, ok := e.rake.Next(tx, land, e.loco)
		if !ok {
			return
		}
		if !e.loco.MayPull(next.Cart) {
			if e.refused != next.Cart.ID() {
				e.refused = next.Cart.ID()
				e.loco.RefuseToPull(next.Cart)
			}
			return
		}
		ctx, revision := tx.Event(), e.revision
		e.handler().HandleCouple(ctx, e.Train(), (*cart.Cart)(next.Cart))
		if ctx.Cancelled() {
			e.rake.Spare(next.Cart)
			return
		}
		// The handler may have changed either.
		if e.revision != revision || e.loco.Dead() || !trailer.Free(next.Cart) {
			return
		}
		e.rake.Couple(e.loco, next)
		e.setCarts(tx, append(e.carts, next.Cart))
		tx.PlaySound(next.Cart.Position(), sound.Click{})
	}
}

// shed lets go of the first trailer that has dropped out, and of those behind it.
func (e *engine) shed(tx *vehicle.Tx) {
	if i, why, ok := e.rake.Dropout(); ok {
		if why == trailer.Untagged {
			// Or it would be coupled again in this same tick.
			e.rake.Spare(e.carts[i+1])
		}
		e.cut(tx, i, why)
	}
	e.cut(tx, tx.Rules.Trains.MaxTrailers, trailer.Released)
}

func (e *engine) uncouple(tx *vehicle.Tx, c *vehicle.Cart) bool {
	i := slices.Index(e.carts[1:], c)
	if i < 0 {
		return false
	}
	e.rake.Spare(c)
	e.cut(tx, i, trailer.Released)
	return true
}

// Part separates c from the other carts. A locomotive's trailers are left standing.
func (e *engine) Part(tx *vehicle.Tx, c *vehicle.Cart) {
	if c != e.loco {
		e.uncouple(tx, c)
		return
	}
	for _, c := range e.carts[1:] {
		c.Body().Tow(0)
	}
	e.cut(tx, 0, trailer.Abandoned)
}

// Lose tells the train that c, one of its carts, has been removed.
func (e *engine) Lose(tx *vehicle.Tx, c *vehicle.Cart) {
	if i := slices.Index(e.carts[1:], c); i >= 0 {
		e.cut(tx, i, trailer.Removed)
	} else {
		e.cut(tx, 0, trailer.Abandoned)
	}
}

// cut frees the trailer at index i, if there is one, and all behind it.
func (e *engine) cut(tx *vehicle.Tx, i int, why trailer.Reason) {
	if i >= len(e.rake.Trailers) {
		return
	}
	e.setCarts(tx, e.carts[:i+1])
	for _, freed := range e.rake.Cut(i) {
		leash.Release(freed.Cart)
		tx.PlaySound(freed.Cart.Position(), uncoupling)
		e.handler().HandleUncouple(tx.Tx, e.Train(), (*cart.Cart)(freed.Cart), why)
	}
}
