package rail

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/transfer"
)

// InsertItem moves one item from h into a container cart on the rail.
func (common) InsertItem(h block.Hopper, pos cube.Pos, tx *world.Tx) bool {
	from := h.Inventory(tx, pos)
	return !from.Empty() && cartsOf(tx).Load(tx, pos, from)
}

// ExtractItem moves one item from a container cart on the rail into h.
func (common) ExtractItem(h block.Hopper, pos cube.Pos, tx *world.Tx) bool {
	to := h.Inventory(tx, pos)
	return !transfer.Full(to) && cartsOf(tx).Unload(tx, pos, to)
}
