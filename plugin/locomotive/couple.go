package locomotive

import (
	"slices"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/sound"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/leash"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

// snap is heard where a trailer comes off.
var snap = sound.Custom{Name: "block.bamboo.break", Volume: 1, Pitch: 0.9}

// Couple attaches the line of free carts behind t, if it has fuel and room.
func (t *Train) Couple() {
	if t.fire.Fuel > 0 {
		t.couple(t.loco.Yard().Land(), t.rules.MaxTrailers)
	}
}

// Assemble attaches free carts behind t until it has the trailers given, with or
// without fuel, and wherever they are loaded.
func (t *Train) Assemble(trailers int) {
	t.couple(t.loco.Yard().Loading(), min(trailers, t.rules.MaxTrailers))
}

func (t *Train) couple(land railphysics.World, trailers int) {
	for len(t.carts) <= trailers && !t.loco.Dead() {
		next, ok := t.rake.Next(land, t.loco)
		if ok && next.Cart.ID() == t.spared {
			return
		}
		if t.spared = 0; !ok || !trailer.Free(next.Cart) {
			return
		}
		tx, revision := t.loco.Yard().Tx(), t.revision
		ctx := tx.Event()
		if t.rules.Handler.HandleCouple(ctx, t, next.Cart); ctx.Cancelled() {
			t.spared = next.Cart.ID()
			return
		}
		if t.revision != revision || t.loco.Dead() || !trailer.Free(next.Cart) {
			return
		}
		t.rake.Couple(t.loco, next)
		t.carts = append(t.carts, next.Cart)
		t.revision++
		t.assignRoles()
		tx.PlaySound(next.Cart.Position(), sound.Click{})
	}
}

// Shed lets go of the first trailer that has dropped out, and of those behind it.
func (t *Train) Shed() {
	if i, why, ok := t.rake.Dropout(); ok {
		if why == trailer.Untagged {
			// Or it would be coupled again in this same tick.
			t.spared = t.carts[i+1].ID()
		}
		t.cut(i, why)
	}
	t.cut(t.rules.MaxTrailers, trailer.Released)
}

// Uncouple lets go of the trailer c and those behind it, and reports whether c was
// a trailer of t. It stays free until it and the train have parted.
func (t *Train) Uncouple(tx *world.Tx, c *cart.Cart) bool {
	i := slices.Index(t.carts[1:], c)
	if i < 0 {
		return false
	}
	t.loco.Yard().Enter(tx)
	t.spared = c.ID()
	t.cut(i, trailer.Released)
	return true
}

// Lose tells t that c, one of its carts, has been removed.
func (t *Train) Lose(c *cart.Cart) {
	if i := slices.Index(t.carts[1:], c); i >= 0 {
		t.cut(i, trailer.Removed)
	} else {
		t.cut(0, trailer.Abandoned)
	}
}

// Abandon leaves the trailers of t standing where they are, as ordinary carts.
func (t *Train) Abandon() {
	for _, c := range t.carts[1:] {
		c.SetSpeed(0)
	}
	t.cut(0, trailer.Abandoned)
}

// cut frees the trailer at index i, if there is one, and all behind it.
func (t *Train) cut(i int, why trailer.Reason) {
	if i >= len(t.rake.Trailers) {
		return
	}
	tx := t.loco.Yard().Tx()
	t.carts = t.carts[: i+1 : i+1]
	t.revision++
	t.assignRoles()
	for _, freed := range t.rake.Cut(i) {
		leash.Release(freed.Cart)
		tx.PlaySound(freed.Cart.Position(), snap)
		t.rules.Handler.HandleUncouple(tx, t, freed.Cart, why)
	}
}

// Rope shows the ropes of t, if it has changed or they are due to be refreshed.
func (t *Train) Rope() {
	if t.roped != t.revision || t.style != t.rules.Leash || leash.Due(t.loco) {
		t.roped, t.style = t.revision, t.rules.Leash
		leash.Show(t.carts, t.style)
	}
}
