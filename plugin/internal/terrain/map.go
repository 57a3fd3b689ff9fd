// Package terrain reads blocks for carts, several times faster than a
// transaction does and without ever waiting for a chunk.
//
// It holds on to a world's live chunks rather than copies of their blocks, so there is
// nothing to go stale when a block changes. Only a chunk that is not loaded, and so
// cannot change, is read from a copy.
package terrain

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// slots is the size of the tables that are indexed by slotOf.
const slots = 1 << 14

// slotOf parts chunks that are near each other, and also those in rows at any even distance.
func slotOf(x, z int32) int { return int(x*10_125+z) & (slots - 1) }

// Chunk is a Map's hold on one chunk, with the caller's Data for it.
type Chunk[T any] struct {
	Pos world.ChunkPos
	// Column is nil while the chunk is not loaded.
	Column *world.Column
	// InView is true if the chunk has a viewer, without which nothing in it ticks.
	InView bool
	// used is set if it has been asked for since the last Prune, and listed while it is in loaded.
	used, listed bool
	// inMemory is set if remembered is its track.
	inMemory   bool
	loads      uint32
	checked    uint64
	stores     uint64
	remembered Sparse
	shortcuts  [2]shortcut

	Data T
	// Viewers are those of the chunk, as of the current transaction.
	Viewers []world.Viewer
}

// Map is the land of one world. Only Reloaded may be called from outside a
// transaction of that world.
type Map[T any] struct {
	// Synchronous puts every loaded chunk in view, as such a world ticks them all.
	Synchronous bool
	// States describes the world's blocks.
	States *States
	// Remembered, if not nil, returns what is remembered of a chunk, or nil. Tell
	// Remember when that changes.
	Remembered func(world.ChunkPos) *Sparse

	tx            *world.Tx
	epoch, stores uint64
	height        cube.Range

	last   *Chunk[T]
	recent [slots]*Chunk[T]
	chunks map[world.ChunkPos]*Chunk[T]
	// loaded holds the chunks that were loaded when they were last checked.
	loaded []*Chunk[T]
	// spare holds chunks that have been let go, for the next that a train comes to.
	spare []*Chunk[T]
	rails []railphysics.Rail
	loads [slots]atomic.Uint32
}

// Enter makes tx the transaction that m reads through.
func (m *Map[T]) Enter(tx *world.Tx) {
	if m.chunks == nil {
		m.chunks, m.height = map[world.ChunkPos]*Chunk[T]{}, tx.Range()
	}
	m.tx = tx
	m.Recheck()
}

// Recheck makes m look again at which chunks are loaded and in view.
func (m *Map[T]) Recheck() {
	m.epoch++
	m.last = nil
}

// Reloaded tells m that the world is reading the chunk at pos anew, so that any
// hold on it from before is worthless.
func (m *Map[T]) Reloaded(pos world.ChunkPos) { m.loads[slotOf(pos[0], pos[1])].Add(1) }

// Chunk returns the chunk at pos, loaded or not.
func (m *Map[T]) Chunk(pos world.ChunkPos) *Chunk[T] { return m.At(pos[0], pos[1]) }

// At is Chunk for the hottest callers: two numbers pass in registers, and an array does not.
func (m *Map[T]) At(x, z int32) *Chunk[T] {
	if c := m.last; c != nil && c.Pos[0] == x && c.Pos[1] == z {
		return c
	}
	return m.find(x, z)
}

// holding returns the chunk that holds pos.
func (m *Map[T]) holding(pos *cube.Pos) *Chunk[T] { return m.At(int32(pos[0]>>4), int32(pos[2]>>4)) }

func (m *Map[T]) find(x, z int32) *Chunk[T] {
	slot := &m.recent[slotOf(x, z)]
	c := *slot
	if c == nil || c.Pos[0] != x || c.Pos[1] != z {
		pos := world.ChunkPos{x, z}
		c = m.chunks[pos]
		if c == nil {
			c = m.hold(pos)
		}
		*slot = c
	}
	if c.checked != m.epoch {
		m.check(c)
	}
	c.used, m.last = true, c
	return c
}

func (m *Map[T]) hold(pos world.ChunkPos) (c *Chunk[T]) {
	if last := len(m.spare) - 1; last >= 0 {
		c, m.spare = m.spare[last], m.spare[:last]
	} else {
		c = new(Chunk[T])
	}
	c.Pos, m.chunks[pos] = pos, c
	if m.Remembered != nil {
		c.remember(m.Remembered(pos))
	}
	return c
}

// Remember tells m that what is remembered of the chunk at pos has changed.
func (m *Map[T]) Remember(pos world.ChunkPos) {
	if c := m.chunks[pos]; c != nil {
		c.remember(m.Remembered(pos))
	}
}

func (c *Chunk[T]) remember(s *Sparse) {
	c.remembered, c.inMemory = Sparse{}, s != nil
	if s != nil {
		c.remembered = *s
	}
}

// Known reports whether c is loaded or remembered.
func (c *Chunk[T]) Known() bool { return c.Column != nil || c.inMemory }

// Remembered reports whether the track of c is remembered.
func (c *Chunk[T]) Remembered() bool { return c.inMemory }

// Load returns the chunk that holds pos, and waits for it if it is not loaded.
// It is for callers' own requests, never for the tick.
func (m *Map[T]) Load(pos cube.Pos) *Chunk[T] {
	c := m.holding(&pos)
	if c.Column == nil {
		m.tx.Block(pos)
		m.check(c)
	}
	return c
}

// check brings c up to date with the current transaction.
func (m *Map[T]) check(c *Chunk[T]) {
	c.checked = m.epoch
	if c.Column == nil && !Loaded(m.tx, c.Pos) {
		return
	}
	corner, loads := Corner(m.tx, c.Pos), m.loads[slotOf(c.Pos[0], c.Pos[1])].Load()
	c.Viewers = m.tx.Viewers(corner.Vec3())
	switch {
	// A synchronous world unloads nothing, and only a loaded chunk has a list of viewers.
	case c.Viewers == nil && !m.Synchronous && !Loaded(m.tx, c.Pos):
		c.Column, c.shortcuts = nil, [2]shortcut{}
	case c.Column == nil || c.loads != loads:
		c.Column, c.loads = column(m.tx, c.Pos), loads
		c.Viewers, c.shortcuts = m.tx.Viewers(corner.Vec3()), [2]shortcut{}
	case c.stores != m.stores:
		c.stores, c.shortcuts = m.stores, [2]shortcut{}
	}
	c.InView = c.Column != nil && (m.Synchronous || len(c.Viewers) > 0)
	if c.Column != nil && !c.listed {
		c.listed, m.loaded = true, append(m.loaded, c)
	}
}

// column returns the loaded chunk at pos. Only a Loader hands one out.
func column(tx *world.Tx, pos world.ChunkPos) *world.Column {
	l := View(tx, pos)
	defer l.Close(tx)
	col, _ := l.Chunk(pos)
	return col
}

// Lists reports whether c is loaded and has the entity of h.
func (c *Chunk[T]) Lists(h *world.EntityHandle) bool {
	return c.Column != nil && slices.Contains(c.Column.Entities, h)
}

// Loaded brings the loaded chunks that m holds up to date, and returns them. The slice is m's own.
func (m *Map[T]) Loaded() []*Chunk[T] {
	for _, c := range m.loaded {
		if c.checked != m.epoch {
			m.check(c)
		}
	}
	m.loaded = slices.DeleteFunc(m.loaded, func(c *Chunk[T]) bool {
		c.listed = c.Column != nil
		return !c.listed
	})
	return m.loaded
}

// Inhabited is Loaded for only those chunks that have entities, or that are wanted. Riders leave
// thousands of others behind them, and to check each would take longer than to move the trains.
func (m *Map[T]) Inhabited(wanted func(*T) bool) iter.Seq[*Chunk[T]] {
	return func(yield func(*Chunk[T]) bool) {
		for _, c := range m.loaded {
			if c.Column == nil || !wanted(&c.Data) && len(c.Column.Entities) == 0 && c.loads == m.loads[slotOf(c.Pos[0], c.Pos[1])].Load() {
				continue
			}
			if c.checked != m.epoch {
				m.check(c)
			}
			if c.Column != nil && !yield(c) {
				return
			}
		}
	}
}

// Prune lets go of the chunks that have not been asked for since the last Prune, but for
// those that keep is true for.
func (m *Map[T]) Prune(keep func(*Chunk[T]) bool) {
	clear(m.spare)
	m.last, m.spare = nil, m.spare[:0]
	for pos, c := range m.chunks {
		if keep(c) || c.used {
			c.used = false
			continue
		}
		delete(m.chunks, pos)
		*c = Chunk[T]{}
		m.spare = append(m.spare, c)
		if slot := &m.recent[slotOf(pos[0], pos[1])]; *slot == c {
			*slot = nil
		}
	}
	m.loaded = slices.DeleteFunc(m.loaded, func(c *Chunk[T]) bool { return !c.listed })
}

// Clear lets go of the world's chunks. What m holds is checked afresh when it is next asked for.
func (m *Map[T]) Clear(forget func(*Chunk[T])) {
	for _, c := range m.loaded {
		c.Column, c.Viewers, c.shortcuts, c.InView, c.listed = nil, nil, [2]shortcut{}, false, false
		forget(c)
	}
	m.loaded = nil
	m.Recheck()
}

// Held returns the chunk at x and z if m holds it, as it was last checked.
func (m *Map[T]) Held(x, z int32) *Chunk[T] {
	if c := m.recent[slotOf(x, z)]; c != nil && c.Pos[0] == x && c.Pos[1] == z {
		return c
	}
	return m.chunks[world.ChunkPos{x, z}]
}
