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
	// waitsFor is the ID of the train that is the reason, if any.
	waitsFor int64
}

func (l *speedLimit) lower(speed float64, reason Status) {
	if l.reason == Running || speed < l.speed {
		l.reason, l.speed, l.waitsFor = reason, speed, 0
	}
}

// Limit holds the train to speed in this tick for the reason given, unless something is
// stricter already.
func (e *engine) Limit(speed float64, reason Status) { e.limit.lower(speed, reason) }

// WaitFor is like Limit, for the sake of the train with the ID given, which may be 0.
func (e *engine) WaitFor(id int64, speed float64, reason Status) {
	if e.limit.reason == Running || speed < e.limit.speed {
		e.limit.reason, e.limit.speed, e.limit.waitsFor = reason, speed, id
	}
}

// Yield holds the train to speed because of the one with the ID given, even in the middle of a jump.
func (e *engine) Yield(id int64, speed float64) {
	e.limit.safe, e.limit.yielding = speed, true
	e.WaitFor(id, speed, Following)
}

// heldUp reports whether the train stands for another, or for want of a way.
func (l *speedLimit) heldUp() bool {
	return l.speed == 0 && (l.reason == Following || l.reason == Stuck || l.reason == AtPortal)
}

// Prepare starts the tick of the train.
func (e *engine) Prepare(tx *vehicle.Tx) {
	e.limit, e.halted = speedLimit{}, false
	e.followPoweredRail(tx)
}

// Halt is called in place of Move for a train that has to wait for land. It keeps its speed.
func (e *engine) Halt() { e.halted = e.Active() }

// MetEdge reports whether the last Move ended at the edge of the land that it was given.
func (e *engine) MetEdge() bool { return e.step.Halted }

// Bumped reports whether the locomotive ran into a body in the last Move.
func (e *engine) Bumped() bool { return e.step.Bumped }

// InView reports whether all of the train is in land that has a viewer, and free to move.
func (e *engine) InView() bool {
	return !slices.ContainsFunc(e.carts, func(c *vehicle.Cart) bool { return !c.Movable() })
}

// NeedsLand reports whether the train cannot run on remembered track as it is.
func (e *engine) NeedsLand() bool {
	// Nothing looks behind a locomotive that rolls backwards.
	return e.loco.Body().Reversed || !e.rake.InLine() || e.rake.Jumping(e.loco) || slices.ContainsFunc(e.carts, (*vehicle.Cart).NeedsLand)
}

// Active reports whether the train would do anything by itself in its next tick.
func (e *engine) Active() bool {
	b := e.loco.Body()
	return !e.loco.Dead() && (b.HorizontalSpeed() > 0 || !b.OnRails && !b.Grounded || e.fire.Lit && b.OnRails)
}

// Move moves the locomotive and then its trailers.
func (e *engine) Move(tx *vehicle.Tx, land vehicle.Land) {
	loco := e.loco
	e.step = loco.Step(tx, land, e.drive(tx.Rules))
	if e.step.Held {
		e.jump.overrun += e.step.Distance
	}
	e.halted, e.blocked = e.step.Halted, (e.step.Crashed || e.step.Bumped) && loco.Speed() == 0
	if e.halted {
		return
	}
	e.checkDerailed()
	e.waited++
	if !e.limit.heldUp() {
		e.waited = 0
	}
	if e.fire.Lit && !e.derailed {
		loco.Smoke()
		if e.limit.reason != AtStation && !e.limit.heldUp() {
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
