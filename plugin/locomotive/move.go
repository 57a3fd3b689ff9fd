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

	// safe is the speed that another train allows, if warned.
	safe   float64
	warned bool
}

// Limit holds the train to speed for the reason given, unless o is stricter already.
func (o *Orders) Limit(speed float64, why Status) {
	if o.Restraint == Running || speed < o.Ceiling {
		o.Restraint, o.Ceiling = why, speed
	}
}

// Yield holds the train to speed because of another, even in the middle of a jump.
func (o *Orders) Yield(speed float64) {
	o.safe, o.warned = speed, true
	o.Limit(speed, Following)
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
	if d.Floor = t.hold(); o.warned {
		d.Floor = min(d.Floor, o.safe)
	}

	res := loco.Step(d)
	t.step = res
	if res.Held {
		t.jump.overrun += res.Distance
	}
	t.halted, t.blocked = res.Halted, (res.Crashed || res.Bumped) && loco.Speed() == 0
	t.last = loco.Position()
	if t.halted || loco.Dead() {
		return
	}
	t.checkDerailed()
	if f.Lit && !t.derailed {
		loco.Smoke()
		if o.Restraint != AtStation {
			t.burn()
		}
	}
	t.rake.Cascade(loco)
}
