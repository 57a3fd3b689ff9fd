package built_test

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/layout"
)

// The dock's rail runs along a chunk border, with the chests on the other side. Each pair is a
// chest and its hopper.
var (
	dockRail    = cube.Pos{49, 64, 16}
	dockSources = []cube.Pos{dockRail.Add(cube.Pos{0, 1, -1}), dockRail.Side(cube.FaceNorth)}
	dockSinks   = []cube.Pos{dockRail.Add(cube.Pos{-2, -1, -1}), dockRail.Add(cube.Pos{-2, -1, 0})}
)

// buildDock places a routed train that unloads and loads without end.
func buildDock(tx *world.Tx, trains *plugin.Trains) error {
	if _, err := layout.Lay(tx, dockRail.Sub(cube.Pos{8, 0, 0}), "E14"); err != nil {
		return err
	}
	for pos, b := range map[cube.Pos]world.Block{
		dockSources[0]: block.NewChest(), dockSources[1]: testkit.Hopper(cube.FaceSouth),
		dockSinks[0]: block.NewChest(), dockSinks[1]: testkit.Hopper(cube.FaceNorth),
		dockRail.Add(cube.Pos{0, -1, 1}): block.Stone{}, dockRail.Side(cube.FaceSouth): testkit.Sign("[station]\nDock"),
	} {
		tx.SetBlock(pos, b, terrain.Quiet)
	}
	train, err := trains.SpawnTrain(tx, dockRail, cube.East, cart.Chest, cart.Hopper)
	if err != nil {
		return err
	}
	return trains.SetTimetable(tx, train.ID(), "Dock: unload, load")
}
