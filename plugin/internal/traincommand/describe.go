package traincommand

import (
	"fmt"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// describe returns the line that stands for a train of w.
func (r railway) describe(w *world.World, s locomotive.Summary) string {
	status := s.Status.String()
	if s.Status == locomotive.Halted {
		status += " (" + r.whyHalted() + ")"
	}
	return fmt.Sprintf("Train %d: %s %s, %s, %.1f blocks/s, fuel %v, %s",
		s.ID, r.name(w), coordinates(cube.PosFromVec3(s.Position)), count(s.Trailers+1, "cart"), s.Speed, s.Fuel.Round(time.Second), status)
}

// whyHalted says why a lit train does not have the land ahead of it loaded.
func (r railway) whyHalted() string {
	s := r.host.Settings()
	switch places := s.Railway.MaxUnattended; {
	case !s.Trains.Enabled || !s.Railway.Unattended || places == 0:
		return "unattended running is off"
	case r.host.Unattended() < places:
		return "the land ahead is still loading"
	case places == 1:
		return "the only unattended place is taken"
	default:
		return fmt.Sprintf("all %d unattended places are taken", places)
	}
}

// name returns the dimension of w, and also its name unless it is the first of that dimension.
func (r railway) name(w *world.World) string {
	if first, _ := r.first(w.Dimension()); first == w {
		return fmt.Sprint(w.Dimension())
	}
	return fmt.Sprintf("%v (%s)", w.Dimension(), w.Name())
}

// coordinates writes pos as a command takes it.
func coordinates(pos cube.Pos) string { return fmt.Sprintf("%d %d %d", pos.X(), pos.Y(), pos.Z()) }

// count returns n with a noun to match, as in "1 cart" and "2 carts".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
