package terrain

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// playerHeight is the room that a standing player needs.
const playerHeight = 1.8

// Floor returns the height at which a player can stand safely in the cell at
// pos, if they can.
func (m *Map[T]) Floor(pos cube.Pos) (y float64, ok bool) {
	below := pos.Side(cube.FaceDown)
	y = m.top(pos)
	if y >= 1 || y == 0 && m.top(below) == 0 {
		return 0, false
	}
	if y == 0 {
		y = m.top(below) - 1
	}
	y += float64(pos[1])
	return y, m.harmless(pos) && m.harmless(below) && m.Headroom(pos, y)
}

// Headroom reports whether the cells above pos are clear for a player whose feet
// are at height y.
func (m *Map[T]) Headroom(pos cube.Pos, y float64) bool {
	for pos[1]++; float64(pos[1]) < y+playerHeight; pos[1]++ {
		if m.top(pos) > 0 || !m.harmless(pos) {
			return false
		}
	}
	return true
}

func (m *Map[T]) harmless(pos cube.Pos) bool {
	switch m.Block(pos).(type) {
	case block.Lava, block.Fire, block.Campfire, block.Magma, block.Cactus:
		return false
	}
	return true
}

// top returns how high the block at pos stands above the floor of its cell.
func (m *Map[T]) top(pos cube.Pos) (height float64) {
	switch cell := m.Cell(pos); {
	case cell.Is(railphysics.Solid):
		return 1
	case cell.Is(railphysics.Shaped):
		for _, box := range m.Boxes(pos) {
			height = max(height, box.Max()[1])
		}
	}
	return height
}
