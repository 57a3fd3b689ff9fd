package rail

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
)

// pressed returns a yard with a cart on a detector that it has just turned on.
func pressed(t *testing.T) *yard {
	y := newYard(t)
	y.put(origin, Detector{Shape: ns})
	y.carts.park(origin, 0)
	y.do(func(tx *world.Tx) { Press(tx, origin) })
	return y
}

// wantOffAfter checks that the detector at the origin has exactly n ticks left.
func (y *yard) wantOffAfter(n int) {
	y.Helper()
	y.tick(n - 1)
	y.wantLit(origin, "#")
	y.tick(1)
	y.wantLit(origin, ".")
}

func TestDetectorChecksEveryTwentyTicks(t *testing.T) {
	y := pressed(t)
	y.carts.park(origin, 0.75)
	y.tick(25)
	y.do(func(tx *world.Tx) { Press(tx, origin) })
	// Still in the cell, but no longer in its middle.
	y.carts.park(origin, 0.85)
	y.wantOffAfter(15)
}

func TestReshapedDetectorStillGoesOff(t *testing.T) {
	y := pressed(t)
	y.carts.box = nil
	y.lay(at(1, 0, 0), Rail{}, cube.East)
	y.want(origin, Detector{Shape: ew, On: true})
	y.wantOffAfter(20)
}

func TestRandomTickFreesDetectorWithoutCuttingPulses(t *testing.T) {
	y := newYard(t)
	lit := Detector{On: true}
	y.put(origin, lit)
	y.tick(50)
	y.do(func(tx *world.Tx) { lit.RandomTick(origin, tx, nil) })
	y.wantOffAfter(20)
}

func TestDetectorOutputs(t *testing.T) {
	y := pressed(t)
	y.carts.box = nil
	beside, byWire, bySupport := at(0, 0, 1), at(3, 0, 0), at(-1, -1, 0)
	y.line(at(1, 0, 0), 2, block.RedstoneWire{})
	// A detector powers no block but the one under it.
	y.set(at(0, 0, -1), block.Stone{})
	y.put(at(0, 0, -2), Powered{})
	for _, pos := range []cube.Pos{beside, byWire, bySupport} {
		y.put(pos, Powered{})
	}
	for _, on := range []bool{true, false} {
		y.tick(10)
		for _, pos := range []cube.Pos{beside, byWire, bySupport} {
			y.want(pos, Powered{On: on})
		}
		y.want(at(0, 0, -2), Powered{})
	}
}

func TestPressIgnoresOtherRails(t *testing.T) {
	y := newYard(t)
	y.put(origin, Powered{})
	y.do(func(tx *world.Tx) { Press(tx, origin) })
	y.want(origin, Powered{})
}

func TestDetectorInWorldWithoutCarts(t *testing.T) {
	y := &yard{TB: t, w: world.Config{Synchronous: true}.New()}
	defer y.w.Close()
	y.put(origin, Detector{})
	y.do(func(tx *world.Tx) { Press(tx, origin) })
	y.wantOffAfter(20)
}
