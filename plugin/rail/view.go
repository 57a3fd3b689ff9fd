package rail

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// view reads the block at a position and reports whether it could. During a
// tick the view is Tx.BlockLoaded, so that rails never load a chunk.
type view func(cube.Pos) (world.Block, bool)

// loading returns a view that loads whatever chunks it needs.
func loading(tx *world.Tx) view {
	return func(pos cube.Pos) (world.Block, bool) { return tx.Block(pos), true }
}

// sees reports whether v can read pos.
func (v view) sees(pos cube.Pos) bool {
	_, ok := v(pos)
	return ok
}

// rail returns the rail at pos, if there is one.
func (v view) rail(pos cube.Pos) (laid, bool) {
	b, _ := v(pos)
	if r, ok := b.(Block); ok {
		return laid{r.Track(), pos}, true
	}
	return laid{}, false
}

// beside returns the rail on side d of pos: level with it, or failing that a
// block higher, or failing that a block lower.
func (v view) beside(pos cube.Pos, d cube.Direction) (laid, bool) {
	side := pos.Side(d.Face())
	for _, dy := range [...]int{0, 1, -1} {
		if r, ok := v.rail(side.Add(cube.Pos{0, dy})); ok {
			return r, true
		}
	}
	return laid{}, false
}

// laid is a rail and its place in the world.
type laid struct {
	railphysics.Rail
	pos cube.Pos
}
