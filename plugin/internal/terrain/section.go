package terrain

import "github.com/df-mc/dragonfly/server/world/chunk"

// shortcut points straight at the blocks of one section of a chunk, which otherwise
// lie behind three pointers that are rarely in the processor's cache. It is no copy:
// Dragonfly changes that storage in place, and replaces it only when it compacts the
// chunk to store it.
type shortcut struct {
	section int
	sub     *chunk.SubChunk
	blocks  *chunk.PalettedStorage
}

// section returns the section of c that is y above the bottom of the world. Its sub
// is nil outside the world, and its blocks while it is all air.
func (c *Chunk[T]) section(y int) *shortcut {
	i := y >> 4
	s := &c.shortcuts[i&1]
	if s.section == i && s.blocks != nil {
		return s
	}
	*s = shortcut{section: i}
	if c.Column != nil && i >= 0 && i < len(c.Column.Sub()) {
		s.sub = c.Column.Sub()[i]
		if len(s.sub.Layers()) > 0 {
			s.blocks = s.sub.Layers()[0]
		}
	}
	return s
}

// blocks returns the blocks of the section at y, or nil if it is all air.
func (c *Chunk[T]) blocks(y int) *chunk.PalettedStorage { return c.section(y).blocks }

// liquids returns the liquids that share cells with those blocks, or nil.
func (c *Chunk[T]) liquids(y int) *chunk.PalettedStorage {
	if sub := c.section(y).sub; sub != nil && len(sub.Layers()) > 1 {
		return sub.Layers()[1]
	}
	return nil
}

// Prefetch brings the way to the blocks of c into the processor's cache. The result means nothing.
func (c *Chunk[T]) Prefetch() (sum int) {
	for i := range c.shortcuts {
		if s := &c.shortcuts[i]; s.blocks != nil && s.blocks.Palette() != nil {
			sum += len(s.sub.Layers())
		}
	}
	return sum
}

// Stored tells m that the world has stored a chunk, and so has compacted it.
func (m *Map[T]) Stored() { m.stores++ }

// Generation returns a number that changes whenever a chunk is stored.
func (m *Map[T]) Generation() uint64 { return m.stores }
