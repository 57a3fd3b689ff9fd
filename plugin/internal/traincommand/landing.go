package traincommand

import (
	"math"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// landingRange is how far from a locomotive a player may be put down, in blocks.
const landingRange = 4

// landing returns the nearest place to the locomotive of t where a player can stand
// safely. It is on the track only if there is nowhere else, as in a tunnel.
func landing(tx *world.Tx, t *locomotive.Train) (spot mgl64.Vec3, err error) {
	land := terrain.Map[struct{}]{States: terrain.NewStates(tx.World().BlockRegistry())}
	land.Enter(tx)

	loco := t.Locomotive().Position()
	centre, reach := cube.PosFromVec3(loco), cube.Pos{landingRange, landingRange, landingRange}
	best := math.Inf(1)
	for pos := range cube.Range3D(centre.Sub(reach), centre.Add(reach)) {
		land.Load(pos)
		y, ok := land.Floor(pos)
		at := mgl64.Vec3{float64(pos.X()) + 0.5, y, float64(pos.Z()) + 0.5}
		distance := at.Sub(loco).Len()
		if !ok || distance < 1 {
			continue
		}
		if land.Cell(pos).Kind != railphysics.None {
			// Further than any other place in range.
			distance += 2 * landingRange
		}
		if distance < best {
			spot, best = at, distance
		}
	}
	if math.IsInf(best, 1) {
		return spot, lang.NoSafeLanding(t.ID(), centre).Err()
	}
	return spot, nil
}
