package headway

import (
	"math"

	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// braking is the speed that a train sheds each tick when it slows, in blocks a tick.
	braking = 0.08
	// Gap is how far a Lookahead reaches beyond the point where its train could stop, in
	// blocks. It is also the gap in a queue, wide enough to tell two trains from one.
	Gap = 2.0
	// rereadEvery is the blocks that a fast train runs between looks at the far part of its
	// Lookahead. It looks at the track of its next two ticks in every one.
	rereadEvery = 8
)

// Approach returns the highest speed from which a train stops within dist.
func Approach(dist float64) float64 {
	if dist <= 0 {
		return 0
	}
	return min(dist, math.Sqrt(2*braking*dist+braking*braking/4)-braking/2)
}

// Slowed returns the speed of t after a tick of braking as hard as it ever does with warning.
func Slowed(t *locomotive.Engine) float64 {
	return max(t.Locomotive().Speed()-braking-railphysics.Thrust/2, 0)
}

// Reach returns the reading up to which t needs the track, so as to be able to stop.
func Reach(t *locomotive.Engine) float64 {
	head, speed := t.Trail().Head, t.Locomotive().Speed()
	if speed == 0 && !t.Fire().Lit {
		return head
	}
	speed += railphysics.Thrust
	return head + (speed*speed/(2*braking) + speed/2 + Gap)
}

// Lookahead is the track from a locomotive onwards, measured by its trail's odometer.
type Lookahead struct {
	// Spans starts with the one that the locomotive is on. It is empty while the
	// locomotive is off the rails.
	Spans []railphysics.Span
	// Until is the reading up to which the train needs the track.
	Until float64
	// Kept is the reading before which Spans is as it was before the last Update.
	Kept float64
	// Stop is why Spans ends short of Until, if it does.
	Stop railphysics.Stop
	// Reread is how many of Spans the last Update compared with the track.
	Reread int

	// rereadAt is the reading at which all of Spans was last compared with the track.
	rereadAt float64
	window   window[railphysics.Span]
}

// Update brings a up to date with t and with the track.
func (a *Lookahead) Update(land vehicle.Land, t *locomotive.Engine) {
	loco, trail := t.Locomotive(), t.Trail()
	a.Kept, a.Until, a.Stop = math.Inf(1), trail.Head, railphysics.Clear
	if !loco.OnRails() || len(trail.Spans) == 0 {
		a.Spans, a.Kept, a.Reread = a.Spans[:0], trail.Head, 0
		return
	}
	a.Until = Reach(t)

	here, passed := trail.Spans[len(trail.Spans)-1], 0
	for passed < len(a.Spans) && a.Spans[passed].Start < here.Start {
		passed++
	}
	if passed < len(a.Spans) && a.Spans[passed] == here {
		a.Spans = a.Spans[passed:]
	} else {
		a.Spans, a.Kept = a.window.push(nil, here), here.Start
	}
	a.reread(land, trail.Head, loco.Speed())
	for last := a.Spans[len(a.Spans)-1]; last.End() <= a.Until; {
		next, _, stop := railphysics.Follow(land, last.Piece)
		if stop != railphysics.Clear {
			a.Stop = stop
			return
		}
		last = railphysics.Span{Piece: next, Start: last.End()}
		a.Spans = a.window.push(a.Spans, last)
	}
}

// reread cuts Spans short of any that the train no longer needs, or whose rail has changed.
func (a *Lookahead) reread(land vehicle.Land, head, speed float64) {
	n := len(a.Spans)
	for n > 1 && a.Spans[n-1].Start > a.Until+Gap {
		n--
	}
	a.Reread = n
	if near := int(2*speed+Gap) + 2; near < n-rereadEvery && head-a.rereadAt < rereadEvery && head > a.rereadAt {
		a.Reread = near
	} else {
		a.rereadAt = head
	}
	for i, rail := range land.Rails(a.Spans[:a.Reread]) {
		if i > 0 && !rail.Lies(a.Spans[i].Shape) {
			n, a.Reread = i, i
			break
		}
	}
	if n < len(a.Spans) {
		a.Spans, a.Kept = a.Spans[:n], min(a.Kept, a.Spans[n].Start)
	}
}
