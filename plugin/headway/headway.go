// Package headway keeps trains apart.
//
// Each train claims the cells that it stands on and those that it needs to stop
// in, and brakes for the first that another has claimed. That one rule makes it
// follow a slower train, stop short of an oncoming one and take its turn at a merge.
package headway

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/route"
)

// Claims is the cells that one train holds. Its zero value holds none.
type Claims struct {
	// spans is in the order that the train passes them.
	spans []claim
	// head and rear are the train's readings at its locomotive and its very end.
	head, rear float64
	revision   int
	// looped is set once the train has claimed a cell twice over.
	looped bool
}

// claim is a span that a train has asked for, and the tile that records its cell.
type claim struct {
	railphysics.Span
	tile *tile
}

// Keep renews the claims of t along r, and limits o if another train is in its way.
func (l *Line) Keep(c *Claims, t *locomotive.Train, r *route.Route, o *locomotive.Orders) {
	if len(r.Spans) == 0 && !slices.ContainsFunc(t.Carts(), (*cart.Cart).OnRails) {
		l.Release(c)
		return
	}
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
		if other := l.take(c, s); other != nil {
			room := s.Start - c.head - route.Margin
			if theirs := other.at(s.Pos); theirs.Out() == s.Out() {
				// The train ahead may be most of the way out of the cell.
				room += max(other.rear-theirs.Start, 0)
			}
			o.Limit(route.Approach(room), locomotive.Following)
			return
		}
	}
}

// take claims s for c, or returns the train that prevents it. A train cannot be
// refused a cell that it stands in, and takes it from one that is only on its way.
func (l *Line) take(c *Claims, s railphysics.Span) (other *Claims) {
	var near *tile
	if n := len(c.spans); n > 0 {
		near = c.spans[n-1].tile
	}
	t := l.tileAt(s.Pos, near)
	holder := t.holder(s.Pos)
	switch other = *holder; {
	case other == nil:
		*holder = c
	case other == c:
		c.looped = true
	case s.Start > c.head:
		return other
	case other.at(s.Pos).Start > other.head:
		*holder, other.revision = c, 0
	}
	t.claims++
	c.spans = append(c.spans, claim{s, t})
	return nil
}

// at returns the first span that c has in the cell at pos, or nil.
func (c *Claims) at(pos cube.Pos) *railphysics.Span {
	for i := range c.spans {
		if c.spans[i].Pos == pos {
			return &c.spans[i].Span
		}
	}
	return nil
}

// free gives up c.spans[from:to].
func (l *Line) free(c *Claims, from, to int) {
	if from == to {
		return
	}
	for _, s := range c.spans[from:to] {
		if holder := s.tile.holder(s.Pos); *holder == c {
			*holder = nil
		}
		l.leave(s.tile)
	}
	c.spans = slices.Delete(c.spans, from, to)
	if !c.looped {
		return
	}
	// On a tight loop, a train needs again some of the cells that it has just left.
	for _, s := range c.spans {
		if holder := s.tile.holder(s.Pos); *holder == nil {
			*holder = c
		}
	}
}

// Release gives up everything that c holds.
func (l *Line) Release(c *Claims) {
	l.free(c, 0, len(c.spans))
	c.revision, c.looped = 0, false
}
