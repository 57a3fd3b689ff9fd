package rail

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

func TestLeverWorksEveryJunction(t *testing.T) {
	for _, c := range []struct {
		sides   string
		free    cube.Face
		off, on railphysics.Shape
	}{
		{"NSE", cube.FaceWest, se, ne}, {"NSW", cube.FaceEast, sw, nw},
		{"EWS", cube.FaceNorth, se, sw}, {"EWN", cube.FaceSouth, ne, nw},
	} {
		t.Run(c.sides, func(t *testing.T) {
			y, lever := newYard(t), origin.Side(c.free)
			y.spokes(c.sides)
			y.put(origin, plain(ns))
			y.lever(lever, false)
			y.settle()
			y.want(origin, plain(c.off))
			for _, want := range []railphysics.Shape{c.on, c.off, c.on} {
				y.flip(lever)
				y.tick(1)
				y.want(origin, plain(want))
			}
			y.set(lever, nil)
			y.tick(1)
			y.want(origin, plain(c.off))
		})
	}
}

// circuits each build a way of working a rail at the origin from the north, and
// return the lever that does it.
var circuits = map[string]func(y *yard) cube.Pos{
	"lever": func(y *yard) cube.Pos {
		y.lever(at(0, 0, -1), false)
		return at(0, 0, -1)
	},
	"lever on a block": func(y *yard) cube.Pos {
		y.lever(at(0, 1, -1), false)
		return at(0, 1, -1)
	},
	"wire": func(y *yard) cube.Pos {
		for z := -4; z < 0; z++ {
			y.put(at(0, 0, z), block.RedstoneWire{})
		}
		y.lever(at(0, 0, -5), false)
		return at(0, 0, -5)
	},
	"wire fed through a block": func(y *yard) cube.Pos {
		y.put(at(0, 0, -1), block.RedstoneWire{})
		y.put(at(0, 0, -2), block.RedstoneWire{})
		y.lever(at(0, 1, -3), false)
		return at(0, 1, -3)
	},
}

func TestCircuitsWorkRailsAcrossReloads(t *testing.T) {
	for name, build := range circuits {
		for kind, states := range map[string][2]Block{
			"points":  {plain(se), plain(sw)},
			"powered": {Powered{Shape: ew}, Powered{Shape: ew, On: true}},
		} {
			t.Run(name+"/"+kind, func(t *testing.T) {
				y, reload := reloadable(t)
				y.spokes("EWS")
				y.put(origin, states[0])
				lever := build(y)
				y.settle()
				for _, want := range []Block{states[1], states[0], states[1]} {
					y.flip(lever)
					y.tick(1)
					y.want(origin, want)
					y.settle()
					y.want(origin, want)
				}
				reload()
				y.flip(lever)
				y.settle()
				y.want(origin, states[0])

				y.flip(lever)
				y.settle()
				reload()
				y.set(lever, nil)
				y.settle()
				y.want(origin, states[0])
			})
		}
	}
}

func TestTorchUnderPoints(t *testing.T) {
	y := newYard(t)
	y.spokes("EWS")
	y.put(origin, plain(se))
	y.put(at(0, -2, 0), block.RedstoneTorch{Facing: cube.FaceDown, Lit: true})
	y.settle()
	y.want(origin, plain(sw))
}

func TestBuildingNearPointsLeavesThem(t *testing.T) {
	for _, shape := range []railphysics.Shape{ew, sw} {
		y := newYard(t)
		y.spokes("EWS")
		y.put(origin, plain(shape))
		for _, build := range []func(){
			func() { y.set(at(0, 1, 0), nil) },
			func() { y.set(at(0, 0, -1), block.Stone{}) },
			func() { y.set(at(0, 0, -1), nil) },
			func() { y.put(at(1, 0, 0), Powered{Shape: ew}) },
			func() { y.lay(at(0, 0, 2), Rail{}, cube.North) },
			func() { y.lay(at(1, 0, 2), Rail{}, cube.North) },
			func() { y.set(at(0, 0, 2), nil) },
			func() { y.put(at(-2, 0, 0), Detector{Shape: ew, On: true}) },
		} {
			build()
			y.settle()
			y.want(origin, plain(shape))
		}
	}
}

func TestOnlyThreeWayJunctionsSwitch(t *testing.T) {
	y := newYard(t)
	y.spokes("NSEW")
	y.put(origin, plain(se))
	y.set(at(0, 1, 0), block.RedstoneBlock{})
	y.settle()
	y.want(origin, plain(se))
}

func TestPointsKeepTrackWholeAtAnUnloadedChunk(t *testing.T) {
	y, reload := reloadable(t)
	// The chunk ends after x = 7, where a curve leads into the next one.
	points, bend, lever := at(6, 0, 0), at(7, 0, 0), at(6, 0, -1)
	y.put(at(5, 0, 0), plain(ew))
	y.put(at(6, 0, 1), plain(ns))
	y.put(points, plain(sw))
	y.put(bend, plain(se))
	y.put(at(7, 0, 1), plain(ns))
	y.put(at(8, 0, 0), plain(ew))
	y.lever(lever, true)
	y.settle()
	reload()

	y.flip(lever)
	y.settle()
	y.want(points, plain(sw))
	y.want(bend, plain(se))
}
