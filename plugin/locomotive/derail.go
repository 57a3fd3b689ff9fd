package locomotive

import (
	"iter"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// agroundBelow is the speed under which a locomotive on the ground has come to rest, in
// blocks a tick. It is above that at which trailers drop out, so that their riders are told.
const agroundBelow = 0.02

// aground reports whether b has come to rest off the rails. One that only touches the
// ground may be skimming the edge of a gap, or sliding on to the next rail.
func aground(b *railphysics.Body) bool {
	return !b.OnRails && b.Grounded && b.HorizontalSpeed() < agroundBelow
}

// checkDerailed notes whether the train has derailed, or is back on the rails.
func (e *engine) checkDerailed() {
	switch {
	case e.loco.OnRails():
		e.derailed = false
	case !e.derailed && aground(e.loco.Body()):
		e.derailed, e.justDerailed = true, true
	}
}

func (e *engine) tellDerailed(tx *vehicle.Tx) {
	for p := range e.Riders(tx) {
		p.Message(lang.Derailed.For(p))
	}
}

// Riders yields the players in the train, from the front.
func (e *engine) Riders(tx *vehicle.Tx) iter.Seq[*player.Player] {
	return func(yield func(*player.Player) bool) {
		for _, c := range e.carts {
			if p, ok := c.FindRider(tx); ok && !yield(p) {
				return
			}
		}
	}
}
