package locomotive

import (
	"time"

	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

// Status is what a train is doing.
type Status uint8

const (
	// Running trains are lit, and nothing holds them back.
	Running Status = iota
	// Following trains are keeping their distance from another, or waiting for their turn.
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
	// Halted trains are lit, but wait for land to load.
	Halted
	// Stuck trains cannot get on until the railway is changed. They burn nothing.
	Stuck
	// AtPortal trains are drawing up to a portal to go through whole, or waiting beyond it for their riders.
	AtPortal
	// Driven trains go as fast as a rider says.
	Driven
)

// String returns s in English words.
func (s Status) String() string { return lang.Status(s).String() }

// Summary describes a train, loaded or not.
type Summary struct {
	ID int64
	// Name may be empty. Owner is uuid.Nil for a train that has none, and then OwnerName is empty.
	Name, OwnerName string
	Owner           uuid.UUID
	Locked          bool

	Position mgl64.Vec3
	// Speed is in blocks a second.
	Speed    float64
	Trailers int
	Fuel     time.Duration
	Status   Status

	// Station is where it stands, if at one. Destination is the next stop of a routed train.
	Station, Destination string
	// Waited is how long it has stood for another train or been Stuck, and WaitingFor is the
	// ID of the train in its way, or 0.
	Waited     time.Duration
	WaitingFor int64
	// Problem is why it is Stuck, or soon will be.
	Problem Problem
	// Holdup is what it waits for at a stop where it trades.
	Holdup Holdup
}

// Summary describes the train.
func (e *engine) Summary() Summary {
	s := Summary{ID: e.loco.ID(), Position: e.loco.Position(), Trailers: len(e.carts) - 1, Fuel: e.fire.Fuel}
	deed, owners := e.loco.Deed(), e.loco.Registry().Owners()
	s.Name, s.Owner, s.OwnerName, s.Locked = e.loco.TrainName(), deed.Owner, owners.Name(deed.Owner), deed.Locked && owners.Enforced()
	halted := e.halted || !e.loco.Registry().Current().Rules.Railway.Unattended && !e.InView()
	if !halted {
		s.Speed = e.loco.Speed() * vehicle.TicksPerSecond
	}
	if e.step.Bumped {
		// One that pushes carts keeps more speed than it can use.
		s.Speed = min(s.Speed, e.step.Distance*vehicle.TicksPerSecond)
	}
	switch f := e.fire; {
	case e.derailed:
		s.Status = Derailed
	case f.Lit && halted:
		s.Status = Halted
	case f.Lit && e.blocked:
		s.Status = Blocked
	case f.Lit:
		s.Status, s.WaitingFor, s.Waited = e.limit.reason, e.limit.waitsFor, time.Duration(e.waited)*tick
	case f.Parked:
		s.Status = Parked
	case f.Fuel == 0:
		s.Status = OutOfFuel
	default:
		s.Status = Stopped
	}
	if e.describe != nil {
		return e.describe(s)
	}
	return s
}
