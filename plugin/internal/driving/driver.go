// Package driving lets a rider work a train's throttle, brake and points.
package driving

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// throttle and brake are the speed gained and shed in a tick, in blocks a tick.
	throttle, brake = 0.015, 0.03
	// deadZone is the share of a stick's travel that does nothing, so that a thumb which means
	// forward does not pick a branch too.
	deadZone = 0.5
)

// Controls are those of one train.
type Controls struct {
	engine  *locomotive.Engine
	journey *routing.Journey
	// driver is nil once they have let go. The train is then still driven until it stands.
	driver *world.EntityHandle
	// speed is what the driver has asked for, in blocks a tick.
	speed float64
}

// NewControls returns the Controls of a train that nobody drives.
func NewControls(e *locomotive.Engine, j *routing.Journey) Controls {
	return Controls{engine: e, journey: j}
}

// HeldBy reports whether p is the driver.
func (c *Controls) HeldBy(p *player.Player) bool { return c.driver == p.H() }

// Take makes p the driver and lights the furnace, or returns why not.
func (c *Controls) Take(tx *vehicle.Tx, p *player.Player) error {
	loco := c.engine.Locomotive()
	if err := loco.Check(tx.Carts.Owners().Actor(p), owner.Drive); err != nil {
		return err
	}
	switch {
	case c.seatOf(p.H()) == nil:
		return lang.DriveFromSeat.Err()
	case c.driver != nil && !c.HeldBy(p):
		return lang.DriverAlready.Err()
	case !c.engine.Train().Start(tx.Tx):
		return lang.CabCannotStart(lang.Status(c.engine.Summary().Status)).Err()
	}
	c.driver, c.speed = p.H(), loco.Speed()
	c.journey.SetDriven(true)
	return nil
}

// Release takes the controls from the driver, if there is one.
func (c *Controls) Release() { c.driver = nil }

// seatOf returns the cart of the train that rider is in, or nil.
func (c *Controls) seatOf(rider *world.EntityHandle) *vehicle.Cart {
	for _, cart := range c.engine.Carts() {
		if rider != nil && cart.Rider() == rider {
			return cart
		}
	}
	return nil
}

// Limit holds a driven train to the speed asked for, and brakes it for the end of the line.
func (c *Controls) Limit(tx *vehicle.Tx, ahead *headway.Lookahead) {
	e := c.engine
	// With nobody at the controls, the brake is on.
	stick := mgl64.Vec2{0, -1}
	if seat := c.seatOf(c.driver); seat != nil {
		stick = seat.Seat().Stick()
	}
	switch speed := e.Locomotive().Speed(); {
	case stick.Y() > deadZone:
		// It does not wind up beyond what the train is doing.
		c.speed = min(c.speed, speed) + throttle
	case stick.Y() < -deadZone:
		c.speed = max(min(c.speed, speed)-brake, 0)
	}
	switch {
	case stick.X() > deadZone:
		c.journey.Choose(routing.Left)
	case stick.X() < -deadZone:
		c.journey.Choose(routing.Right)
	}

	head := e.Trail().Head
	e.Limit(c.speed, locomotive.Driven)
	if ahead.Stop == railphysics.End || ahead.Stop == railphysics.Wall {
		e.Limit(headway.Approach(ahead.Spans[len(ahead.Spans)-1].Centre()-head), locomotive.Driven)
	}
	if !tx.Rules.Railway.KeepDistance {
		c.brakeOnSight(tx, ahead)
	}
	if c.speed == 0 {
		// A train that stands leaves the track ahead to others.
		ahead.Until = head
	}
}

// Apply takes the controls from a driver who has left or may no longer drive. Once the train
// stands without one, it goes back to its timetable, or else is stopped.
func (c *Controls) Apply(tx *vehicle.Tx) {
	if !c.journey.Driven() {
		return
	}
	if !c.attended(tx) {
		c.Release()
	}
	if c.driver != nil || c.engine.Locomotive().Speed() > 0 {
		return
	}
	c.journey.SetDriven(false)
	if !c.journey.Routed() {
		c.engine.Train().Stop(tx.Tx)
	}
}

func (c *Controls) attended(tx *vehicle.Tx) bool {
	seat := c.seatOf(c.driver)
	if seat == nil || !tx.Rules.Railway.Cab || !tx.Rules.Railway.Driving {
		return false
	}
	p, ok := seat.FindRider(tx)
	return ok && seat.Permit(p, owner.Drive)
}

// Saved returns the fire as it is to be saved. A driver is not, and without them a plain
// train would run off as the world opened.
func (c *Controls) Saved(f locomotive.Fire) locomotive.Fire {
	if c.journey.Driven() && len(c.journey.Timetable()) == 0 {
		f.Lit, f.Stopped = false, true
	}
	return f
}
