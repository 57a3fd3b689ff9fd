package cart

import (
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
)

// CartWithin implements rail.Carts.
func (t *entityType) CartWithin(tx *world.Tx, box cube.BBox) bool {
	y := t.yard(tx)
	return y != nil && len(y.Within(box)) > 0
}

// Load implements rail.Carts.
func (t *entityType) Load(tx *world.Tx, pos cube.Pos, from *inventory.Inventory) bool {
	return slices.ContainsFunc(t.containersAt(tx, pos), func(c *Cart) bool { return c.loadFrom(from) })
}

// Unload implements rail.Carts.
func (t *entityType) Unload(tx *world.Tx, pos cube.Pos, to *inventory.Inventory) bool {
	return slices.ContainsFunc(t.containersAt(tx, pos), func(c *Cart) bool { return c.unloadInto(to) })
}

// containersAt returns the container carts that overlap the cell at pos, from the
// nearest to its middle. The slice is good until the yard is next searched.
func (t *entityType) containersAt(tx *world.Tx, pos cube.Pos) []*Cart {
	y := t.yard(tx)
	if y == nil {
		return nil
	}
	carts := y.Within(cube.Box(0, 0, 0, 1, 1, 1).Translate(pos.Vec3()))
	carts = slices.DeleteFunc(carts, func(c *Cart) bool { return c.cargo == nil })
	offset := func(c *Cart) float64 { return c.body.Pos.Sub(pos.Vec3Middle()).LenSqr() }
	slices.SortStableFunc(carts, func(a, b *Cart) int { return cmp.Compare(offset(a), offset(b)) })
	return carts
}
