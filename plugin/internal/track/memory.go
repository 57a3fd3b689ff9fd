package track

import (
	"iter"
	"maps"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Memory is the remembered track of one world, and belongs to that world's goroutine.
// It is a railphysics.World for carts that are on rails.
//
// A chunk is remembered if it has a rail or a Sign, or if a rail of the next chunk lies
// along their border.
type Memory struct {
	scratch  scan
	states   *terrain.States
	chunks   map[world.ChunkPos]*Chunk
	watchers []func(pos world.ChunkPos, old, now *Chunk)
}

// NewMemory returns an empty Memory for a world whose blocks states describes.
func NewMemory(states *terrain.States) *Memory {
	return &Memory{states: states, chunks: map[world.ChunkPos]*Chunk{}}
}

// Chunk returns what is remembered of the chunk at pos, or nil. The pointer changes
// only when that does.
func (m *Memory) Chunk(pos world.ChunkPos) *Chunk { return m.chunks[pos] }

// All yields every remembered chunk, in no particular order.
func (m *Memory) All() iter.Seq2[world.ChunkPos, *Chunk] { return maps.All(m.chunks) }

// Watch has f called after each change to a chunk. old is nil for one that is new, and
// now for one that is forgotten. f may read m, but not change it.
func (m *Memory) Watch(f func(pos world.ChunkPos, old, now *Chunk)) {
	m.watchers = append(m.watchers, f)
}

// Scan remembers the chunk at pos as it is now, and reports whether it is loaded.
// What lies around the rails of a neighbour is noted only if those are remembered.
func (m *Memory) Scan(tx *world.Tx, pos world.ChunkPos) bool {
	if !terrain.Loaded(tx, pos) {
		return false
	}
	l := terrain.View(tx, pos)
	col, _ := l.Chunk(pos)
	l.Close(tx)
	m.learn(pos, m.scratch.live(m.site(pos), col, m.chunks[pos]))
	return true
}

// learn remembers what a scan of the chunk at pos has found.
func (m *Memory) learn(pos world.ChunkPos, found *Chunk) {
	old := m.chunks[pos]
	m.set(pos, found.heirOf(old).lockedAs(pos, old))
}

func (m *Memory) set(pos world.ChunkPos, c *Chunk) {
	old := m.chunks[pos]
	switch {
	case c.equal(old):
		return
	case c == nil:
		delete(m.chunks, pos)
	default:
		m.chunks[pos] = c
	}
	for _, f := range m.watchers {
		f(pos, old, c)
	}
}

// Sign returns the sign at pos, if one is remembered.
func (m *Memory) Sign(pos cube.Pos) (Sign, bool) { return m.chunks[terrain.ChunkOf(pos)].Sign(pos) }

// Cell describes the block at pos. It lacks the Loaded trait if its chunk is not remembered.
func (m *Memory) Cell(pos cube.Pos) railphysics.Cell {
	if c := m.chunks[terrain.ChunkOf(pos)]; c != nil {
		return c.Cells.Cell(pos)
	}
	return railphysics.Cell{}
}

// Bed returns the copper under the rail at pos, and whether the rail is in water.
func (m *Memory) Bed(pos cube.Pos) (railphysics.Copper, bool) {
	if c := m.chunks[terrain.ChunkOf(pos)]; c != nil {
		return c.Cells.Bed(pos)
	}
	return railphysics.NoCopper, false
}

// Boxes returns nothing. The shape of a block can hang on its neighbours, so track that
// ends at a Shaped cell is an open end, and a cart needs the land before its nose is there.
func (m *Memory) Boxes(cube.Pos) []cube.BBox { return nil }

// Slipperiness returns 0: the ground is not remembered, so no cart slides on it.
func (m *Memory) Slipperiness(cube.Pos) float64 { return 0 }

// nearRail reports whether a remembered rail is near enough for the block at pos to matter.
func (m *Memory) nearRail(pos cube.Pos) bool {
	return slices.ContainsFunc(nearby[:], func(offset cube.Pos) bool { return m.Cell(pos.Sub(offset)).Kind != railphysics.None })
}
