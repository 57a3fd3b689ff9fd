package track

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// regionShift is the width of a region of the index, in chunks, as a power of two.
const regionShift = 3

// Network is the track of a Memory as Sections and stations. It traces a Section only
// when it is asked for, so track that no train plans over costs nothing.
type Network struct {
	land  cursor
	rules *railphysics.Rules
	// entered holds each traced Way by its Entry, and regions each Section by where it lies.
	entered map[End]Way
	regions map[world.ChunkPos][]*Section
	// stale lists the chunks that have changed since the last Repair.
	stale []world.ChunkPos
	signs *registry
}

// NewNetwork returns the Network of m, whose speed limits are those of rules.
func NewNetwork(m *Memory, rules *railphysics.Rules) *Network {
	n := &Network{land: cursor{Memory: m}, rules: rules, entered: map[End]Way{}, regions: map[world.ChunkPos][]*Section{}}
	m.Watch(func(pos world.ChunkPos, _, now *Chunk) {
		n.land.last = nil
		if n.signs != nil {
			n.signs.update(pos, now)
		}
		n.spoil(pos)
	})
	return n
}

// spoil has the next Repair look at the Sections around the chunk at pos.
func (n *Network) spoil(pos world.ChunkPos) {
	if len(n.entered) > 0 {
		n.stale = append(n.stale, pos)
	}
}

// cursor reads a Memory, nearly always in the chunk that it read last.
type cursor struct {
	*Memory
	last *Chunk
	at   world.ChunkPos
	// pinned holds how points lay before they were set for a train.
	pinned map[cube.Pos]railphysics.Shape
}

func (l *cursor) Cell(pos cube.Pos) railphysics.Cell {
	if at := terrain.ChunkOf(pos); at != l.at || l.last == nil {
		l.last, l.at = l.Chunk(at), at
	}
	if l.last == nil {
		return railphysics.Cell{}
	}
	cell := l.last.Cells.Cell(pos)
	if len(l.pinned) > 0 && cell.Kind == railphysics.Plain && !cell.On {
		if shape, ok := l.pinned[pos]; ok {
			cell.Shape = shape
		}
	}
	return cell
}

// Repair brings the Sections up to date with the Memory, and must be called between a change
// to that and any question about them. It returns those that no longer exist, and those that
// do but whose Exits may have changed.
func (n *Network) Repair() (gone, near []*Section) {
	if len(n.stale) == 0 {
		return nil, nil
	}
	seen := map[*Section]bool{}
	for _, pos := range n.stale {
		for _, s := range n.around(pos) {
			if seen[s] {
				continue
			}
			seen[s] = true
			if n.renew(s) {
				near = append(near, s)
			} else {
				gone = append(gone, s)
				n.forget(s)
			}
		}
	}
	n.stale = nil
	return gone, near
}

// renew traces s again, and reports whether it is still there.
func (n *Network) renew(s *Section) bool {
	if !n.starts(s.Ends[0]) {
		return false
	}
	now := n.trace(s.Ends[0])
	s.Ticks, s.Detector = now.Ticks, now.Detector
	return now.same(s)
}

// around returns the Sections in the chunk at pos and the eight around it.
func (n *Network) around(pos world.ChunkPos) (found []*Section) {
	adjacent := func(c world.ChunkPos) bool { return max(c[0]-pos[0], pos[0]-c[0], c[1]-pos[1], pos[1]-c[1]) <= 1 }
	for x := (pos[0] - 1) >> regionShift; x <= (pos[0]+1)>>regionShift; x++ {
		for z := (pos[1] - 1) >> regionShift; z <= (pos[1]+1)>>regionShift; z++ {
			for _, s := range n.regions[world.ChunkPos{x, z}] {
				if slices.ContainsFunc(s.chunks, adjacent) {
					found = append(found, s)
				}
			}
		}
	}
	return found
}

func regionOf(c world.ChunkPos) world.ChunkPos {
	return world.ChunkPos{c[0] >> regionShift, c[1] >> regionShift}
}

// enter returns the Way that is entered at e.
func (n *Network) enter(e End) Way {
	if w, ok := n.entered[e]; ok {
		return w
	}
	s := n.trace(e)
	n.entered[s.Ends[1]], n.entered[e] = Way{s, 1}, Way{s, 0}
	for _, c := range s.chunks {
		if in := n.regions[regionOf(c)]; len(in) == 0 || in[len(in)-1] != s {
			n.regions[regionOf(c)] = append(in, s)
		}
	}
	return Way{s, 0}
}

func (n *Network) forget(s *Section) {
	delete(n.entered, s.Ends[0])
	delete(n.entered, s.Ends[1])
	for _, c := range s.chunks {
		r := regionOf(c)
		n.regions[r] = slices.DeleteFunc(n.regions[r], func(other *Section) bool { return other == s })
		if len(n.regions[r]) == 0 {
			delete(n.regions, r)
		}
	}
}

// Exits returns a way on for every other arm of the junction at the far end of w, whether
// or not a train can take it.
func (n *Network) Exits(w Way) (exits []Exit) {
	far := w.Far()
	switch far.Kind {
	case DeadEnd:
		return nil
	case Seam:
		return []Exit{{To: w, Lies: true, Open: true}}
	}
	rail := n.land.Cell(far.Pos).Rail
	arms := n.arms(far.Pos, rail.Shape)
	lies := railphysics.Through(&n.land, far.Pos, rail.Shape, far.Side)
	for d := range cube.East + 1 {
		if d == far.Side || !arms.has(d) {
			continue
		}
		e := Exit{To: n.enter(End{Junction, far.Pos, d}), Length: railphysics.NewPiece(far.Pos, rail.Shape, far.Side, d).Length(), Lies: d == lies}
		switch {
		case rail.Kind != railphysics.Plain || locked(rail):
			// Only a plain rail bends, and not while a signal locks it.
			e.Open = e.Lies
		case arms.count() == 4:
			e.Open = d == far.Side.Opposite()
		default:
			e.Open = true
		}
		exits = append(exits, e)
	}
	return exits
}

// Locate returns the Spot at which p starts. It reports false if p is not remembered
// track, or runs off it.
func (n *Network) Locate(p railphysics.Piece) (Spot, bool) {
	pos := p.Pos()
	rail := n.land.Cell(pos).Rail
	switch {
	case !rail.Carries(p) || railphysics.Roofed(&n.land, pos, rail.Shape):
		return Spot{}, false
	case n.junction(pos, rail.Shape):
		if !n.arms(pos, rail.Shape).has(p.Out()) {
			return Spot{}, false
		}
		return Spot{n.enter(End{Junction, pos, p.Out()}), -p.Length()}, true
	case !rail.Shape.Joins(p.In()) || !rail.Shape.Joins(p.Out()):
		return Spot{}, false
	}

	// A ring has its seam at its least cell, so that it is the same wherever it is found.
	at, least, leastAt := 0.0, p.Reverse(), 0.0
	entry := n.walkOn(p.Reverse(), func(q railphysics.Piece, _ railphysics.Rail) {
		at += q.Length()
		if a, b := q.Pos(), least.Pos(); slices.Compare(a[:], b[:]) < 0 {
			least, leastAt = q, at
		}
	})
	if entry.Kind != Seam {
		return Spot{n.enter(entry), at}, true
	}
	w := n.enter(End{Seam, least.Pos(), min(least.In(), least.Out())})
	if least.Out() == w.Entry().Side {
		return Spot{w, leastAt}, true
	}
	return Spot{w.Reverse(), math.Mod(leastAt-least.Length()+w.Length, w.Length)}, true
}

// Approach returns the Way that leads to p, if p lies in a junction.
func (n *Network) Approach(p railphysics.Piece) (Way, bool) {
	e := End{Junction, p.Pos(), p.In()}
	if !n.starts(e) {
		return Way{}, false
	}
	return n.enter(e).Reverse(), true
}

// Pos returns the rail at s.
func (n *Network) Pos(s Spot) cube.Pos {
	pos, at := s.Way.Entry().Pos, 0.0
	n.walk(s.Way.Entry(), func(p railphysics.Piece, _ railphysics.Rail) {
		if at <= s.At {
			pos = p.Pos()
		}
		at += p.Length()
	})
	return pos
}
