package railphysics

import "github.com/df-mc/dragonfly/server/block/cube"

// Redstone is worked out once a tick, so a fast cart could outrun the signal of a
// detector that it has set off. It waits at the edge of any rail that the signal may
// change, at full speed, and then makes up the time.
const (
	// directTicks and wiredTicks are how long a signal takes, without wire and with it.
	directTicks, wiredTicks = 1, 2
	// maxLate is the most ticks that a cart makes up, and catchUp the most in one tick.
	maxLate, catchUp = 4, 1
)

// taps lists where wire can take the signal of a detector: beside it, or around its bed.
var taps = [...]cube.Pos{{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {1, -1, 0}, {-1, -1, 0}, {0, -1, 1}, {0, -1, -1}, {0, -2, 0}}

// armed reports whether r is a detector that a cart would set off.
func (r Rail) armed() bool { return r.Kind == Detector && !r.On }

// switchable reports whether a signal could change what r does to a cart.
func (r Rail) switchable() bool { return r.Shape.Curved() || r.curbs() && !r.On }

// signal notes that the cart has set off the detector at pos.
func (m *Mover) signal(pos cube.Pos) {
	if m.d.Towed {
		return
	}
	b := m.b
	b.signalling = max(b.signalling, directTicks)
	for _, tap := range taps {
		if m.World.Cell(pos.Add(tap)).Is(Wire) {
			b.signalling = wiredTicks
		}
	}
}

// wait ends the cart's tick with a distance left to travel.
func (m *Mover) wait(left float64) {
	m.b.late = min(m.b.late+left/m.b.Speed, maxLate)
}

// makeUp takes from the time that the cart has lost, and returns how much of a tick
// that adds to this one. A cart that is being held back is in no hurry.
func (m *Mover) makeUp() float64 {
	b := m.b
	if m.d.Governed || b.Speed == 0 {
		b.late = 0
	}
	extra := min(b.late, catchUp)
	b.late -= extra
	return extra
}
