package vehicle

import (
	"math"

	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// maxCarry is the furthest that a rider is moved at once, in blocks, and more than the
// longest train's length. Dragonfly reads every block that a player's move spans.
const maxCarry = 64

// rideable is the behaviour of a plain minecart.
type rideable struct {
	inert
	// seat is nil while the cart is empty.
	seat *seat
}

// seat is a player riding a cart.
type seat struct {
	*wire.Seat
	rider     *world.EntityHandle
	connected bool
	// exit is where the rider would get off. It is kept up to date because a player
	// who quits is saved outside any transaction.
	exit mgl64.Vec3
}

// seat returns the seat of c if it has a rider, and otherwise nil.
func (c *Cart) seat() *seat {
	if b, ok := c.behaviour.(*rideable); ok {
		return b.seat
	}
	return nil
}

func (b *rideable) prompt(_ *Tx, c *Cart, p *player.Player) wire.Prompt {
	if b.seat == nil && c.canCarry(p) && !p.Sneaking() {
		return wire.Ride
	}
	return wire.NoPrompt
}

func (*rideable) click(tx *Tx, c *Cart, p *player.Player) {
	if !p.Sneaking() {
		c.Board(tx, p)
	}
}

func (b *rideable) drive(d *railphysics.Drive) {
	if b.seat != nil {
		d.Drag, d.Input = railphysics.RiddenDrag, b.seat.Push()
	}
}

func (b *rideable) cross(tx *Tx, x *crossing) {
	if !x.activated() {
		return
	}
	if b.seat != nil {
		x.cart.putDown(tx, tx.exitFrom(&x.body))
	}
	if x.cart.shake == 0 {
		x.cart.wobble()
	}
}

func (*rideable) land(tx *Tx, c *Cart, height float64) {
	if p, ok := c.FindRider(tx); ok && height > safeFall {
		p.Hurt(math.Ceil(height-safeFall), entity.FallDamageSource{})
	}
}

func (*rideable) dismiss(tx *Tx, c *Cart) { c.Eject(tx) }

func (b *rideable) draw(_ *Cart, l *wire.Look) {
	if b.seat != nil {
		l.Rider = b.seat.rider.UUID()
	}
}

// upkeep moves the rider along with the cart. Nothing reports a rider's death, teleport or
// change of world without taking the host's handler, so it looks.
func (b *rideable) upkeep(tx *Tx, c *Cart) bool {
	s := b.seat
	if s == nil {
		return false
	}
	p, ok := c.FindRider(tx)
	if !ok || !c.canCarry(p) || s.Ended() || !s.Holds(p.Position()) {
		c.Eject(tx)
		return false
	}
	to := wire.SeatIn(c.body.Pos)
	// Sprinting on the spot would still make the rider hungry.
	p.StopSprinting()
	// The cart counts its rider's falls.
	p.ResetFallDistance()
	if delta := to.Sub(p.Position()); delta != (mgl64.Vec3{}) {
		moveGently(p, delta)
	}
	if !s.connected {
		p.SetVelocity(mgl64.Vec3{})
	}
	const rounding = 1e-6
	switch {
	case b.seat != s:
	case p.Position().Sub(to).Len() > rounding:
		// The host has refused the move, so the rider gets off short of where it led.
		c.putDown(tx, s.exit)
	default:
		s.Move(to)
		s.exit = tx.exitFrom(&c.body)
	}
	return b.seat != nil
}

func (c *Cart) canCarry(p *player.Player) bool {
	return c.Attached() && !c.Dead() && !p.Dead() && p.GameMode().HasCollision() && p.Position().Sub(c.body.Pos).Len() <= maxCarry
}

// moveGently moves p in drops too short for Dragonfly to take for a fall, as when a
// train turns round on a hill.
func moveGently(p *player.Player, delta mgl64.Vec3) {
	steps := 1 + int(max(-delta[1], 0)/safeFall)
	for range steps {
		p.Move(delta.Mul(1/float64(steps)), 0, 0)
		p.ResetFallDistance()
	}
}
