package guard

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
)

// Dragonfly counts neither chunk as changed when a dropped stack, such as spilt cargo, drifts
// from one into another. It is then saved in both, or in neither.

// KeepDrops has the world store every chunk that holds a dropped stack.
func KeepDrops(tx *world.Tx) {
	for e := range tx.Entities() {
		if e.H().Type() == entity.ItemType {
			terrain.MarkModified(tx, terrain.ChunkOf(cube.PosFromVec3(e.Position())))
		}
	}
}

// KeepDropsNear has the world store a chunk that has just loaded and its neighbours, if a
// dropped stack lies in any of them.
func KeepDropsNear(tx *world.Tx, pos world.ChunkPos) {
	corner := terrain.Corner(tx, pos)
	for e := range tx.EntitiesWithin(cube.Box(-16, 0, -16, 31.99, float64(tx.Range().Height()), 31.99).Translate(corner.Vec3())) {
		if e.H().Type() == entity.ItemType {
			terrain.MarkAround(tx, corner)
			return
		}
	}
}
