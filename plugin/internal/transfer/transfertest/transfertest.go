// Package transfertest fills and checks inventories, for the tests of packages that
// testkit itself imports.
package transfertest

import (
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
)

// Holding returns an inventory with exactly the slots passed.
func Holding(slots ...item.Stack) *inventory.Inventory {
	inv := inventory.New(len(slots), nil)
	for i, s := range slots {
		_ = inv.SetItem(i, s)
	}
	return inv
}

// WantSlots checks every slot of inv.
func WantSlots(t *testing.T, inv *inventory.Inventory, want ...item.Stack) {
	t.Helper()
	if !slices.EqualFunc(inv.Slots(), want, item.Stack.Equal) {
		t.Errorf("inventory holds %v, want %v", inv, want)
	}
}
