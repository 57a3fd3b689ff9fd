package track

import (
	"iter"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
)

// Chunk is what is remembered of one chunk. It never changes, so any goroutine may read it.
type Chunk struct {
	// Cells has the rails, the Signs, and the blocks that act on a cart on a rail of
	// this chunk or the next.
	Cells terrain.Sparse
	// Signs are those that start with a square bracket, in order of position.
	Signs []Sign
}

// blank stands for every chunk that has been looked at and has nothing to remember.
var blank = &Chunk{}

// Sign is a sign that may be meant for trains.
type Sign struct {
	Pos         cube.Pos
	Front, Back string
	// Facing is the way that its front faces.
	Facing cube.Orientation
	// Writer is the player who wrote it, or uuid.Nil if that is not known.
	Writer uuid.UUID
	Signal Signal
}

// Signal is what was last seen of the redstone at a sign.
type Signal uint8

// The states of a Signal.
const (
	SignalUnknown Signal = iota
	SignalOff
	SignalOn
)

// Rails yields the rails of c, which is the chunk at pos. A nil Chunk has none.
func (c *Chunk) Rails(pos world.ChunkPos) iter.Seq2[cube.Pos, railphysics.Rail] {
	return func(yield func(cube.Pos, railphysics.Rail) bool) {
		if c == nil {
			return
		}
		for p := range c.Cells.All() {
			if p.Info.IsRail() && !yield(p.Pos(pos), p.Info.Rail()) {
				return
			}
		}
	}
}

// Sign returns the sign at pos. A nil Chunk has none.
func (c *Chunk) Sign(pos cube.Pos) (Sign, bool) {
	if c == nil {
		return Sign{}, false
	}
	i, ok := slices.BinarySearchFunc(c.Signs, Sign{Pos: pos}, byPos)
	if !ok {
		return Sign{}, false
	}
	return c.Signs[i], true
}

func byPos(a, b Sign) int { return slices.Compare(a.Pos[:], b.Pos[:]) }

// withSign returns a copy of c in which s replaces the sign in the same place.
func (c *Chunk) withSign(s Sign) *Chunk {
	signs := slices.Clone(c.Signs)
	if i, ok := slices.BinarySearchFunc(signs, s, byPos); ok {
		signs[i] = s
	}
	return &Chunk{Cells: c.Cells, Signs: signs}
}

// heirOf returns c, fresh from a scan, with what blocks do not tell of its signs: the
// writers and signals of those in old that had the same text.
func (c *Chunk) heirOf(old *Chunk) *Chunk {
	if c == nil || len(c.Signs) == 0 {
		return c
	}
	signs := slices.Clone(c.Signs)
	for i := range signs {
		s := &signs[i]
		if was, ok := old.Sign(s.Pos); ok && was.Front == s.Front && was.Back == s.Back {
			s.Writer, s.Signal = was.Writer, was.Signal
		}
	}
	return &Chunk{Cells: c.Cells, Signs: signs}
}

func (c *Chunk) equal(other *Chunk) bool {
	return c == other || c != nil && other != nil && c.Cells.Equal(&other.Cells) && slices.Equal(c.Signs, other.Signs)
}
