package terrain

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// sparseReach is how many blocks above and below y = 0 a Sparse can hold.
const sparseReach = 1 << (31 - infoBits)

// Placed is a block and its place within a chunk.
type Placed struct {
	// Column is X<<4 | Z.
	Column uint8
	Y      int16
	Info   Info
}

// Place returns the block i at pos.
func Place(pos cube.Pos, i Info) Placed { return Placed{columnOf(pos[0], pos[2]), int16(pos[1]), i} }

func columnOf(x, z int) uint8 { return uint8(x<<4 | z&15) }

// Pos returns where p is in the world, if it is in the chunk given.
func (p Placed) Pos(in world.ChunkPos) cube.Pos {
	return cube.Pos{int(in[0])<<4 | int(p.Column>>4), int(p.Y), int(in[1])<<4 | int(p.Column&15)}
}

// Sparse is a few of the cells of one chunk, and never changes. Any other cell reads
// as air. Its methods take positions in the world, and ignore which chunk those are in.
type Sparse struct {
	// columns has a bit for each column with a cell, and before counts the bits in
	// the words that come before each word.
	columns  [4]uint64
	before   [4]uint8
	fixtures bool
	// lowest is the lowest cell of each such column: its height, then its Info.
	lowest []int32
	// above holds the other cells. Few columns have any.
	above *Sparse
}

// NewSparse returns the set of cells, whose slice it overwrites. A cell may be given twice.
func NewSparse(cells []Placed) Sparse {
	slices.SortFunc(cells, inOrder)
	cells = slices.DeleteFunc(cells, func(p Placed) bool { return p.Y < -sparseReach || p.Y >= sparseReach })
	return stack(slices.CompactFunc(cells, func(a, b Placed) bool { return inOrder(a, b) == 0 }))
}

func inOrder(a, b Placed) int { return cmp.Or(int(a.Column)-int(b.Column), int(a.Y)-int(b.Y)) }

// stack returns the set of cells, which are in order.
func stack(cells []Placed) (s Sparse) {
	for _, p := range cells {
		s.columns[p.Column>>6] |= 1 << (p.Column & 63)
		s.fixtures = s.fixtures || p.Info.Fixture()
	}
	n := 0
	for i, word := range s.columns {
		s.before[i] = uint8(n)
		n += bits.OnesCount64(word)
	}
	s.lowest = make([]int32, 0, n)
	rest, last := cells[:0], -1
	for _, p := range cells {
		if int(p.Column) == last {
			rest = append(rest, p)
			continue
		}
		s.lowest, last = append(s.lowest, int32(p.Y)<<infoBits|int32(p.Info)), int(p.Column)
	}
	if len(rest) > 0 {
		s.above = new(stack(rest))
	}
	return s
}

// at takes three numbers because those pass in registers, and an array does not.
func (s *Sparse) at(x, y, z int) Info {
	column := columnOf(x, z)
	word, bit := column>>6, uint64(1)<<(column&63)
	for ; s != nil && s.columns[word]&bit != 0; s = s.above {
		cell := s.lowest[int(s.before[word])+bits.OnesCount64(s.columns[word]&(bit-1))]
		if int(cell>>infoBits) == y {
			return Info(cell & (1<<infoBits - 1))
		}
	}
	return Air
}

// Cell describes the block at pos. It always has the Loaded trait.
func (s *Sparse) Cell(pos cube.Pos) railphysics.Cell { return s.at(pos[0], pos[1], pos[2]).Cell() }

// Bed returns the copper under the rail at pos, and whether the rail is in water.
func (s *Sparse) Bed(pos cube.Pos) (railphysics.Copper, bool) {
	i := s.at(pos[0], pos[1], pos[2])
	if !i.IsRail() {
		return railphysics.NoCopper, false
	}
	return i.Copper(), i>>wetShift != 0
}

// Feature returns the feature of the block at pos.
func (s *Sparse) Feature(pos cube.Pos) Feature { return s.at(pos[0], pos[1], pos[2]).Feature() }

// Fixtures reports whether s has any sign, container, hazard or portal.
func (s *Sparse) Fixtures() bool { return s.fixtures }

// Empty reports whether s has no cells.
func (s *Sparse) Empty() bool { return len(s.lowest) == 0 }

// Equal reports whether s and other have the same cells.
func (s *Sparse) Equal(other *Sparse) bool {
	for ; s != nil && other != nil; s, other = s.above, other.above {
		if s.columns != other.columns || !slices.Equal(s.lowest, other.lowest) {
			return false
		}
	}
	return s == other
}

// All yields the cells of s, in an order that depends on nothing else.
func (s *Sparse) All() iter.Seq[Placed] {
	return func(yield func(Placed) bool) {
		for layer := s; layer != nil; layer = layer.above {
			cells := layer.lowest
			for i, word := range layer.columns {
				for ; word != 0; word, cells = word&(word-1), cells[1:] {
					if !yield(Placed{uint8(i<<6 | bits.TrailingZeros64(word)), int16(cells[0] >> infoBits), Info(cells[0] & (1<<infoBits - 1))}) {
						return
					}
				}
			}
		}
	}
}

// Is reports whether s has just the cells given, which it may reorder. Any may be given twice.
func (s *Sparse) Is(cells []Placed) bool {
	for _, p := range cells {
		if s.at(int(p.Column>>4), int(p.Y), int(p.Column&15)) != p.Info {
			return false
		}
	}
	slices.SortFunc(cells, inOrder)
	for p := range s.All() {
		if _, found := slices.BinarySearchFunc(cells, p, inOrder); !found {
			return false
		}
	}
	return true
}
