package rail

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
)

// InsertItem moves one item from h into the container cart on the rail.
func (common) InsertItem(h block.Hopper, pos cube.Pos, tx *world.Tx) bool {
	from := h.Inventory(tx, pos)
	if from.Empty() {
		return false
	}
	hold := cartsOf(tx).Hold(tx, pos)
	return hold != nil && Transfer(from, hold)
}

// ExtractItem moves one item from the container cart on the rail into h.
func (common) ExtractItem(h block.Hopper, pos cube.Pos, tx *world.Tx) bool {
	to := h.Inventory(tx, pos)
	if full(to) {
		return false
	}
	hold := cartsOf(tx).Hold(tx, pos)
	return hold != nil && Transfer(hold, to)
}
