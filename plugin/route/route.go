// Package route looks along the track ahead of a train, as far as it needs to stop.
// Stations and the keeping of distance both read the same Route.
package route

import (
	"math"
	"slices"

	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// braking is the speed that a train sheds each tick when it slows, in blocks a tick.
	braking = 0.08
	// Margin is how far a Route reaches beyond the point where its train could stop. It
	// is also the gap in a queue, wide enough to tell two trains from one.
	Margin = 2.0
)

// Approach returns the highest speed from which a train stops within dist.
func Approach(dist float64) float64 {
	if dist <= 0 {
		return 0
	}
	return min(dist, math.Sqrt(2*braking*dist+braking*braking/4)-braking/2)
}

// Route is the track from a locomotive onwards, measured by its trail's odometer.
type Route struct {
	// Spans starts with the one that the locomotive is on. It is empty while the
	// locomotive is off the rails.
	Spans []railphysics.Span
	// Until is the reading up to which the train needs the track.
	Until float64
	// Kept is the reading before which Spans is as it was before the last Update.
	Kept float64

	rails []railphysics.Rail
}

// Update brings r up to date with t and with the track.
func (r *Route) Update(t *locomotive.Train) {
	loco, trail := t.Locomotive(), t.Trail()
	r.Kept, r.Until = math.Inf(1), trail.Head
	if !loco.OnRails() || len(trail.Spans) == 0 {
		r.Spans, r.Kept = r.Spans[:0], trail.Head
		return
	}
	if speed := loco.Speed(); speed > 0 || t.Fire().Lit {
		speed += railphysics.Thrust
		r.Until += speed*speed/(2*braking) + speed/2 + Margin
	}

	here, passed := trail.Spans[len(trail.Spans)-1], 0
	for passed < len(r.Spans) && r.Spans[passed].Start < here.Start {
		passed++
	}
	if passed < len(r.Spans) && r.Spans[passed] == here {
		r.Spans = slices.Delete(r.Spans, 0, passed)
	} else {
		r.Spans, r.Kept = append(r.Spans[:0], here), here.Start
	}

	land := loco.Yard().Land()
	r.rails = land.Rails(r.rails[:0], r.Spans)
	for i := 1; i < len(r.Spans); i++ {
		s := &r.Spans[i]
		if s.Start > r.Until+Margin || !r.rails[i].Lies(s.Shape) {
			r.Spans, r.Kept = r.Spans[:i], min(r.Kept, s.Start)
		}
	}
	for last := r.Spans[len(r.Spans)-1]; last.End() <= r.Until; {
		next, _, stop := railphysics.Follow(land, last.Piece)
		if stop != railphysics.Clear {
			return
		}
		last = railphysics.Span{Piece: next, Start: last.End()}
		r.Spans = append(r.Spans, last)
	}
}
