package track

import (
	"math/bits"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// maxAbreast is the most tracks side by side that one line can cross.
const maxAbreast = 8

// sides is a set of the four sides of a cell.
type sides uint8

func (s sides) has(d cube.Direction) bool { return s&(1<<d) != 0 }

func (s sides) count() int { return bits.OnesCount8(uint8(s)) }

// leaving returns a piece that leaves the rail at pos by side d.
func leaving(pos cube.Pos, s railphysics.Shape, d cube.Direction) railphysics.Piece {
	return railphysics.NewPiece(pos, s, d.Opposite(), d)
}

// next returns the piece after p, if the two can be run in both directions.
func (n *Network) next(p railphysics.Piece) (railphysics.Piece, railphysics.Rail, bool) {
	q, rail, stop := railphysics.Follow(&n.land, p)
	if stop != railphysics.Clear || !p.Shape.Sloped() && !q.Shape.Sloped() {
		return q, rail, stop == railphysics.Clear
	}
	back, _, stop := railphysics.Follow(&n.land, q.Reverse())
	return q, rail, stop == railphysics.Clear && back.Pos() == p.Pos()
}

// fed reports whether carts can come into the level rail at pos by side d: the rail
// there points at it, or is being crossed by a line that does.
func (n *Network) fed(pos cube.Pos, s railphysics.Shape, d cube.Direction) bool {
	for range maxAbreast {
		q, _, ok := n.next(leaving(pos, s, d))
		switch {
		case !ok || q.Shape.Joins(d.Opposite()):
			return ok
		case q.Shape.Joins(d):
			return false
		}
		pos, s = q.Pos(), q.Shape
	}
	return false
}

// junction reports whether a line comes into the rail at pos by a side that it does not join.
func (n *Network) junction(pos cube.Pos, s railphysics.Shape) bool {
	if s.Sloped() {
		return false
	}
	for d := range cube.East + 1 {
		if !s.Joins(d) && n.fed(pos, s, d) {
			return true
		}
	}
	return false
}

// arms returns the sides of the junction at pos that have a line.
func (n *Network) arms(pos cube.Pos, s railphysics.Shape) (arms sides) {
	for d := range cube.East + 1 {
		_, _, ok := n.next(leaving(pos, s, d))
		if ok && (s.Joins(d) || n.fed(pos, s, d) || !s.Joins(d.Opposite()) && n.fed(pos, s, d.Opposite())) {
			arms |= 1 << d
		}
	}
	return arms
}

// walk visits the pieces of the Section that is entered at from, and returns its other End.
func (n *Network) walk(from End, visit func(railphysics.Piece, railphysics.Rail)) End {
	rail := n.land.Cell(from.Pos).Rail
	p := leaving(from.Pos, rail.Shape, from.Side)
	if from.Kind != Junction {
		out, other := rail.Shape.Ends()
		if out == from.Side {
			out = other
		}
		p = railphysics.NewPiece(from.Pos, rail.Shape, from.Side, out)
		visit(p, rail)
	}
	return n.walkOn(p, visit)
}

// walkOn visits the pieces after p up to the End of their Section, or round to p again.
func (n *Network) walkOn(p railphysics.Piece, visit func(railphysics.Piece, railphysics.Rail)) End {
	for start := p.Pos(); ; {
		q, rail, ok := n.next(p)
		switch {
		case !ok:
			return End{DeadEnd, p.Pos(), p.Out()}
		case n.junction(q.Pos(), q.Shape):
			return End{Junction, q.Pos(), q.In()}
		case q.Pos() == start:
			return End{Seam, p.Pos(), p.Out()}
		}
		visit(q, rail)
		p = q
	}
}

// starts reports whether a Section can still be entered at e.
func (n *Network) starts(e End) bool {
	rail := n.land.Cell(e.Pos).Rail
	if rail.Kind == railphysics.None || n.junction(e.Pos, rail.Shape) != (e.Kind == Junction) {
		return false
	}
	if e.Kind == Junction {
		return n.arms(e.Pos, rail.Shape).has(e.Side)
	}
	_, _, goesOn := n.next(leaving(e.Pos, rail.Shape, e.Side))
	return rail.Shape.Joins(e.Side) && goesOn == (e.Kind == Seam)
}

// trace returns the Section that starts at from, as the track is now.
func (n *Network) trace(from End) *Section {
	s := &Section{}
	var near []notice
	lies := func(pos cube.Pos) {
		if in := terrain.ChunkOf(pos); len(s.chunks) == 0 || s.chunks[len(s.chunks)-1] != in {
			s.chunks, near = append(s.chunks, in), n.noticesAround(near[:0], in)
		}
	}
	lies(from.Pos)
	far := n.walk(from, func(p railphysics.Piece, rail railphysics.Rail) {
		lies(p.Pos())
		for i := range near {
			near[i].mark(s, p)
		}
		copper, wet := n.land.Bed(p.Pos())
		s.Ticks += p.Length() / n.rules.SpeedLimit(copper, wet)
		s.Length += p.Length()
		s.Detector = s.Detector || rail.Kind == railphysics.Detector
		s.digest = mix(s.digest, uint64(p.Shape))
	})
	lies(far.Pos)
	s.Ends, s.chunks = [2]End{from, far}, slices.Clone(s.chunks)
	n.markJunctions(s)
	n.markMouths(s)
	return s
}

// mix adds v to an FNV digest.
func mix(digest, v uint64) uint64 { return (digest ^ v + 1) * 0x100000001b3 }

// same reports whether trains can tell s from other only by the time that it takes.
func (s *Section) same(other *Section) bool {
	return s.digest == other.digest && s.Ends == other.Ends && s.NoEntry == other.NoEntry && slices.Equal(s.Platforms, other.Platforms)
}
