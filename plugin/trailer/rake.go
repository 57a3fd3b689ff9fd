// Package trailer is about being a trailer: which carts may couple, how they
// follow their locomotive, and when they drop out.
//
// Hosts need only Reason. The rest is driven by package locomotive, for which the trailers
// of one train are a Rake.
package trailer

import (
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// scanReach is how far behind a cart the probe's own box reaches, in blocks.
const scanReach = railphysics.Spacing + railphysics.Width

// Link is where a trailer is on its locomotive's trail.
type Link struct {
	// At is the trailer's reading of the trail's odometer, if it is OnTrail. If not,
	// it is flying or has strayed, and moves by its own physics.
	At      float64
	OnTrail bool
}

// Trailer is a coupled cart.
type Trailer struct {
	Cart *vehicle.Cart
	Link
}

// Rake is the trailers of one locomotive, in order, and the trail that they follow.
type Rake struct {
	Trail    railphysics.Trail
	Trailers []Trailer
	// spared is the ID of a cart behind that is not to be coupled until it has parted.
	spared int64

	// rails holds, during a cascade, the rails of all but the first unread spans.
	rails  []railphysics.Rail
	unread int
	// sound is set if those rails are one unbroken track.
	sound bool
	// tight is set if the last cascade left every trailer on the trail and with its tag.
	tight bool
}

// Tail returns the reading of the odometer at the last cart of the train.
func (r *Rake) Tail() float64 {
	n := len(r.Trailers)
	if n > 0 && r.Trailers[n-1].OnTrail {
		return r.Trailers[n-1].At
	}
	return r.place(n - 1)
}

// InLine reports whether every trailer is on the trail.
func (r *Rake) InLine() bool {
	return !slices.ContainsFunc(r.Trailers, func(t Trailer) bool { return !t.OnTrail })
}

// Jumping reports whether a trailer has yet to cross a gap that loco is over or beyond.
func (r *Rake) Jumping(loco *vehicle.Cart) bool {
	n := len(r.Trailers)
	return n > 0 && (!loco.OnRails() || !r.sound && r.Trail.Landing(r.place(n-1)) != nil)
}

// place returns the reading at which trailer i belongs.
func (r *Rake) place(i int) float64 { return r.Trail.Head - railphysics.Spacing*float64(i+1) }

// Turn reverses the train where it stands, so that loco takes the place of the
// last cart. It reports false if any of the train is off its track.
func (r *Rake) Turn(loco *vehicle.Cart) bool {
	for _, t := range r.Trailers {
		if !t.OnTrail || !t.Cart.OnRails() {
			return false
		}
	}
	if !loco.OnRails() || !r.Trail.Unbroken(r.Tail()) {
		return false
	}
	r.Trail.Turn(r.Tail())
	probe := r.Trail.Probe()
	s := &r.Trail.Spans[probe.Index]
	loco.Place(s.Piece, r.Trail.Head-s.Start, 0)
	for _, t := range r.Trailers {
		probe.Seek(t.At)
		s = &r.Trail.Spans[probe.Index]
		t.Cart.Place(s.Piece, t.At-s.Start, 0)
	}
	loco.ShowJump()
	return true
}
