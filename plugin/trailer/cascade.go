package trailer

import (
	"math"

	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// slack is a difference of readings that is put down to rounding.
const slack = 1e-6

// outcome is how an attempt to snap a trailer to a place ended.
type outcome uint8

const (
	snapped outcome = iota
	// obstructed means that a cart of another train, or of none, is in the way.
	obstructed
	// trackless means that there is no unbroken track to the place.
	trackless
)

// Cascade brings each trailer to its place behind loco, which has just moved.
func (r *Rake) Cascade(tx *vehicle.Tx, loco *vehicle.Cart) {
	land, speed := tx.KnownLand(), loco.Speed()
	if n := len(r.Trailers); n > 0 {
		r.Trail.Reach(land, r.place(n-1)-railphysics.SnapRange-speed)
		r.read(land, r.place(n-1)-speed)
	}
	var stopped, bunched bool
	r.tight = true
	probe, ahead := r.Trail.Probe(), loco
	for i := range r.Trailers {
		t := &r.Trailers[i]
		c, place := t.Cart, r.place(i)
		if !c.HasTag(vehicle.TagTrainMove) {
			c.AddTag(vehicle.TagTrainMove)
		}
		if !t.OnTrail || !c.OnRails() {
			t.OnTrail = r.find(t, place)
		}

		// One that has to wait holds up those behind it.
		target := place
		if i > 0 && r.Trailers[i-1].OnTrail {
			target = min(place, r.Trailers[i-1].At-railphysics.Width)
		} else if i > 0 && t.OnTrail {
			target = min(place, t.At+t.room(ahead))
		}
		span := probe.Seek(target)
		switch {
		case stopped || straggles(t, place, span):
			stopped = true
			t.coast(tx, speed, ahead, false)
		case !t.OnTrail:
			t.tow(tx, speed, ahead)
		case t.At > target+slack:
			bunched = true
			r.wait(tx, t, speed, ahead)
		default:
			// In a tight train nothing else can be in the way, so only a trailer that has
			// ground to make up looks.
			switch r.snap(land, t, span, probe.Index, target, speed, target-t.At > speed+slack) {
			case obstructed:
				r.wait(tx, t, speed, ahead)
			case trackless:
				t.tow(tx, speed, ahead)
			}
		}
		ahead, r.tight = c, r.tight && t.OnTrail && c.HasTag(vehicle.TagTrain)
	}
	if bunched {
		r.spread(land, speed)
	}
	r.Trail.Trim(r.Trail.Head - railphysics.Spacing*float64(len(r.Trailers)) - railphysics.SnapRange - scanReach)
}

// read looks at the rails of the trail from the reading from onwards, all in one go.
func (r *Rake) read(land vehicle.Land, from float64) {
	probe := r.Trail.Probe()
	probe.Seek(from)
	r.rails, r.unread = land.Rails(r.Trail.Spans[probe.Index:]), probe.Index

	spans := r.Trail.Spans
	r.sound = len(spans) > 0
	for i := r.unread; r.sound && i < len(spans); i++ {
		r.sound = r.passable(land, i) && (i == r.unread || spans[i-1].Meets(&spans[i]))
	}
}

// rail returns the rail that lies, in this tick, in the cell of the span at index i.
func (r *Rake) rail(land vehicle.Land, i int) railphysics.Rail {
	if j := i - r.unread; j >= 0 && j < len(r.rails) {
		return r.rails[j]
	}
	return land.Cell(r.Trail.Spans[i].Pos()).Rail
}

// passable reports whether a trailer may be moved through the span at index i.
func (r *Rake) passable(land vehicle.Land, i int) bool {
	s := &r.Trail.Spans[i]
	return r.rail(land, i).Carries(s.Piece) && (!s.Shape.Sloped() || !railphysics.Roofed(land, s.Pos(), s.Shape))
}

// reach returns how far from its place t may be before it has moved in this tick.
func (t *Trailer) reach() float64 { return railphysics.SnapRange + t.Cart.Speed() }

// straggles reports whether t has fallen too far behind its place to be put there.
// span is where the probe is, or nil if that is over a gap.
func straggles(t *Trailer, place float64, span *railphysics.Span) bool {
	if t.OnTrail {
		return place-t.At > t.reach()
	}
	return span != nil && t.Cart.OnRails() && span.At(place-span.Start).Sub(t.Cart.Position()).Len() > t.reach()
}

// find looks for t on the trail, within reach of its place.
func (r *Rake) find(t *Trailer, place float64) (found bool) {
	if !t.Cart.OnRails() {
		return false
	}
	best := t.reach()
	for i := range r.Trail.Spans {
		if at, along := reading(&r.Trail.Spans[i], t.Cart); along && math.Abs(at-place) <= best {
			t.At, best, found = at, math.Abs(at-place), true
		}
	}
	return found
}

// snap moves t along the trail to the reading target, which lies in span, the one
// at index to. Every cell on the way acts on it.
func (r *Rake) snap(land vehicle.Land, t *Trailer, span *railphysics.Span, to int, target, speed float64, look bool) outcome {
	if span == nil {
		return trackless
	}
	c, spans := t.Cart, r.Trail.Spans
	first, last := to, to
	for first > 0 && spans[first].Start > t.At {
		first--
	}
	for last < len(spans)-1 && spans[last].End() < t.At {
		last++
	}
	// Nearly always, all of the track under the train has been found sound at once.
	if known := r.sound && t.At >= spans[r.unread].Start && first >= r.unread; !known && !r.open(land, t, first, last, to, target) {
		return trackless
	}
	if look && !r.clear(t, first, last, target) {
		return obstructed
	}
	t.At, c.Unplaced = target, 0
	c.Place(span.Piece, target-span.Start, speed)
	// It has been in the cell that it starts from already, unless it stays there.
	for i := min(first+1, to); i <= max(last-1, to); i++ {
		if rail := r.rail(land, i); !c.Visit(spans[i].Pos(), rail) {
			break
		}
	}
	return snapped
}

// open reports whether there is track from t to the reading target. They lie in the
// spans from first to last, and target in the one at index to.
func (r *Rake) open(land vehicle.Land, t *Trailer, first, last, to int, target float64) bool {
	spans := r.Trail.Spans
	if t.At < spans[first].Start-slack {
		return false
	}
	for i := first; i < last; i++ {
		if !spans[i].Meets(&spans[i+1]) || !r.passable(land, i+1) {
			return false
		}
	}
	// What has taken the place of the next rail may be a wall, which only the
	// trailer's own physics can tell.
	span := &spans[to]
	nosing := target > max(t.At+slack, span.Start+span.Buffer()) && to+1 < len(spans)
	return r.rail(land, to).Carries(span.Piece) && (!nosing || r.passable(land, to+1))
}

// clear reports whether no other cart stands between t and the reading target, which
// lie in the spans from first to last.
func (r *Rake) clear(t *Trailer, first, last int, target float64) bool {
	for i := first; i <= last; i++ {
		s := &r.Trail.Spans[i]
		from, until := s.At(mgl64.Clamp(t.At-s.Start, 0, s.Length())), s.At(mgl64.Clamp(target-s.Start, 0, s.Length()))
		if free, _ := t.Cart.Sweep(from, until.Sub(from)); free < 1 {
			return false
		}
	}
	return true
}

// wait keeps t where it is until the probe reaches it.
func (r *Rake) wait(tx *vehicle.Tx, t *Trailer, speed float64, ahead *vehicle.Cart) {
	probe := r.Trail.Probe()
	span := probe.Seek(t.At)
	if r.snap(tx.KnownLand(), t, span, probe.Index, t.At, 0, false) != snapped {
		t.tow(tx, speed, ahead)
	}
}

// spread moves back the trailers that stand ahead of their places, as they do when
// they have just coupled. It starts from the tail, so that none passes another.
func (r *Rake) spread(land vehicle.Land, speed float64) {
	floor := math.Inf(-1)
	for i := len(r.Trailers) - 1; i >= 0; i-- {
		t, place := &r.Trailers[i], r.place(i)
		if !t.OnTrail {
			continue
		}
		if excess := t.At - place; excess > slack && excess <= railphysics.SnapRange && place >= floor {
			probe := r.Trail.Probe()
			span := probe.Seek(place)
			r.snap(land, t, span, probe.Index, place, speed, true)
		}
		floor = t.At + railphysics.Width
	}
}
