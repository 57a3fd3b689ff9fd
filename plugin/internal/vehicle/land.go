package vehicle

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Land is the blocks of a world, as carts see them.
type Land interface {
	railphysics.World
	// Rails appends the rail that is now in the cell of each span to dst.
	Rails(dst []railphysics.Rail, spans []railphysics.Span) []railphysics.Rail
	// Feature returns what the block at pos does to carts.
	Feature(pos cube.Pos) terrain.Feature
	// NearBlockEntity reports whether there may be a sign or a container next to pos.
	NearBlockEntity(pos cube.Pos) bool
	// Block returns the block at pos, or air if it is not loaded.
	Block(pos cube.Pos) world.Block
	// Recheck has the land look again at which chunks are loaded and in view.
	Recheck()
}

// Land returns the land for the tick, which never waits for a chunk.
func (tx *Tx) Land() Land { return &tx.Carts.land }

// LoadedLand returns the land with no regard to whether carts may move there yet. If load
// is not nil, it is called for a cell that is not loaded and reports whether it is now.
func (tx *Tx) LoadedLand(load func(cube.Pos) bool) railphysics.World {
	return loadedLand{&tx.Carts.land, load}
}

// AnyLand returns the land for a caller's own request, which waits for any chunk that it needs.
func (tx *Tx) AnyLand() railphysics.World {
	return tx.LoadedLand(func(pos cube.Pos) bool { return tx.Carts.land.Load(pos).Column != nil })
}

type loadedLand struct {
	*terrain.Map[area]
	load func(cube.Pos) bool
}

func (l loadedLand) Cell(pos cube.Pos) railphysics.Cell {
	if l.load != nil && l.Chunk(terrain.ChunkOf(pos)).Column == nil {
		if !l.load(pos) {
			return railphysics.Cell{}
		}
		l.Recheck()
	}
	cell := l.Map.Cell(pos)
	cell.Traits |= railphysics.Loaded
	return cell
}

// saveWithChunks has the chunks around c saved with it, as items are passing between them.
func (c *Cart) saveWithChunks(tx *Tx) {
	a, generation := &c.chunk.Data, tx.Carts.land.Generation()
	// A chunk that is missing may load, and take part, before the next save.
	if a.marked != generation && terrain.MarkAround(tx.Tx, cube.PosFromVec3(c.body.Pos)) {
		a.marked = generation
	}
}
