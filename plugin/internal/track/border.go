package track

import (
	"iter"
	"maps"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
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

// sameBorder reports whether the chunk on side d has the same to remember for the rails
// of c as for those of other.
func (c *Chunk) sameBorder(other *Chunk, d cube.Direction) bool {
	return maps.Equal(c.lies(d), other.lies(d))
}

// lies returns how each rail along side d lies, lit or not.
func (c *Chunk) lies(d cube.Direction) map[cube.Pos]railphysics.Rail {
	rails := map[cube.Pos]railphysics.Rail{}
	for p := range c.border(d) {
		r := p.Info.Rail()
		r.On = false
		rails[p.Pos(world.ChunkPos{})] = r
	}
	return rails
}
