package locomotive

import (
	"slices"
	"time"

	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/go-gl/mathgl/mgl64"
)

// Status is what a train is doing.
type Status uint8

const (
	// Running trains are lit, and nothing holds them back.
	Running Status = iota
	// Following trains are keeping their distance from another.
	Following
	// Approaching trains are braking for a station.
	Approaching
	// AtStation trains are waiting at one.
	AtStation
	// Blocked trains are lit, but stand against a wall or a cart.
	Blocked
	// Parked trains stand on an unpowered powered rail.
	Parked
	// Stopped trains have fuel but are not lit.
	Stopped
	// OutOfFuel trains have none.
	OutOfFuel
	// Derailed trains have had their locomotive come to rest on the ground. They burn nothing.
	Derailed
	// Halted trains are lit, but have come to the edge of loaded land or are beyond it.
	Halted
)

// String returns s in words for players.
func (s Status) String() string {
	return [...]string{
		"running", "waiting for another train", "approaching a station", "at a station", "blocked",
		"parked", "stopped", "out of fuel", "derailed", "halted at the edge of loaded land",
	}[s]
}

// Summary describes a train, loaded or not.
type Summary struct {
	ID       int64
	Position mgl64.Vec3
	// Speed is in blocks a second.
	Speed    float64
	Trailers int
	Fuel     time.Duration
	Status   Status
}

// Summary describes t.
func (t *Train) Summary() Summary {
	s := Summary{ID: t.ID(), Position: t.loco.Position(), Trailers: len(t.carts) - 1, Fuel: t.fire.Fuel, Status: t.fire.status()}
	if t.derailed {
		s.Status = Derailed
	}
	if t.halted || slices.ContainsFunc(t.carts, (*cart.Cart).Frozen) {
		return s
	}
	if s.Speed = t.loco.Speed() * cart.TicksPerSecond; t.step.Bumped {
		// One that pushes carts keeps more speed than it can use.
		s.Speed = min(s.Speed, t.step.Distance*cart.TicksPerSecond)
	}
	switch {
	case t.derailed, !t.fire.Lit:
	case t.blocked:
		s.Status = Blocked
	default:
		s.Status = t.orders.Restraint
	}
	return s
}

// Summary describes the unloaded train whose locomotive is loco.
func (s State) Summary(loco cart.State) Summary {
	status := s.status()
	if aground(&loco.Body) {
		status = Derailed
	}
	return Summary{ID: loco.ID, Position: loco.Body.Pos, Trailers: len(s.Links), Fuel: s.Fuel, Status: status}
}

// status returns the Status of a train that cannot run where it is.
func (f Fire) status() Status {
	switch {
	case f.Lit:
		return Halted
	case f.Parked:
		return Parked
	case f.Fuel == 0:
		return OutOfFuel
	}
	return Stopped
}
