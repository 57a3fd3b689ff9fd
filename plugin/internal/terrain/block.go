package terrain

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/block/model"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Feature is what a block does to a cart, besides carrying or stopping it.
type Feature uint8

// The features that carts care about.
const (
	Nothing Feature = iota
	Water
	Lava
	Fire
	NetherPortal
	EndPortal
	Container
	Sign
)

// info is what is known of one block state.
type info struct {
	cell    railphysics.Cell
	copper  railphysics.Copper
	feature Feature
}

// describe works out the info of b, which is at pos.
func describe(b world.Block, pos cube.Pos, tx *world.Tx) (i info) {
	i.cell.Traits = railphysics.Loaded
	switch b.Model().(type) {
	case model.Empty, model.Portal:
	case model.Solid:
		i.cell.Traits |= railphysics.Solid
		if world.RedstoneFullPowerConductor(pos, b, tx) {
			i.cell.Traits |= railphysics.Conductor
		}
	default:
		i.cell.Traits |= railphysics.Shaped
	}
	switch b := b.(type) {
	case rail.Block:
		i.cell.Rail = b.Track()
	case block.Copper:
		i.copper = railphysics.Fresh + railphysics.Copper(b.Oxidation.Uint8())
	case block.RedstoneWire:
		i.cell.Traits |= railphysics.Wire
	case block.Cactus:
		i.cell.Traits |= railphysics.Prickly
	case block.Water:
		i.feature = Water
	case block.Lava:
		i.feature = Lava
	case block.Fire:
		i.feature = Fire
	case block.Portal:
		i.feature = NetherPortal
	case block.EndPortal:
		i.feature = EndPortal
	case block.Container, block.HopperExtractable:
		i.feature = Container
	case block.Sign:
		i.feature = Sign
	}
	return i
}

var air = info{cell: railphysics.Cell{Traits: railphysics.Loaded}}

// in returns the info of the block at pos in blocks.
func (m *Map[T]) in(blocks *chunk.PalettedStorage, pos *cube.Pos) *info {
	if blocks == nil {
		return &air
	}
	id := blocks.At(byte(pos[0]), byte(pos[1]), byte(pos[2]))
	if int(id) >= len(m.infos) || m.infos[id].cell.Traits == 0 {
		m.learn(id, *pos)
	}
	return &m.infos[id]
}

func (m *Map[T]) learn(id uint32, pos cube.Pos) {
	if missing := int(id) + 1 - len(m.infos); missing > 0 {
		m.infos = append(m.infos, make([]info, missing)...)
	}
	m.infos[id] = describe(m.tx.World().BlockRegistry().BlockByRuntimeIDOrAir(id), pos, m.tx)
}

// Cell describes the block at pos. It lacks the Loaded trait where carts may
// not move.
func (m *Map[T]) Cell(pos cube.Pos) railphysics.Cell {
	c := m.holding(&pos)
	cell := m.in(c.blocks(pos[1]-m.height[0]), &pos).cell
	if !c.Running {
		cell.Traits &^= railphysics.Loaded
	}
	return cell
}

// Rails appends the rail that is now in the cell of each span to dst. It is much
// quicker than asking for each Cell, as the reads from memory overlap.
func (m *Map[T]) Rails(dst []railphysics.Rail, spans []railphysics.Span) []railphysics.Rail {
	var blocks *chunk.PalettedStorage
	var section cube.Pos
	for i := range spans {
		s := &spans[i]
		pos := &cube.Pos{int(s.X), int(s.Y), int(s.Z)}
		if blocks == nil || pos[0]>>4 != section[0] || pos[1]>>4 != section[1] || pos[2]>>4 != section[2] {
			blocks, section = m.holding(pos).blocks(pos[1]-m.height[0]), cube.Pos{pos[0] >> 4, pos[1] >> 4, pos[2] >> 4}
		}
		dst = append(dst, m.in(blocks, pos).cell.Rail)
	}
	return dst
}

// Feature returns the feature of the block at pos.
func (m *Map[T]) Feature(pos cube.Pos) Feature {
	return m.in(m.holding(&pos).blocks(pos[1]-m.height[0]), &pos).feature
}

// Bed returns the copper under pos, and whether there is water in pos.
func (m *Map[T]) Bed(pos cube.Pos) (railphysics.Copper, bool) {
	c := m.holding(&pos)
	wet := m.in(c.liquids(pos[1]-m.height[0]), &pos).feature == Water || m.in(c.blocks(pos[1]-m.height[0]), &pos).feature == Water
	pos[1]--
	return m.in(c.blocks(pos[1]-m.height[0]), &pos).copper, wet
}

// NearBlockEntity reports whether there may be a sign or a container next to pos. It is
// much cheaper than looking.
func (m *Map[T]) NearBlockEntity(pos cube.Pos) bool {
	for x := (pos[0] - 1) >> 4; x <= (pos[0]+1)>>4; x++ {
		for z := (pos[2] - 1) >> 4; z <= (pos[2]+1)>>4; z++ {
			if c := m.At(int32(x), int32(z)); c.Column != nil && len(c.Column.BlockEntities) > 0 {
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
