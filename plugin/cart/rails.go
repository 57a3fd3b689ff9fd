package cart

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
)

// CartWithin implements rail.Carts.
func (t *entityType) CartWithin(tx *world.Tx, box cube.BBox) bool {
	y := t.yard(tx)
	return y != nil && len(y.Within(box)) > 0
}

// Hold implements rail.Carts.
func (t *entityType) Hold(tx *world.Tx, pos cube.Pos) *inventory.Inventory {
	y := t.yard(tx)
	if y == nil {
		return nil
	}
	for _, c := range y.Within(cube.Box(0, 0, 0, 1, 1, 1).Translate(pos.Vec3())) {
		if c.cargo != nil {
			c.trade()
			return c.cargo.inv
		}
	}
	return nil
}
