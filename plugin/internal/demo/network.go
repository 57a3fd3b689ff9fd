package demo

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/layout"
)

// level is the height of the track, which lies on Dragonfly's own flat world.
const level = -60

func at(x, z int) cube.Pos { return cube.Pos{x, level, z} }

var (
	// Bounds holds every block of the railway in the Overworld.
	Bounds = cube.Box(-112, level-3, -64, 112, level+7, 82)
	// spawn is on the platform of Central station, between its signs and the tracks.
	spawn = central.beside(-2, 2)
)

var (
	quarry = station{name: "Quarry", stop: at(-33, -36), heading: cube.East}
	meadow = station{name: "Meadow", stop: at(-6, 20), heading: cube.West}

	harbour   = station{"Harbour", terminus, at(-104, 58), cube.West, "exposed"}
	westgate  = station{"Westgate", passing, at(-38, 34), cube.East, "exposed"}
	central   = station{"Central", passing, at(0, 34), cube.East, "exposed"}
	eastfield = station{"Eastfield", passing, at(44, 34), cube.East, "exposed"}
	millbrook = station{"Millbrook", passing, at(82, -6), cube.North, "exposed"}
	summit    = station{"Summit", terminus, at(82, -50), cube.North, "exposed"}

	orchard  = station{"Orchard", passing, at(-76, -6), cube.South, "weathered"}
	pinewood = station{"Pinewood", terminus, at(-76, -50), cube.North, "weathered"}

	foundry = station{"Foundry", passing, at(62, 62), cube.East, "stone"}
	oldMine = station{"Old Mine", terminus, at(104, 62), cube.East, "stone"}

	gatehouse = station{"Gatehouse", passing, at(-18, 54), cube.South, "stone"}

	stations = []station{gatehouse, quarry, meadow, harbour, westgate, central, eastfield, millbrook, summit, orchard, pinewood, foundry, oldMine}
)

// line is single track, as package layout reads it.
type line struct {
	start cube.Pos
	track string
}

// lines has the branches first. Each starts on the main line, which is then laid over that rail.
var lines = []line{
	{at(-56, 34), "weathered " + diagonal(cube.North, cube.West, 20) + "N68"},
	{at(-18, 34), "S46"},
	{at(18, 34), diagonal(cube.South, cube.East, 27) + "S1 E63"},
	{at(-107, 58), "exposed E23 " + diagonal(cube.North, cube.East, 23) + "N1 E123 " + diagonal(cube.North, cube.East, 20) + "N68"},
}

// layNetwork builds some stations, and the lines through them.
func layNetwork(tx *world.Tx, stations []station, lines []line) error {
	for _, s := range stations {
		if err := s.build(tx); err != nil {
			return err
		}
	}
	for _, l := range lines {
		if _, err := layout.Lay(tx, l.start, l.track); err != nil {
			return err
		}
	}
	return nil
}
