package terrain

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
)

// Loaded reports whether the world of tx has the chunk at pos.
func Loaded(tx *world.Tx, pos world.ChunkPos) bool {
	_, loaded := tx.BlockLoaded(Corner(tx, pos))
	return loaded
}

// View returns a loader that keeps the chunk at pos loaded until it is closed.
func View(tx *world.Tx, pos world.ChunkPos) *world.Loader {
	l := world.NewLoader(0, tx.World(), world.NopViewer{})
	l.Move(tx, Corner(tx, pos).Vec3())
	l.Load(tx, 1)
	return l
}

// MarkModified makes the world store the chunk at pos at every save until it unloads, and
// reports whether it is loaded. Dragonfly does not notice a change to an inventory, or an
// entity that comes in from the next chunk.
func MarkModified(tx *world.Tx, pos world.ChunkPos) (loaded bool) {
	loaded = Loaded(tx, pos)
	if loaded {
		corner := Corner(tx, pos)
		tx.SetBiome(corner, tx.Biome(corner))
	}
	return loaded
}

// MarkAround calls MarkModified for the chunk that holds pos and its eight neighbours, and
// reports whether all of them are loaded.
func MarkAround(tx *world.Tx, pos cube.Pos) (loaded bool) {
	middle, loaded := ChunkOf(pos), true
	for dx := int32(-1); dx <= 1; dx++ {
		for dz := int32(-1); dz <= 1; dz++ {
			loaded = MarkModified(tx, world.ChunkPos{middle[0] + dx, middle[1] + dz}) && loaded
		}
	}
	return loaded
}

// ChunkOf returns the chunk that holds pos.
func ChunkOf(pos cube.Pos) world.ChunkPos {
	return world.ChunkPos{int32(pos[0] >> 4), int32(pos[2] >> 4)}
}

// Corner returns a block of the chunk at pos, at a height that every world has.
func Corner(tx *world.Tx, pos world.ChunkPos) cube.Pos {
	return cube.Pos{int(pos[0]) << 4, tx.Range()[0], int(pos[1]) << 4}
}

// Quiet sets a block without telling its neighbours, which is far quicker.
var Quiet = &world.SetOpts{DisableBlockUpdates: true, DisableRedstoneUpdates: true}
