package trailer

import "github.com/dragonfly-trains/trains/plugin/internal/vehicle"

const (
	// orphanTicks is how long a cart keeps its tags with no locomotive placing it.
	orphanTicks = 60
	// stalledBelow is the speed under which a trailer on the ground has stopped.
	stalledBelow = 0.01
)

// Reason is why a trailer left its train.
type Reason uint8

const (
	// Removed means that the trailer was broken or left the world.
	Removed Reason = iota
	// Untagged means that it lost its train tag.
	Untagged
	// Stalled means that it came to a stop off the rails.
	Stalled
	// Orphaned means that it was out of its locomotive's reach for too long.
	Orphaned
	// Released means that a player, a host or a setting uncoupled it.
	Released
	// Abandoned means that its locomotive was broken or left without it.
	Abandoned
)

// String returns r as one word.
func (r Reason) String() string {
	return [...]string{"removed", "untagged", "stalled", "orphaned", "released", "abandoned"}[r]
}

// Dropout returns the first trailer that can no longer be one, if any.
func (r *Rake) Dropout() (i int, why Reason, ok bool) {
	if r.tight {
		return 0, 0, false
	}
	for i := range r.Trailers {
		t := &r.Trailers[i]
		switch c := t.Cart; {
		case !c.HasTag(vehicle.TagTrain):
			return i, Untagged, true
		case t.OnTrail:
		case !c.OnRails() && c.Body().Grounded && c.Speed() < stalledBelow:
			return i, Stalled, true
		case c.Unplaced > orphanTicks:
			return i, Orphaned, true
		}
	}
	return 0, 0, false
}

// Expire counts a tick against c, a cart in no train, and clears any train tags
// that it has carried for too long.
func Expire(c *vehicle.Cart) {
	if c.HasTag(vehicle.TagTrain) || c.HasTag(vehicle.TagTrainMove) {
		c.Unplaced++
		if c.Unplaced > orphanTicks {
			untag(c)
		}
	}
}
