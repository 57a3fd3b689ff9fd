// Package headway keeps trains apart.
//
// Each train claims the cells that it stands on and those that it needs to stop
// in, and brakes for the first that another has claimed. That one rule makes it
// follow a slower train, stop short of an oncoming one and take its turn at a merge.
package headway

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/route"
)

// Line is the claims of all the trains in one world. Its zero value is ready to use.
type Line struct {
	cells map[cell]claim
}

// cell is a position packed for the map's fast path. Positions 2^26 blocks apart
// share one, which at worst makes a train wait.
type cell uint64

func cellAt(pos cube.Pos) cell {
	const mask = 1<<26 - 1
	return cell(pos[0]&mask)<<38 | cell(pos[2]&mask)<<12 | cell(pos[1]&0xfff)
}

// claim is a cell that a train holds, from a reading of its own odometer.
type claim struct {
	by    *Claims
	start float64
	out   cube.Direction
}

// Claims is the cells that one train holds. Its zero value holds none.
type Claims struct {
	// spans is in the order that the train passes them.
	spans []railphysics.Span
	// head and rear are the train's readings at its locomotive and its very end.
	head, rear float64
	revision   int
}

// Keep renews the claims of t along r, and limits o if another train is in its way.
func (l *Line) Keep(c *Claims, t *locomotive.Train, r *route.Route, o *locomotive.Orders) {
	trail := t.Trail()
	c.head, c.rear = trail.Head, t.Tail()-railphysics.HalfWidth
	if c.revision != t.Revision() {
		l.Release(c)
		c.revision = t.Revision()
		for _, s := range trail.Spans {
			if s.End() > c.rear {
				l.take(c, s)
			}
		}
	}

	passed, needed := 0, len(c.spans)
	for passed < needed && c.spans[passed].End() <= c.rear {
		passed++
	}
	for needed > passed && (c.spans[needed-1].Start >= r.Kept || c.spans[needed-1].Start > r.Until+route.Margin) {
		needed--
	}
	l.free(c, needed, len(c.spans))
	l.free(c, 0, passed)

	next := len(r.Spans)
	for next > 0 && (len(c.spans) == 0 || r.Spans[next-1].Start > c.spans[len(c.spans)-1].Start) {
		next--
	}
	for _, s := range r.Spans[next:] {
		if s.Start > r.Until {
			return
		}
		if other, ok := l.take(c, s); !ok {
			room := s.Start - c.head - route.Margin
			if other.out == s.Out() {
				// The train ahead may be most of the way out of the cell.
				room += max(other.by.rear-other.start, 0)
			}
			o.Limit(route.Approach(room), locomotive.Following)
			return
		}
	}
}

// take claims s for c, or returns the claim that prevents it. A train cannot be
// refused a cell that it stands in, and takes it from one that is only on its way.
func (l *Line) take(c *Claims, s railphysics.Span) (other claim, ok bool) {
	at := cellAt(s.Pos)
	other = l.cells[at]
	if other.by != nil && other.by != c {
		if s.Start > c.head {
			return other, false
		}
		if other.start <= other.by.head {
			c.spans = append(c.spans, s)
			return other, true
		}
		other.by.revision = 0
	}
	if l.cells == nil {
		l.cells = map[cell]claim{}
	}
	l.cells[at], c.spans = claim{c, s.Start, s.Out()}, append(c.spans, s)
	return other, true
}

// free gives up c.spans[from:to].
func (l *Line) free(c *Claims, from, to int) {
	if from == to {
		return
	}
	for _, s := range c.spans[from:to] {
		// On a tight loop, a train may since have claimed the same cell again.
		if at := cellAt(s.Pos); l.cells[at] == (claim{c, s.Start, s.Out()}) {
			delete(l.cells, at)
		}
	}
	c.spans = slices.Delete(c.spans, from, to)
}

// Release gives up everything that c holds.
func (l *Line) Release(c *Claims) {
	l.free(c, 0, len(c.spans))
	c.revision = 0
}

// Len returns the number of cells that are claimed.
func (l *Line) Len() int { return len(l.cells) }
