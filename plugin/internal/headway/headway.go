// Package headway looks ahead of trains and keeps them apart.
//
// Each train claims the cells that it stands on and those that it needs to stop
// in, and brakes for the first that another has claimed. That one rule makes it
// follow a slower train, stop short of an oncoming one and take its turn at a merge.
package headway

import (
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/table"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Claims is the cells that one train holds. Its zero value holds none.
type Claims struct {
	// held is in the order that the train passes them.
	held   []claim
	window window[claim]
	// head and rear are the train's readings at its locomotive and its very end.
	head, rear float64
	revision   int
	id         int64
	index      table.Index
	// looped is set once the train has claimed a cell twice over.
	looped bool
}

// claim is a span that a train has asked for.
type claim struct {
	start  float64
	tile   *tile
	length float32
	// cell is its place in tile, and out the side that the train leaves it by.
	cell, out uint8
}

func (c *claim) holder() *table.Index { return &c.tile.holders[c.cell%uint8(len(c.tile.holders))] }

// Prefetch brings the ends of c into the processor's cache. The result means nothing.
func (c *Claims) Prefetch() int {
	if len(c.held) == 0 {
		return 0
	}
	return int(*c.held[0].holder() + *c.held[len(c.held)-1].holder())
}

// KeepDistance renews the claims of t along ahead, and has it yield if another train is in its way.
func (l *Line) KeepDistance(c *Claims, t *locomotive.Engine, ahead *Lookahead) {
	if len(ahead.Spans) == 0 && !slices.ContainsFunc(t.Carts(), (*vehicle.Cart).OnRails) {
		l.Release(c)
		return
	}
	if c.index == 0 {
		l.enrol(c)
		c.id = t.Locomotive().ID()
	}
	trail := t.Trail()
	c.head, c.rear = trail.Head, t.Tail()-railphysics.HalfWidth
	if c.revision != t.Revision() {
		l.keep(c, 0, 0)
		c.revision, c.looped = t.Revision(), false
		for i := range trail.Spans {
			if s := &trail.Spans[i]; s.End() > c.rear {
				l.take(c, s)
			}
		}
	}

	// A moving train keeps a little in hand. One that is to stand keeps only its nose.
	until := ahead.Until + Gap
	if ahead.Until == c.head {
		until = c.head + railphysics.HalfWidth
	}
	passed, needed := 0, len(c.held)
	for passed < needed && c.held[passed].start+float64(c.held[passed].length) <= c.rear {
		passed++
	}
	for needed > passed && (c.held[needed-1].start >= ahead.Kept || c.held[needed-1].start > until) {
		needed--
	}
	l.keep(c, passed, needed)

	next := len(ahead.Spans)
	for next > 0 && (len(c.held) == 0 || ahead.Spans[next-1].Start > c.held[len(c.held)-1].start) {
		next--
	}
	for ; next < len(ahead.Spans) && ahead.Spans[next].Start <= ahead.Until; next++ {
		if room, other := l.take(c, &ahead.Spans[next]); other != nil {
			t.Yield(other.id, Approach(room-Gap))
			return
		}
	}
}

// take claims s for c. If another train prevents that, it returns its claims and the track that is
// clear ahead of c. A train cannot be refused a cell that it stands in, and takes it
// from one that is only on its way.
func (l *Line) take(c *Claims, s *railphysics.Span) (room float64, blocker *Claims) {
	at, cell := locate(s.Pos())
	mine := claim{start: s.Start, length: float32(s.Length()), cell: cell, out: uint8(s.Out())}
	if n := len(c.held); n > 0 && c.held[n-1].tile.corner == at {
		mine.tile = c.held[n-1].tile
	} else {
		mine.tile = l.tileAt(at)
	}

	switch holder := mine.holder(); *holder {
	case 0:
		*holder = c.index
	case c.index:
		c.looped = true
	default:
		other := l.trains.At(*holder)
		theirs := other.held[slices.IndexFunc(other.held, func(h claim) bool { return h.holder() == holder })]
		room = s.Start - c.head
		if room > 0 {
			if theirs.out == mine.out {
				// The train ahead may be most of the way out of the cell.
				room += max(other.rear-theirs.start, 0)
			}
			return room, other
		}
		if theirs.start > other.head {
			*holder, other.revision = c.index, 0
		}
	}
	mine.tile.claims++
	c.held = c.window.push(c.held, mine)
	return 0, nil
}

// keep gives up all but c.held[from:to].
func (l *Line) keep(c *Claims, from, to int) {
	if to-from == len(c.held) {
		return
	}
	l.free(c, c.held[:from])
	l.free(c, c.held[to:])
	c.held = c.held[from:to]
	if !c.looped {
		return
	}
	// On a tight loop, a train needs again some of the cells that it has just left.
	for _, h := range c.held {
		if holder := h.holder(); *holder == 0 {
			*holder = c.index
		}
	}
}

func (l *Line) free(c *Claims, claims []claim) {
	for _, h := range claims {
		if holder := h.holder(); *holder == c.index {
			*holder = 0
		}
		l.leave(h.tile)
	}
}
