package trailer

import (
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Free reports whether c may be coupled: it is on a rail, in no train, and not a
// furnace cart.
func Free(c *vehicle.Cart) bool {
	return c.Locomotive() == nil && !c.HasTag(vehicle.TagTrain) && c.OnRails() && !c.Dead()
}

// Spare keeps c from being coupled until it and the train have parted.
func (r *Rake) Spare(c *vehicle.Cart) { r.spared = c.ID() }

// Next returns the cart that may be coupled next to the train of loco, if there is one.
func (r *Rake) Next(tx *vehicle.Tx, land railphysics.World, loco *vehicle.Cart) (Trailer, bool) {
	next, ok := r.behind(tx.Carts, land, loco)
	if ok && next.Cart.ID() == r.spared {
		return next, false
	}
	r.spared = 0
	return next, ok && Free(next.Cart)
}

// behind returns the nearest cart behind the train of loco, if one is within reach
// on the same line of track.
//
// A cart that touches the last one and a cart that touches the probe behind it
// both lie within one stretch of the trail, so a single walk finds either.
func (r *Rake) behind(carts *vehicle.Registry, land railphysics.World, loco *vehicle.Cart) (next Trailer, ok bool) {
	if n := len(r.Trailers); !loco.OnRails() || n > 0 && !r.Trailers[n-1].OnTrail {
		return next, false
	}
	anchor := r.Tail()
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
		for _, c := range carts.On(s.Pos()) {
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
func reading(s *railphysics.Span, c *vehicle.Cart) (at float64, along bool) {
	b := c.Body()
	in, out := b.Piece.In(), b.Piece.Out()
	along = b.Piece.Pos() == s.Pos() && (in == s.In() || in == s.Out() || out == s.In() || out == s.Out())
	return s.Start + s.Project(b.Pos), along
}

// Couple adds t to the end of the train of loco.
func (r *Rake) Couple(loco *vehicle.Cart, t Trailer) {
	t.Cart.SetLocomotive(loco)
	t.Cart.AddTag(vehicle.TagTrain)
	t.Cart.AddTag(vehicle.TagTrainMove)
	t.Cart.Unplaced = 0
	r.Trailers = append(r.Trailers, t)
}

// Cut frees trailer i and all behind it, and returns them.
func (r *Rake) Cut(i int) []Trailer {
	cut := r.Trailers[i:]
	// A handler that is told of one of them may couple another.
	r.Trailers = slices.Clip(r.Trailers[:i])
	for _, t := range cut {
		t.Cart.SetLocomotive(nil)
		untag(t.Cart)
	}
	return cut
}

func untag(c *vehicle.Cart) {
	c.RemoveTag(vehicle.TagTrain)
	c.RemoveTag(vehicle.TagTrainMove)
	c.Unplaced = 0
}
