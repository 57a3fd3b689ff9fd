package guard

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Dragonfly reads every block of the box that a player's move spans, so a single
// wild position would stall the world. These bound that box, far above any real move.
const (
	maxMoveVolume = 200_000 // cubic blocks
	maxMoveLength = 1024    // blocks
)

// WildMove reports whether a move is too long to be real, or is not a number.
func WildMove(from, to mgl32.Vec3) bool {
	var d mgl64.Vec3
	for axis := range d {
		d[axis] = float64(to[axis]) - float64(from[axis])
	}
	volume := (math.Abs(d[0]) + 3) * (math.Abs(d[1]) + 4) * (math.Abs(d[2]) + 3)
	return math.IsNaN(volume) || volume > maxMoveVolume || d.Len() > maxMoveLength
}
