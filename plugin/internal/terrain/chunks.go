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

// MarkAround calls MarkModified for the chunk that holds pos and its eight neighbours.
func MarkAround(tx *world.Tx, pos cube.Pos) { new(Marks).Renew(tx, ChunkOf(pos), 0) }

// Marks is which of nine chunks have been marked as modified. Its zero value has marked none.
type Marks struct {
	generation uint64
	done       uint16
}

// Renew calls MarkModified for the chunk at middle and its neighbours, but for those that it has
// marked in this Generation. One that is missing may load, and take part, before the next save.
func (m *Marks) Renew(tx *world.Tx, middle world.ChunkPos, generation uint64) {
	if m.generation != generation {
		*m = Marks{generation: generation}
	}
	for i := range int32(9) {
		if m.done>>i&1 == 0 && MarkModified(tx, world.ChunkPos{middle[0] + i/3 - 1, middle[1] + i%3 - 1}) {
			m.done |= 1 << i
		}
	}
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
