package terrain

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// This file is the one way to the blocks of a chunk: live if it is loaded, and otherwise
// as they are remembered.

// info returns the block at pos in c.
func (m *Map[T]) info(c *Chunk[T], pos *cube.Pos) Info {
	switch {
	case c.Column != nil:
		return m.in(c.blocks(pos[1]-m.height[0]), pos)
	case c.inMemory:
		return c.remembered.at(pos[0], pos[1], pos[2])
	}
	return 0
}

// in returns the block at pos in blocks.
func (m *Map[T]) in(blocks *chunk.PalettedStorage, pos *cube.Pos) Info {
	if blocks == nil {
		return Air
	}
	return m.States.Info(blocks.At(byte(pos[0]), byte(pos[1]), byte(pos[2])))
}

// Cell describes the block at pos. It lacks the Loaded trait if its chunk is not Known.
func (m *Map[T]) Cell(pos cube.Pos) railphysics.Cell { return m.info(m.holding(&pos), &pos).Cell() }

// CellInView is Cell, but has the Loaded trait only in a chunk that is InView.
func (m *Map[T]) CellInView(pos cube.Pos) railphysics.Cell {
	c := m.holding(&pos)
	cell := m.info(c, &pos).Cell()
	if !c.InView {
		cell.Traits &^= railphysics.Loaded
	}
	return cell
}

// Rails returns the rail that is now in the cell of each span, in a slice that is good until the
// next call. It is much quicker than asking for each Cell, as the reads from memory overlap.
func (m *Map[T]) Rails(spans []railphysics.Span) []railphysics.Rail {
	var (
		dst     = m.rails[:0]
		c       *Chunk[T]
		blocks  *chunk.PalettedStorage
		section int32
	)
	for i := range spans {
		s := &spans[i]
		if c == nil || s.X>>4 != c.Pos[0] || s.Z>>4 != c.Pos[1] {
			c, blocks = m.At(s.X>>4, s.Z>>4), nil
		}
		if c.Column == nil {
			dst = append(dst, c.remembered.at(int(s.X), int(s.Y), int(s.Z)).Rail())
			continue
		}
		if blocks == nil || s.Y>>4 != section {
			blocks, section = c.blocks(int(s.Y)-m.height[0]), s.Y>>4
		}
		dst = append(dst, m.in(blocks, &cube.Pos{int(s.X), int(s.Y), int(s.Z)}).Rail())
	}
	m.rails = dst
	return dst
}

// Feature returns the feature of the block at pos.
func (m *Map[T]) Feature(pos cube.Pos) Feature { return m.info(m.holding(&pos), &pos).Feature() }

// Bed returns the copper under pos, and whether there is water in pos.
func (m *Map[T]) Bed(pos cube.Pos) (railphysics.Copper, bool) {
	c := m.holding(&pos)
	if c.Column == nil && c.inMemory {
		return c.remembered.Bed(pos)
	}
	wet := m.in(c.liquids(pos[1]-m.height[0]), &pos).Feature() == Water || m.info(c, &pos).Feature() == Water
	pos[1]--
	return m.info(c, &pos).Copper(), wet
}

// NearBlockEntity reports whether there may be a sign or a container next to pos. It is
// much cheaper than looking.
func (m *Map[T]) NearBlockEntity(pos cube.Pos) bool {
	for x := (pos[0] - 1) >> 4; x <= (pos[0]+1)>>4; x++ {
		for z := (pos[2] - 1) >> 4; z <= (pos[2]+1)>>4; z++ {
			c := m.At(int32(x), int32(z))
			if c.Column != nil && len(c.Column.BlockEntities) > 0 || c.Column == nil && c.inMemory && c.remembered.Fixtures() {
				return true
			}
		}
	}
	return false
}

// Block returns the block at pos, or air if it is not loaded.
func (m *Map[T]) Block(pos cube.Pos) world.Block {
	b, _ := m.tx.BlockLoaded(pos)
	return b
}

// Boxes returns the collision boxes of the block at pos.
func (m *Map[T]) Boxes(pos cube.Pos) []cube.BBox { return m.Block(pos).Model().BBox(pos, m) }

// Slipperiness returns the share of its speed that a cart keeps on the block at pos.
func (m *Map[T]) Slipperiness(pos cube.Pos) float64 {
	const ordinary, ice = 0.6, 0.98
	b := m.Block(pos)
	if f, ok := b.(block.Frictional); ok {
		return f.Friction()
	}
	// Dragonfly v0.11.4 knows plain ice by name only.
	if name, _ := b.EncodeBlock(); name == "minecraft:ice" || name == "minecraft:frosted_ice" {
		return ice
	}
	return ordinary
}
