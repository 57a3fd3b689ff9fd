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

const (
	// loadSlots is the number of counts that chunks share of how often they have been loaded.
	loadSlots = 1 << 14
	// fewestRecent is the size from which the table of recent chunks grows.
	fewestRecent = 1 << 10
	// ownCells is the most remembered cells that a Chunk holds in itself: three lines of track.
	ownCells = 48
)

// slotOf returns the place of a chunk in a table whose size is a power of two. It parts chunks that
// are near each other, and also those in rows at any even distance.
func slotOf(x, z int32, size int) int { return int(x*10_125+z) & (size - 1) }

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
	// cells backs remembered, which spares each train a wait for memory in every tick.
	cells [ownCells]int32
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
	recent []*Chunk[T]
	chunks map[world.ChunkPos]*Chunk[T]
	// loaded holds the chunks that were loaded when they were last checked.
	loaded []*Chunk[T]
	// spare holds chunks that have been let go, for the next that a train comes to.
	spare []*Chunk[T]
	rails []railphysics.Rail
	loads [loadSlots]atomic.Uint32
}

// Enter makes tx the transaction that m reads through.
func (m *Map[T]) Enter(tx *world.Tx) {
	if m.chunks == nil {
		m.chunks, m.height = map[world.ChunkPos]*Chunk[T]{}, tx.Range()
		m.recent = make([]*Chunk[T], fewestRecent)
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
func (m *Map[T]) Reloaded(pos world.ChunkPos) { m.loadsOf(pos).Add(1) }

func (m *Map[T]) loadsOf(pos world.ChunkPos) *atomic.Uint32 {
	return &m.loads[slotOf(pos[0], pos[1], loadSlots)]
}

func (m *Map[T]) recentAt(x, z int32) **Chunk[T] { return &m.recent[slotOf(x, z, len(m.recent))] }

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
	c := *m.recentAt(x, z)
	if c == nil || c.Pos[0] != x || c.Pos[1] != z {
		pos := world.ChunkPos{x, z}
		c = m.chunks[pos]
		if c == nil {
			c = m.hold(pos)
		}
		*m.recentAt(x, z) = c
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
	if len(m.chunks) > len(m.recent) {
		m.recent = make([]*Chunk[T], 2*len(m.recent))
	}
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
	if s == nil {
		return
	}
	c.remembered = *s
	if len(s.lowest) <= ownCells {
		c.remembered.lowest = append(c.cells[:0], s.lowest...)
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
	corner, loads := Corner(m.tx, c.Pos), m.loadsOf(c.Pos).Load()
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
			if c.Column == nil || !wanted(&c.Data) && len(c.Column.Entities) == 0 && c.loads == m.loadsOf(c.Pos).Load() {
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
		if slot := m.recentAt(pos[0], pos[1]); *slot == c {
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
	if c := *m.recentAt(x, z); c != nil && c.Pos[0] == x && c.Pos[1] == z {
		return c
	}
	return m.chunks[world.ChunkPos{x, z}]
}
