package testkit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

// Manifest describes the loaded carts and trains of w exactly.
func (w *World) Manifest() string {
	var b strings.Builder
	w.Do(func(tx *world.Tx) {
		carts := w.Trains.Carts(tx)
		slices.SortFunc(carts, func(a, b *cart.Cart) int { return cmp.Compare(a.ID(), b.ID()) })
		for _, c := range carts {
			// Adding zero turns -0, which is the same speed but other text, into 0.
			velocity := c.Velocity().Add(mgl64.Vec3{})
			fmt.Fprintf(&b, "%d %v %q %v at %v going %v facing %v, %v %v %v\n", c.ID(), c.Kind(), c.NameTag(), c.Tags(),
				c.Position(), velocity, c.Rotation(), c.OnRails(), c.Primed(), c.Health())
			if inv := c.Inventory(); inv != nil {
				for slot, s := range inv.Slots() {
					if !s.Empty() {
						fmt.Fprintln(&b, "  slot", slot, item.WriteNBT(s, true))
					}
				}
			}
			if t, ok := w.Trains.TrainOf(tx, c); ok && t.Locomotive() == c {
				fmt.Fprintf(&b, "  leads %v with %+v\n", CartIDs(t), t.Fire())
			}
		}
	})
	return b.String()
}

// CartIDs returns the IDs of the carts of t, from the front.
func CartIDs(t *locomotive.Train) (ids []int64) {
	for _, c := range t.Carts() {
		ids = append(ids, c.ID())
	}
	return ids
}

// WantManifest ends the test unless the Manifest of w is want.
func (w *World) WantManifest(want string) {
	w.tb.Helper()
	if got := w.Manifest(); got != want {
		w.tb.Fatalf("the world has\n%swant\n%s", got, want)
	}
}

// Stats returns the Stats of w.
func (w *World) Stats() (s plugin.Stats) {
	w.Do(func(tx *world.Tx) { s = w.Trains.Stats(tx) })
	return s
}
