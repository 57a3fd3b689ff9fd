package rail

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
)

func TestSignalCarriesEightRails(t *testing.T) {
	for _, b := range []Block{Powered{Shape: ew}, Activator{Shape: ew}} {
		y, start := newYard(t), at(-10, 0, 0)
		y.line(start, 31, b)
		y.lever(at(0, 0, 1), true)
		y.tick(1)
		y.wantLit(start, "..#################............")
		y.lever(at(10, 0, 1), true)
		y.tick(1)
		y.wantLit(start, "..###########################..")
		y.flip(at(0, 0, 1))
		y.tick(1)
		y.wantLit(start, "............#################..")
	}
}

func TestBreakingAndMendingARun(t *testing.T) {
	for name, gap := range map[string]world.Block{
		"air": block.Air{}, "plain": plain(ew), "other kind": Activator{Shape: ew}, "other axis": Powered{Shape: ns},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t)
			y.line(origin, 10, Powered{Shape: ew})
			y.lever(at(0, 0, 1), true)
			y.settle()
			y.set(at(3, 0, 0), gap)
			y.tick(1)
			y.wantLit(origin, "###.......")
			y.set(at(3, 0, 0), nil)
			y.lay(at(3, 0, 0), Powered{}, cube.North)
			y.tick(1)
			y.wantLit(origin, "#########.")
		})
	}
}

func TestRunOverAHill(t *testing.T) {
	y := newYard(t)
	for x, height := range []int{0, 0, 1, 2, 2, 2, 1, 0, 0, 1} {
		y.lay(at(x, height, 0), Powered{}, cube.East)
	}
	y.lever(at(0, 0, 1), true)
	y.settle()
	y.wantLit(origin, "#########.")
	y.set(at(2, 1, 0), nil)
	y.settle()
	y.wantLit(origin, "##........")
}

func TestSourceInUnloadedChunk(t *testing.T) {
	y, reload := reloadable(t)
	// The chunk ends after x = 7.
	y.line(at(3, 0, 0), 7, Powered{Shape: ew})
	y.lever(at(9, 0, 1), true)
	y.settle()
	reload()

	y.set(at(3, 0, 1), block.Stone{})
	y.tick(50)
	y.wantLit(at(3, 0, 0), "#####")
	y.do(func(tx *world.Tx) {
		if view(tx.BlockLoaded).sees(at(8, 0, 0)) {
			t.Error("the run loaded the next chunk")
		}
		// The chunk turns out to hold no source after all.
		tx.SetBlock(at(9, 0, 1), nil, quietly)
	})
	y.tick(20)
	y.wantLit(at(3, 0, 0), ".......")
}

// The engine works from north to south, so it reaches this rail before the wire.
func TestWireFromTheSouthHasNoDelay(t *testing.T) {
	y := newYard(t)
	y.line(origin, 3, Powered{Shape: ew})
	for z := 1; z < 4; z++ {
		y.put(at(0, 0, z), block.RedstoneWire{})
	}
	y.lever(at(0, 0, 4), false)
	for _, want := range []string{"###", "..."} {
		y.settle()
		y.flip(at(0, 0, 4))
		y.tick(1)
		y.wantLit(origin, want)
	}
}
