package freight

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// dock is a hopper that serves a rail.
type dock struct {
	pos cube.Pos
	// loads is set if it points into the rail. Otherwise it is under it.
	loads, locked bool
}

// appendDocks appends the hoppers that serve the rails under t.
func appendDocks(docks []dock, tx *vehicle.Tx, t *locomotive.Engine) []dock {
	for _, span := range slices.Backward(t.Trail().Spans) {
		if span.End() <= t.Tail()-railphysics.HalfWidth {
			break
		}
		for face := cube.FaceDown; face <= cube.FaceEast; face++ {
			pos := span.Pos().Side(face)
			if tx.KnownLand().Feature(pos) != terrain.Hopper {
				continue
			}
			if h, ok := tx.Block(pos).(block.Hopper); ok && (face == cube.FaceDown || h.Facing == face.Opposite()) {
				docks = append(docks, dock{pos, face != cube.FaceDown, h.Powered})
			}
		}
	}
	return docks
}

// stores returns the inventories that d trades with, of which either may be nil. The container
// behind the hopper comes first: the hopper draws single items from it, and those would use up
// every turn.
func (d dock) stores(tx *vehicle.Tx) (stores [2]*inventory.Inventory) {
	h, ok := tx.Block(d.pos).(block.Hopper)
	if !ok || h.Powered {
		return stores
	}
	behind := d.pos.Side(h.Facing)
	if d.loads {
		behind = d.pos.Side(cube.FaceUp)
	}
	switch b := tx.Block(behind).(type) {
	case block.HopperInsertable, block.HopperExtractable:
		// A furnace and its like have rules for their slots, which only the hopper knows.
	case block.Container:
		stores[0] = b.Inventory(tx.Tx, behind)
	}
	stores[1] = h.Inventory(tx.Tx, d.pos)
	return stores
}
