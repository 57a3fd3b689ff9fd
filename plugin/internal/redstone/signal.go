// Package redstone answers questions about signals that Dragonfly's engine does not.
package redstone

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
)

const (
	// FullPower is the strongest redstone signal.
	FullPower = 15
	// Reach is how many blocks away a source can be and still work a rail,
	// which it does through the solid block between them.
	Reach = 2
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

// Conducts reports whether a signal can pass through the block at pos.
func Conducts(tx *world.Tx, pos cube.Pos) bool {
	b, ok := tx.BlockLoaded(pos)
	return ok && world.RedstoneFullPowerConductor(pos, b, tx)
}

// Feeds reports whether a source at from is placed to work a rail at pos.
func Feeds(tx *world.Tx, from, pos cube.Pos) bool {
	for _, face := range faces {
		if side := pos.Side(face); side == from || distance(side, from) == 1 && Conducts(tx, side) {
			return true
		}
	}
	return false
}

// InReach reports whether a source at from is within Reach of pos.
func InReach(from, pos cube.Pos) bool { return distance(from, pos) <= Reach }

// distance returns the number of steps along the axes from a to b.
func distance(a, b cube.Pos) (n int) {
	for _, d := range a.Sub(b) {
		n += max(d, -d)
	}
	return n
}
