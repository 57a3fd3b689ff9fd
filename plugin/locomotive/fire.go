package locomotive

import (
	"time"

	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	tick = time.Second / vehicle.TicksPerSecond
	// MaxFuel is the most that a furnace cart holds: 32,000 ticks.
	MaxFuel = 32000 * tick
)

// Fire is the state of a furnace.
type Fire struct {
	// Fuel is how long it can still burn.
	Fuel time.Duration
	Lit  bool
	// Parked is set while it stands on an unpowered powered rail, and Stopped from
	// when someone stops the train until someone starts it. Either keeps it out.
	Parked, Stopped bool
}

// relight is updateLit for a change from outside the tick.
func (e *engine) relight(tx *vehicle.Tx) {
	e.updateLit()
	if !e.loco.Dead() {
		e.loco.Train().Wake(tx)
	}
}

// updateLit lights the furnace, or puts it out if anything keeps it out.
func (e *engine) updateLit() {
	f := &e.fire
	if lit := f.Fuel > 0 && !f.Parked && !f.Stopped; lit != f.Lit {
		f.Lit = lit
		e.loco.ShowLit(lit)
	}
}

// followPoweredRail has the furnace follow the powered rail that it is on, or has passed.
func (e *engine) followPoweredRail(tx *vehicle.Tx) {
	toggles := tx.Rules.Trains.PoweredRailToggle
	var rail railphysics.Rail
	if b := e.loco.Body(); b.OnRails && toggles {
		rail = tx.KnownLand().Cell(b.Piece.Pos()).Rail
	}
	e.fire.Parked = rail.Brakes()
	e.justParked = e.justParked || e.fire.Lit && e.fire.Parked
	if e.fire.Parked || rail.Boosts() || e.step.Boosted && toggles {
		e.updateLit()
	}
}

// burn uses one tick of fuel.
func (e *engine) burn() {
	e.fire.Fuel -= tick
	if e.fire.Fuel <= 0 {
		e.updateLit()
	}
}
