package locomotive

import "github.com/dragonfly-trains/trains/plugin/railphysics"

// agroundBelow is the speed under which a locomotive on the ground has come to rest, in
// blocks a tick. It is above that at which trailers drop out, so that their riders are told.
const agroundBelow = 0.02

// aground reports whether b has come to rest off the rails. One that only touches the
// ground may be skimming the edge of a gap, or sliding on to the next rail.
func aground(b *railphysics.Body) bool {
	return !b.OnRails && b.Grounded && b.HorizontalSpeed() < agroundBelow
}

// checkDerailed notes whether t has derailed, which its riders are told, or is back on the rails.
func (t *Train) checkDerailed() {
	switch {
	case t.loco.OnRails():
		t.derailed = false
	case !t.derailed && aground(t.loco.Body()):
		t.derailed = true
		for _, c := range t.carts {
			if p, ok := c.FindRider(); ok {
				p.Message("§cThe train has derailed.")
			}
		}
	}
}
