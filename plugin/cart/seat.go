package cart

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

// maxCarry is the furthest that a rider is moved at once, and more than the longest
// train's length. Dragonfly reads every block that a player's move spans.
const maxCarry = 64

// seat is a player riding a cart.
type seat struct {
	*wire.Seat
	rider     *world.EntityHandle
	connected bool
	// exit is where the rider would get off. It is kept up to date because a player
	// who quits is saved outside any transaction.
	exit mgl64.Vec3
}

// Rider returns the player who rides c, or nil.
func (c *Cart) Rider() *world.EntityHandle {
	if c.seat == nil {
		return nil
	}
	return c.seat.rider
}

// Ridden returns the cart that the player with the UUID given rides, or nil.
func (y *Yard) Ridden(id uuid.UUID) *Cart { return y.riders[id] }

// Board seats p in c, and reports whether it did. Only an empty, plain minecart
// has a seat to take, and only for a player within 64 blocks of it.
func (c *Cart) Board(p *player.Player) bool {
	y := c.yard
	if p.Tx().World() != y.w {
		return false
	}
	y.Enter(p.Tx())
	if !c.removed {
		c.carry()
	}
	if !c.vacant() || !c.canCarry(p) {
		return false
	}
	ctx := y.tx.Event()
	if y.rules.Handler.HandleBoard(ctx, c, p); ctx.Cancelled() {
		return false
	}
	if old := y.riders[p.UUID()]; old != nil {
		if !old.mayLeave(p) {
			return false
		}
		old.vacate()
	}
	if !c.vacant() {
		return false
	}
	p.Wake()
	client := y.hub.Client(p)
	c.seat = &seat{Seat: client.Sit(&c.actor, p.Position()), rider: p.H(), connected: client != nil, exit: p.Position()}
	y.riders[p.UUID()] = c
	c.restyle(func(l *wire.Look) { l.Rider = p.UUID() })
	c.engage()
	c.carry()
	return c.seat != nil
}

func (c *Cart) vacant() bool { return c.kind == Minecart && c.seat == nil && !c.removed }

func (c *Cart) canCarry(p *player.Player) bool {
	return !p.Dead() && p.GameMode().HasCollision() && p.Position().Sub(c.body.Pos).Len() <= maxCarry
}

// Leave lets the rider p off c at their own wish, and reports whether they went.
func (c *Cart) Leave(p *player.Player) bool {
	if c.Rider() != p.H() {
		return true
	}
	c.yard.Enter(p.Tx())
	if !c.mayLeave(p) {
		return false
	}
	c.vacate()
	p.Teleport(c.exit())
	return true
}

// Eject puts the rider of c, if it has one, down beside it.
func (c *Cart) Eject(tx *world.Tx) {
	if c.seat != nil {
		c.yard.Enter(tx)
		c.putDown(c.exit())
	}
}

// putDown empties the seat of c, and stands its rider at pos unless something else
// has taken them away already.
func (c *Cart) putDown(pos mgl64.Vec3) {
	p, ok := c.FindRider()
	if ok {
		c.mayLeave(p)
	}
	seated := ok && c.seat != nil && c.seat.Holds(p.Position())
	if c.vacate(); seated {
		p.Teleport(pos)
	}
}

// Abandon frees the seat of a player who is leaving the server at pos. If they were
// still in it, it returns where they should stand instead. It needs no transaction.
func (y *Yard) Abandon(id uuid.UUID, pos mgl64.Vec3) (exit mgl64.Vec3, riding bool) {
	c := y.riders[id]
	if c == nil {
		return exit, false
	}
	exit, riding = c.seat.exit, c.seat.Holds(pos)
	c.vacate()
	return exit, riding
}

func (c *Cart) mayLeave(p *player.Player) bool {
	ctx := c.yard.tx.Event()
	c.yard.rules.Handler.HandleLeave(ctx, c, p)
	return !ctx.Cancelled()
}

// vacate empties the seat of c, and leaves its rider where they are.
func (c *Cart) vacate() {
	if c.seat == nil {
		return
	}
	c.seat.End()
	delete(c.yard.riders, c.seat.rider.UUID())
	c.seat = nil
	c.restyle(func(l *wire.Look) { l.Rider = uuid.Nil })
}

// carry moves the rider of c along with it. Nothing reports a rider's death,
// teleport or change of world without taking the host's handler, so it looks.
func (c *Cart) carry() {
	s := c.seat
	if s == nil {
		return
	}
	p, ok := c.FindRider()
	if !ok || !c.canCarry(p) || s.Ended() || !s.Holds(p.Position()) {
		c.Eject(c.yard.tx)
		return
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
	case c.seat != s:
	case p.Position().Sub(to).Len() > rounding:
		// The host has refused the move, so the rider gets off short of where it led.
		c.putDown(s.exit)
	default:
		s.Move(to)
		s.exit = c.exit()
	}
}

// FindRider returns the player who rides c, if there is one and they are still in its
// world. Opening the handle of someone who has left would race with the world they are in.
func (c *Cart) FindRider() (*player.Player, bool) {
	if c.seat == nil || !c.sharesWorld(c.seat.rider) {
		return nil, false
	}
	e, _ := c.seat.rider.Entity(c.yard.tx)
	p, ok := e.(*player.Player)
	return p, ok
}

// sharesWorld reports whether the player of h is in the world of c. It looks nearby
// first, since the world's list of players is a walk over all of its entities.
func (c *Cart) sharesWorld(h *world.EntityHandle) (near bool) {
	c.yard.around(c.chunk.Pos, func(ch *chunk) {
		near = near || ch.Column != nil && slices.Contains(ch.Column.Entities, h)
	})
	if near {
		return true
	}
	for e := range c.yard.tx.Players() {
		if e.H() == h {
			return true
		}
	}
	return false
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

// exit returns where a rider of c can stand: on the first free floor beside it,
// at its own level if possible, and failing that on top of it.
func (c *Cart) exit() mgl64.Vec3 {
	land, at := &c.yard.land, c.body.Pos
	cell, ahead := cube.PosFromVec3(at), c.Rotation().Direction()
	for _, dy := range [...]int{0, 1, -1} {
		for _, side := range [...]cube.Direction{ahead.RotateRight(), ahead.RotateLeft(), ahead.Opposite(), ahead} {
			pos := cell.Side(side.Face()).Add(cube.Pos{0, dy})
			if y, ok := land.Floor(pos); ok {
				return mgl64.Vec3{float64(pos[0]) + 0.5, y, float64(pos[2]) + 0.5}
			}
		}
	}
	if land.Headroom(cell, at[1]+railphysics.Height) {
		at[1] += railphysics.Height
	}
	return at
}
