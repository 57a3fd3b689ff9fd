package locomotive

import (
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

// Orders are what the railway asks of a train for one tick. The zero Orders let it
// run freely.
type Orders struct {
	// Restraint is what holds the train to Ceiling, in blocks a tick: Running for
	// nothing, or Following, Approaching or AtStation.
	Restraint Status
	Ceiling   float64
}

// Limit holds the train to speed for the reason given, unless o is stricter already.
func (o *Orders) Limit(speed float64, why Status) {
	if o.Restraint == Running || speed < o.Ceiling {
		o.Restraint, o.Ceiling = why, speed
	}
}

// Ready reports whether t may run in this tick. A train runs or halts as a whole.
func (t *Train) Ready() bool {
	t.halted = false
	for _, c := range t.carts {
		if !c.Ready() && !c.Dead() {
			t.halted = true
		}
	}
	return !t.halted && !t.loco.Dead()
}

// Jumping reports whether t has a gap to finish crossing, and so cannot slow down.
func (t *Train) Jumping() bool { return t.rake.Jumping(t.loco) }

// Move moves the locomotive of t and then its trailers.
func (t *Train) Move(o Orders) {
	loco, f := t.loco, &t.fire
	if loco.Dead() {
		return
	}
	if at := loco.Position(); at != t.last && at.Sub(t.last).Len() > trailer.SnapRange {
		t.Abandon()
	}
	t.orders, t.moving = o, true
	defer func() { t.moving = false }()

	d := loco.Drive()
	d.Trail, d.Hauling, d.Parks = &t.rake.Trail, len(t.carts) > 1, t.rules.Toggle
	d.Penalty = t.rules.Penalty * float64(len(t.carts))
	if f.Lit {
		d.Drag, d.Thrust = 1, railphysics.Thrust
	}
	if f.Stopped {
		// A powered rail would keep even a cold furnace cart rolling.
		o.Limit(loco.Speed()*railphysics.FurnaceDrag, Stopped)
	}
	d.Governed, d.Ceiling = o.Restraint != Running, o.Ceiling
	if t.Jumping() {
		// Trailers fly at their locomotive's speed, and would fall short.
		d.Floor = loco.Speed()
	}

	res := loco.Step(d)
	t.halted, t.blocked = res.Halted, (res.Crashed || res.Bumped) && loco.Speed() == 0
	if t.last = loco.Position(); t.halted || loco.Dead() {
		return
	}
	if f.Lit {
		loco.Smoke()
		if o.Restraint != AtStation {
			t.burn()
		}
	}
	t.rake.Cascade(loco)
}
