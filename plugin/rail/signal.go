package rail

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
)

const (
	// fullPower is the strongest redstone signal.
	fullPower = 15
	// SignalReach is how many blocks away a source can be and still work a rail,
	// which it does through the solid block between them.
	SignalReach = 2
)

// faces lists the faces of a block without the allocation of cube.Faces.
var faces = [...]cube.Face{cube.FaceDown, cube.FaceUp, cube.FaceNorth, cube.FaceSouth, cube.FaceWest, cube.FaceEast}

// Signalled reports whether a redstone signal reaches pos. It goes by the power
// that wire holds. Tx.RedstonePower traces wire back to a source instead, which
// is slower and misses wire that is fed through a solid block.
func Signalled(tx *world.Tx, pos cube.Pos) bool {
	if tx.RedstoneDirectPower(pos) > 0 {
		return true
	}
	for _, face := range faces {
		if tx.RedstoneConductivePower(pos.Side(face)) > 0 {
			return true
		}
	}
	return false
}

// onceSettled calls f for the rail of update: now, or at the end of the tick if
// the engine has yet to bring the wire beside that rail up to date.
func onceSettled(tx *world.Tx, update world.RedstoneUpdate, f func(*world.Tx, cube.Pos)) {
	pos := update.Pos
	if Signalled(tx, pos) == (update.NewPower > 0) {
		f(tx, pos)
		return
	}
	tx.Defer(func(tx *world.Tx) { f(tx, pos) })
}

// emits reports whether b is a redstone component that can give a signal.
func emits(b world.Block) bool {
	_, ok := b.(world.RedstonePowerSource)
	return ok
}

// conducts reports whether a signal can pass through the block at pos.
func conducts(tx *world.Tx, pos cube.Pos) bool {
	b, ok := tx.BlockLoaded(pos)
	return ok && world.RedstoneFullPowerConductor(pos, b, tx)
}

// feeds reports whether a source at from is placed to work a rail at pos.
func feeds(tx *world.Tx, from, pos cube.Pos) bool {
	for _, face := range faces {
		if side := pos.Side(face); side == from || distance(side, from) == 1 && conducts(tx, side) {
			return true
		}
	}
	return false
}

// feedHidden reports whether a source could work a rail at pos from an unloaded chunk.
func feedHidden(tx *world.Tx, pos cube.Pos) bool {
	v := view(tx.BlockLoaded)
	for _, d := range directions {
		side := pos.Side(d.Face())
		if !v.sees(side) || !v.sees(side.Side(d.Face())) && conducts(tx, side) {
			return true
		}
	}
	return false
}

// distance returns the number of steps along the axes from a to b.
func distance(a, b cube.Pos) (n int) {
	for _, d := range a.Sub(b) {
		n += max(d, -d)
	}
	return n
}
