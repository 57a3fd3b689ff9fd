package locomotive

import (
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// speedLimit is what the railway asks of a train for one tick. Its zero value lets the
// train run freely.
type speedLimit struct {
	// reason is what holds the train to speed, in blocks a tick: Running for nothing.
	reason Status
	speed  float64
	// safe is the speed that another train allows, if yielding.
	safe     float64
	yielding bool
}

func (l *speedLimit) lower(speed float64, reason Status) {
	if l.reason == Running || speed < l.speed {
		l.reason, l.speed = reason, speed
	}
}

// Limit holds the train to speed in this tick for the reason given, unless something is
// stricter already.
func (e *engine) Limit(speed float64, reason Status) { e.limit.lower(speed, reason) }

// Yield holds the train to speed because of another, even in the middle of a jump.
func (e *engine) Yield(speed float64) {
	e.limit.safe, e.limit.yielding = speed, true
	e.limit.lower(speed, Following)
}

// Prepare starts the tick of the train, and reports whether it may run in it. A train
// runs or halts as a whole.
func (e *engine) Prepare(tx *vehicle.Tx) bool {
	if !e.movable() {
		e.halted = true
		return false
	}
	e.limit = speedLimit{}
	e.followPoweredRail(tx)
	return true
}

func (e *engine) movable() bool {
	return !slices.ContainsFunc(e.carts, func(c *vehicle.Cart) bool { return !c.Movable() })
}

// Move moves the locomotive and then its trailers.
func (e *engine) Move(tx *vehicle.Tx) {
	loco := e.loco
	e.step = loco.Step(tx, e.drive(tx.Rules))
	if e.step.Held {
		e.jump.overrun += e.step.Distance
	}
	e.halted, e.blocked = e.step.Halted, (e.step.Crashed || e.step.Bumped) && loco.Speed() == 0
	if e.halted {
		return
	}
	e.checkDerailed()
	if e.fire.Lit && !e.derailed {
		loco.Smoke()
		if e.limit.reason != AtStation {
			e.burn()
		}
	}
	e.rake.Cascade(tx, loco)
}

// drive returns what acts on the locomotive in this tick.
func (e *engine) drive(rules *vehicle.Rules) *railphysics.Drive {
	d, limit := e.loco.Drive(), e.limit
	d.Trail, d.Hauling, d.Parks = &e.rake.Trail, len(e.carts) > 1, rules.Trains.PoweredRailToggle
	d.Penalty = rules.Trains.SpeedPenalty * float64(len(e.carts))
	if e.fire.Lit {
		d.Drag, d.Thrust = 1, railphysics.Thrust
	}
	if e.fire.Stopped {
		// A powered rail would keep even a cold furnace cart rolling.
		limit.lower(e.loco.Speed()*railphysics.FurnaceDrag, Stopped)
	}
	d.Governed, d.Ceiling = limit.reason != Running, limit.speed
	d.Floor = e.updateJump()
	if limit.yielding {
		d.Floor = min(d.Floor, limit.safe)
	}
	return d
}
