package track

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// nearby lists where a block can act on a cart, from its rail. A cart on a slope
// reaches into the cell above, and a detector powers wire below its bed.
var nearby = [...]cube.Pos{
	{0, -2, 0}, {0, -1, 0}, {0, 1, 0}, {0, 2, 0},
	{1, -1, 0}, {-1, -1, 0}, {0, -1, 1}, {0, -1, -1},
	{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1},
	{1, 1, 0}, {-1, 1, 0}, {0, 1, 1}, {0, 1, -1},
}

// site is all that a scan needs besides the blocks. Any goroutine may use it.
type site struct {
	states *terrain.States
	pos    world.ChunkPos
	around [len(directions)]*Chunk
}

func (m *Memory) site(pos world.ChunkPos) site {
	s := site{states: m.states, pos: pos}
	for _, d := range directions {
		s.around[d] = m.chunks[next(pos, d)]
	}
	return s
}

// live returns what to remember of a chunk that a world has loaded, or nil. It reuses the
// buffer of s, and allocates nothing for plain track that is still as old has it.
func (s *scan) live(at site, col *world.Column, old *Chunk) *Chunk {
	*s = scan{site: at, blocks: col.Chunk, cells: s.cells[:0]}
	for pos, b := range col.BlockEntities {
		s.noteSign(pos, b)
	}
	found := s.finish(old)
	*s = scan{cells: s.cells}
	return found
}

// scanStored returns what to remember of a chunk as a provider has it, or nil.
func (s site) scanStored(col *chunk.Column) *Chunk {
	sc := scan{site: s, blocks: col.Chunk}
	for _, be := range col.BlockEntities {
		sc.decodeSign(be)
	}
	return sc.finish(nil)
}

// unseen returns what to remember of a chunk whose blocks cannot be had.
func (s site) unseen() *Chunk {
	for _, d := range directions {
		if s.around[d].touches(d.Opposite()) {
			return blank
		}
	}
	return nil
}

// scan is one look at the blocks of a chunk.
type scan struct {
	site
	blocks *chunk.Chunk
	cells  []terrain.Placed
	signs  []Sign
}

// finish adds the track to the signs that have been noted. It may return old, if that is the same.
func (s *scan) finish(old *Chunk) *Chunk {
	for i, sub := range s.blocks.Sub() {
		if layers := sub.Layers(); len(layers) > 0 {
			s.noteRails(layers[0], int(s.blocks.SubY(int16(i))))
		}
	}
	for _, d := range directions {
		for p := range s.around[d].border(d.Opposite()) {
			s.noteAround(p.Pos(next(s.pos, d)), p.Info.Rail())
		}
	}
	if len(s.cells) == 0 {
		return s.unseen()
	}
	if old != nil && len(s.signs)+len(old.Signs) == 0 && old.Cells.Is(s.cells) {
		return old
	}
	slices.SortFunc(s.signs, byPos)
	signs := slices.CompactFunc(s.signs, func(a, b Sign) bool { return a.Pos == b.Pos })
	return &Chunk{Cells: terrain.NewSparse(s.cells), Signs: signs}
}

// noteRails notes the rails of the section that starts at height bottom. Its palette
// tells whether there can be any.
func (s *scan) noteRails(section *chunk.PalettedStorage, bottom int) {
	palette := section.Palette()
	rails := make([]uint16, 0, 64)
	for i := range uint16(palette.Len()) {
		if s.states.Info(palette.Value(i)).IsRail() {
			rails = append(rails, i)
		}
	}
	if len(rails) == 0 {
		return
	}
	for i := range 16 * 16 * 16 {
		x, y, z := i>>8, i&15, i>>4&15
		if slices.Contains(rails, section.PaletteIndex(byte(x), byte(y), byte(z))) {
			s.noteRail(cube.Pos{int(s.pos[0])<<4 | x, bottom + y, int(s.pos[1])<<4 | z})
		}
	}
}

func (s *scan) noteRail(pos cube.Pos) {
	i := s.info(pos, 0)
	s.note(pos, i.OnBed(s.info(pos.Side(cube.FaceDown), 0).Copper(), s.info(pos, 1).Feature() == terrain.Water))
	s.noteAround(pos, i.Rail())
}

// noteAround notes the blocks of this chunk that matter to a cart on the rail r at pos.
func (s *scan) noteAround(pos cube.Pos, r railphysics.Rail) {
	high, low := r.Shape.Ends()
	s.noteEnd(pos.Side(low.Face()))
	if r.Shape.Sloped() {
		roof := pos.Side(cube.FaceUp)
		s.noteIf(roof, railphysics.Solid|railphysics.Shaped)
		s.noteEnd(roof.Side(high.Face()))
	} else {
		s.noteEnd(pos.Side(high.Face()))
	}
	for _, offset := range nearby {
		at := pos.Add(offset)
		i := s.info(at, 0)
		if i.Fixture() && i.Feature() != terrain.Sign || r.Kind == railphysics.Detector && i.Cell().Is(railphysics.Wire) {
			s.note(at, i)
		}
	}
}

// noteEnd notes what stops a cart that runs off a rail into the cell at pos.
func (s *scan) noteEnd(pos cube.Pos) {
	if !s.info(pos, 0).IsRail() {
		s.noteIf(pos, railphysics.Solid|railphysics.Shaped)
		// Fences and walls stand half a block above their cell.
		s.noteIf(pos.Side(cube.FaceDown), railphysics.Shaped)
	}
}

// noteIf notes the block at pos if it has any of the traits given.
func (s *scan) noteIf(pos cube.Pos, traits railphysics.Traits) {
	if i := s.info(pos, 0); !i.IsRail() && i.Cell().Is(traits) {
		s.note(pos, i)
	}
}

func (s *scan) note(pos cube.Pos, i terrain.Info) { s.cells = append(s.cells, terrain.Place(pos, i)) }

// info describes a layer of the cell at pos, which is air outside the chunk.
func (s *scan) info(pos cube.Pos, layer uint8) terrain.Info {
	if terrain.ChunkOf(pos) != s.pos || pos.OutOfBounds(s.blocks.Range()) {
		return terrain.Air
	}
	return s.states.Info(s.state(pos, layer))
}

func (s *scan) state(pos cube.Pos, layer uint8) uint32 {
	return s.blocks.Block(uint8(pos[0]), int16(pos[1]), uint8(pos[2]), layer)
}
