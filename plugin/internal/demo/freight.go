package demo

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
)

// buildHoppers puts a hopper above each stop of the mine, and one under each of the foundry's.
func buildHoppers(tx *world.Tx) {
	for _, stop := range oldMine.stops() {
		tx.SetBlock(stop.Side(cube.FaceUp), block.NewHopper(), terrain.Quiet)
	}
	for _, stop := range foundry.stops() {
		tx.SetBlock(stop.Side(cube.FaceDown), block.NewHopper(), terrain.Quiet)
	}
	fillMine(tx)
}

// returnOre empties the foundry's hoppers, and fills the mine's again after a delivery.
func returnOre(tx *world.Tx) {
	for _, stop := range foundry.stops() {
		if hopper := inventoryAt(tx, stop.Side(cube.FaceDown)); hopper != nil && len(hopper.Clear()) > 0 {
			fillMine(tx)
		}
	}
}

func fillMine(tx *world.Tx) {
	for _, stop := range oldMine.stops() {
		if hopper := inventoryAt(tx, stop.Side(cube.FaceUp)); hopper != nil {
			// What does not fit is not needed.
			_, _ = hopper.AddItem(item.NewStack(item.RawIron{}, 64*hopper.Size()))
		}
	}
}

// inventoryAt returns that of the hopper at pos, or nil if a player has taken it away.
func inventoryAt(tx *world.Tx, pos cube.Pos) *inventory.Inventory {
	if hopper, ok := tx.Block(pos).(block.Hopper); ok {
		return hopper.Inventory(tx, pos)
	}
	return nil
}
