package demo

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
)

const (
	// netherLevel is the height of the track in Dragonfly's flat Nether.
	netherLevel = 4
	// netherRadius is the chunks that cover the line there.
	netherRadius = 4
)

var (
	// The two are the cells that the rails run into.
	overworldPortal, netherPortal = at(-18, 80), cube.Pos{-3, netherLevel, 10}

	fortress   = station{"Fortress", terminus, cube.Pos{36, netherLevel, 32}, cube.East, "stone"}
	netherLine = line{netherPortal.Side(cube.FaceSouth), "S11 " + diagonal(cube.East, cube.South, 10) + "E33"}
)

// BuildNether builds the far end of the link, and starts its train. It comes after Build.
func BuildNether(tx *world.Tx, trains *plugin.Trains) (*Railway, error) {
	if err := layNetwork(tx, []station{fortress}, []line{netherLine}); err != nil {
		return nil, err
	}
	buildPortal(tx, netherPortal)
	return open(tx, trains, netherRadius, ember)
}

// buildPortal builds a lit portal across a line that runs north and south into pos.
func buildPortal(tx *world.Tx, pos cube.Pos) {
	for frame := range cube.Range3D(pos.Add(cube.Pos{-2, -1}), pos.Add(cube.Pos{2, 3})) {
		tx.SetBlock(frame, block.Obsidian{}, terrain.Quiet)
	}
	for inside := range cube.Range3D(pos.Add(cube.Pos{-1}), pos.Add(cube.Pos{1, 2})) {
		tx.SetBlock(inside, block.Portal{Axis: cube.X}, terrain.Quiet)
	}
}
