package trailer

import (
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Free reports whether c may be coupled: it is on a rail, in no train, and not a
// furnace cart.
func Free(c *cart.Cart) bool {
	return c.Locomotive() == nil && !c.HasTag(cart.TagTrain) && c.OnRails() && !c.Dead()
}

// Next returns the nearest cart behind the train of loco, if one is within reach
// on the same line of track. It need not be Free.
//
// A cart that touches the last one and a cart that touches the probe behind it
// both lie within one stretch of the trail, so a single walk finds either.
func (r *Rake) Next(land railphysics.World, loco *cart.Cart) (next Trailer, ok bool) {
	if n := len(r.Trailers); !loco.OnRails() || n > 0 && !r.Trailers[n-1].OnTrail {
		return next, false
	}
	y, anchor := loco.Yard(), r.Tail()
	r.Trail.Reach(land, anchor-scanReach)
	probe := r.Trail.Probe()
	if probe.Seek(anchor) == nil {
		return next, false
	}
	spans := r.Trail.Spans
	for i := probe.Index; i >= 0 && spans[i].End() > anchor-scanReach; i-- {
		s := &spans[i]
		if i < probe.Index {
			// Behind the train, the track as it lies now counts, not as it once did.
			if !land.Cell(s.Pos()).Lies(s.Shape) {
				r.Trail.Drop(i + 1)
				break
			}
			if !s.Meets(&spans[i+1]) {
				break
			}
		}
		for _, c := range y.On(s.Pos()) {
			at, along := reading(s, c)
			if along && c.Locomotive() != loco && at <= anchor && at > anchor-scanReach && (!ok || at > next.At) {
				next, ok = Trailer{c, Link{At: at, OnTrail: true}}, true
			}
		}
		if ok {
			break
		}
	}
	return next, ok
}

// reading returns where on s the cart c stands, and whether it is on that line
// rather than crossing it.
func reading(s *railphysics.Span, c *cart.Cart) (at float64, along bool) {
	b := c.Body()
	in, out := b.Piece.In(), b.Piece.Out()
	along = b.Piece.Pos() == s.Pos() && (in == s.In() || in == s.Out() || out == s.In() || out == s.Out())
	return s.Start + s.Project(b.Pos), along
}

// Couple adds t to the end of the train of loco.
func (r *Rake) Couple(loco *cart.Cart, t Trailer) {
	t.Cart.Join(loco)
	t.Cart.AddTag(cart.TagTrain)
	t.Cart.AddTag(cart.TagTrainMove)
	t.Cart.Unplaced = 0
	r.Trailers = append(r.Trailers, t)
}

// Cut frees trailer i and all behind it, and returns them.
func (r *Rake) Cut(i int) []Trailer {
	cut := r.Trailers[i:]
	// The cascade may be in the middle of the old slice, so it is not reused.
	r.Trailers = r.Trailers[:i:i]
	for _, t := range cut {
		t.Cart.Join(nil)
		untag(t.Cart)
	}
	return cut
}

func untag(c *cart.Cart) {
	c.RemoveTag(cart.TagTrain)
	c.RemoveTag(cart.TagTrainMove)
	c.Unplaced = 0
}
