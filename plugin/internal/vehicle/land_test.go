package vehicle_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

// Saving throws away the storage of a section that has become all air.
func TestCartsSeeASectionThatWasEmptiedSavedAndRebuilt(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E4")
	c := w.Cart(cart.Minecart, track[0])
	w.Step(1)
	w.Do(func(tx *world.Tx) {
		for _, p := range track {
			tx.SetBlock(p.Pos(), nil, nil)
		}
	})
	w.Save()
	w.Lay("E4")
	w.Step(5)
	if !c.OnRails() {
		t.Errorf("the cart is off the new rails, at %v", c.Position())
	}
}
