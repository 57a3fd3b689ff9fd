package portal

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// margin is the track that a train needs beyond the middles of its end carts, in blocks. It
// keeps the last rider out of the portal, which would send them back.
const margin = 1.0

// Room returns the track that a train of some carts needs beyond a portal, in blocks.
func Room(carts int) float64 { return railphysics.Spacing*float64(carts-1) + 2*margin }

// landing asks another world for room for a whole train, and holds the answer.
type landing struct {
	dest  *Gateway
	id    int64
	carts int
	// last is the rail that the train leaves by.
	last   railphysics.Piece
	aim    Aim
	search Search

	outcome Outcome
	refusal refusal
	trail   railphysics.Trail
	// reservations keep a place for each cart. The first is claimed for them all.
	reservations []*reservation
}

func (l *landing) release() {
	for _, r := range l.reservations {
		r.release()
	}
}

// hold keeps other trains off the track of a landing for as long as a reservation lasts.
type hold struct {
	claims headway.Claims
	lead   *reservation
}

// find answers l, as far as one turn of the far world allows.
func (l *landing) find(worldTx *world.Tx) {
	g := l.dest
	tx := g.Enter(worldTx)
	g.finder.Begin(worldTx)
	var exit Exit
	exit, l.outcome = g.finder.Find(&l.search)
	switch l.outcome {
	case Pending:
		return
	case Nowhere:
		l.refusal.kind = locomotive.NoFarPortal
		return
	}
	tx.KnownLand().Recheck()
	first, ok := exit.railFor(l.last.Out(), l.aim)
	stop := railphysics.End
	if ok && !l.aim.Cramped {
		stop = l.lay(tx.KnownLand(), first)
	}
	switch stop {
	case railphysics.Clear:
		l.refusal = l.reserve(tx)
	case railphysics.Unloaded:
		l.outcome = Pending
		g.finder.Load(l.trail.Spans[len(l.trail.Spans)-1].Beyond())
	default:
		l.refusal.kind = locomotive.FarTrackShort
	}
}

// railFor returns the rail by which a train that went in one way comes out of e.
func (e Exit) railFor(way cube.Direction, aim Aim) (first railphysics.Piece, ok bool) {
	heading, best := cube.Pos{}.Side(way.Face()).Vec3(), math.Inf(-1)
	for _, r := range e.rails {
		if r.piece.Pos() == aim.Rail {
			return r.piece, true
		}
		if agreement := heading.Dot(r.way); agreement > best {
			first, best = r.piece, agreement
		}
	}
	return first, len(e.rails) > 0 && !aim.Binding
}

// lay follows the track from first for as far as the train needs, and returns what stopped it.
func (l *landing) lay(land railphysics.World, first railphysics.Piece) railphysics.Stop {
	l.trail = railphysics.Trail{}
	l.trail.Push(first)
	l.trail.Head = Room(l.carts) - margin
	for last := l.trail.Spans[0]; last.End() < Room(l.carts)-rounding; last = l.trail.Spans[len(l.trail.Spans)-1] {
		next, _, stop := railphysics.Follow(land, last.Piece)
		if stop != railphysics.Clear {
			return stop
		}
		if slices.ContainsFunc(l.trail.Spans, func(s railphysics.Span) bool { return s.Pos() == next.Pos() }) {
			// The train would lie across itself.
			return railphysics.End
		}
		l.trail.Push(next)
	}
	return railphysics.Clear
}

// reserve keeps the track of l for its train, or returns why it cannot.
func (l *landing) reserve(tx *vehicle.Tx) refusal {
	g, blocked := l.dest, refusal{kind: locomotive.FarTrackBlocked}
	if !tx.WorldTakes(l.carts) {
		return blocked
	}
	h := &hold{}
	if id, ok := g.Line.Hold(&h.claims, l.id, l.trail.Spans); !ok {
		return refusal{blocker: id}
	}
	inChunk := map[world.ChunkPos]int{}
	for i := range l.carts {
		pos := BodyOn(&l.trail, i).Pos
		inChunk[chunkAt(pos)]++
		if tx.Occupied(railphysics.Box(pos)) || !tx.ChunkTakes(chunkAt(pos), inChunk[chunkAt(pos)]) {
			g.Line.Release(&h.claims)
			return blocked
		}
	}
	for i := range l.carts {
		l.reservations = append(l.reservations, g.reserve(BodyOn(&l.trail, i)))
	}
	h.lead, g.holds = l.reservations[0], append(g.holds, h)
	// A trail ends with the piece that its locomotive is on.
	l.trail.Spans = slices.DeleteFunc(l.trail.Spans, func(s railphysics.Span) bool { return s.Start > l.trail.Head })
	return refusal{}
}

// BodyOn returns the cart at index i of a train that stands at the head of trail.
func BodyOn(trail *railphysics.Trail, i int) (b railphysics.Body) {
	at, probe := trail.Head-railphysics.Spacing*float64(i), trail.Probe()
	s := probe.Seek(at)
	b.Place(s.Piece, at-s.Start)
	return b
}
