package track

import (
	"iter"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
)

var directions = [...]cube.Direction{cube.North, cube.South, cube.West, cube.East}

// next returns the chunk on side d of the one at pos.
func next(pos world.ChunkPos, d cube.Direction) world.ChunkPos {
	step := cube.Pos{}.Side(d.Face())
	return world.ChunkPos{pos[0] + int32(step[0]), pos[1] + int32(step[2])}
}

// along reports whether p lies along side d of its chunk.
func along(p terrain.Placed, d cube.Direction) bool {
	switch d {
	case cube.North:
		return p.Column&15 == 0
	case cube.South:
		return p.Column&15 == 15
	case cube.West:
		return p.Column>>4 == 0
	}
	return p.Column>>4 == 15
}

// border yields the rails along side d of c. A nil Chunk has none.
func (c *Chunk) border(d cube.Direction) iter.Seq[terrain.Placed] {
	return func(yield func(terrain.Placed) bool) {
		if c == nil {
			return
		}
		for p := range c.Cells.All() {
			if p.Info.IsRail() && along(p, d) && !yield(p) {
				return
			}
		}
	}
}

// touches reports whether c has a rail along side d.
func (c *Chunk) touches(d cube.Direction) bool {
	for range c.border(d) {
		return true
	}
	return false
}
