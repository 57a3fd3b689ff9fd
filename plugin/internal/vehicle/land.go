package vehicle

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Land is the blocks of a world, as carts see them.
type Land interface {
	railphysics.World
	// Rails returns the rail that is now in the cell of each span. The slice is good until the next call.
	Rails(spans []railphysics.Span) []railphysics.Rail
	// Feature returns what the block at pos does to carts.
	Feature(pos cube.Pos) terrain.Feature
	// NearBlockEntity reports whether there may be a sign or a container next to pos.
	NearBlockEntity(pos cube.Pos) bool
	// Sign returns the text on the two sides of the sign at pos.
	Sign(pos cube.Pos) (front, back string)
	// Recheck has the land look again at which chunks are loaded and in view.
	Recheck()
}

// knownLand is all the land that is loaded or remembered.
type knownLand struct {
	terrain.Map[area]
	track *track.Memory
}

func (l *knownLand) Sign(pos cube.Pos) (front, back string) {
	if s, ok := l.Block(pos).(block.Sign); ok {
		return s.Front.Text, s.Back.Text
	}
	s, _ := l.track.Sign(pos)
	return s.Front, s.Back
}

// landInView is the part of that which has a viewer.
type landInView struct{ *knownLand }

func (l landInView) Cell(pos cube.Pos) railphysics.Cell { return l.CellInView(pos) }

// KnownLand returns the land that is loaded or remembered, which serves a cart on rails.
func (tx *Tx) KnownLand() Land { return &tx.Carts.land }

// LandInView returns the land that has a viewer, where a cart can do anything.
func (tx *Tx) LandInView() Land { return landInView{&tx.Carts.land} }

// ChunkInView reports whether the chunk at pos has a viewer.
func (tx *Tx) ChunkInView(pos world.ChunkPos) bool { return tx.Carts.land.Chunk(pos).InView }

// ChunkKnown reports whether the chunk at pos is loaded or remembered.
func (tx *Tx) ChunkKnown(pos world.ChunkPos) bool { return tx.Carts.land.Chunk(pos).Known() }

// ChunkRemembered reports whether the track of the chunk at pos is remembered.
func (tx *Tx) ChunkRemembered(pos world.ChunkPos) bool { return tx.Carts.land.Chunk(pos).Remembered() }

// BlockEntitiesIn returns those of the chunk at pos, if it has a viewer. The map is the world's own.
func (tx *Tx) BlockEntitiesIn(pos world.ChunkPos) map[cube.Pos]world.Block {
	if c := tx.Carts.land.Chunk(pos); c.InView {
		return c.Column.BlockEntities
	}
	return nil
}

// Track returns the remembered track.
func (tx *Tx) Track() *track.Memory { return tx.Carts.land.track }

// LoadedLand returns the land that is loaded. load is called for a cell that is not, and
// reports whether it is now.
func (tx *Tx) LoadedLand(load func(cube.Pos) bool) railphysics.World {
	return loadedLand{&tx.Carts.land.Map, load}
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
	if l.Chunk(terrain.ChunkOf(pos)).Column == nil {
		if !l.load(pos) {
			return railphysics.Cell{}
		}
		l.Recheck()
	}
	return l.Map.Cell(pos)
}

// saveWithChunks has the chunks around c saved with it, as items are passing between them.
func (c *Cart) saveWithChunks(tx *Tx) {
	c.chunk.Data.marks.Renew(tx.Tx, c.chunk.Pos, tx.Carts.land.Generation())
}
