package rail

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
)

// cartFinder is how rails find the carts on them. The entity type that a world has
// registered as "minecraft:minecart" implements it, for carts of every kind.
type cartFinder interface {
	// CartWithin reports whether the bounding box of any cart overlaps box.
	CartWithin(tx *world.Tx, box cube.BBox) bool
	// Load moves one item from a hopper's inventory into a cart that overlaps the
	// cell at pos, and reports whether any cart took one.
	Load(tx *world.Tx, pos cube.Pos, from *inventory.Inventory) bool
	// Unload moves one item into a hopper's inventory from a cart that overlaps the
	// cell at pos, and reports whether any cart gave one.
	Unload(tx *world.Tx, pos cube.Pos, to *inventory.Inventory) bool
}

// cartsOf returns the cartFinder of the world of tx.
func cartsOf(tx *world.Tx) cartFinder {
	t, _ := tx.World().EntityRegistry().Lookup("minecraft:minecart")
	if carts, ok := t.(cartFinder); ok {
		return carts
	}
	return noCarts{}
}

// noCarts is the cartFinder of a world that has rails but no minecart type.
type noCarts struct{}

func (noCarts) CartWithin(*world.Tx, cube.BBox) bool                  { return false }
func (noCarts) Load(*world.Tx, cube.Pos, *inventory.Inventory) bool   { return false }
func (noCarts) Unload(*world.Tx, cube.Pos, *inventory.Inventory) bool { return false }
