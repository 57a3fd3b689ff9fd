package vehicle

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

// Rider returns the player who rides c, or nil.
func (c *Cart) Rider() *world.EntityHandle {
	if s := c.seat(); s != nil {
		return s.rider
	}
	return nil
}

// Seat returns that of the rider of c, which must have one.
func (c *Cart) Seat() *wire.Seat { return c.seat().Seat }

// FindRider returns the player who rides c, if there is one and they are still in its world.
func (c *Cart) FindRider(tx *Tx) (*player.Player, bool) {
	h := c.Rider()
	if h == nil || !tx.lists(h, c.chunk, tx.Players) {
		return nil, false
	}
	e, _ := h.Entity(tx.Tx)
	p, ok := e.(*player.Player)
	return p, ok
}

// Ridden returns the cart that the player with the UUID given rides, or nil.
func (r *Registry) Ridden(id uuid.UUID) *Cart { return r.riders[id] }

// Board seats p in c, and reports whether it did.
func (c *Cart) Board(tx *Tx, p *player.Player) bool {
	r := tx.Carts
	b, ok := c.behaviour.(*rideable)
	// The last rider may have gone since the last tick.
	if !ok || c.Dead() || b.upkeep(tx, c) || !c.canCarry(p) {
		return false
	}
	ctx := tx.Event()
	tx.Rules.Handler.HandleBoard(ctx, c, p)
	if ctx.Cancelled() {
		return false
	}
	if old := r.riders[p.UUID()]; old != nil {
		if !old.askToLeave(tx, p) {
			return false
		}
		old.vacate()
	}
	if b.seat != nil || !c.canCarry(p) {
		return false
	}
	return b.sit(tx, c, p)
}

// sit puts p in the empty seat of c, and reports whether they stay there.
func (b *rideable) sit(tx *Tx, c *Cart, p *player.Player) bool {
	r := tx.Carts
	p.Wake()
	client := r.conf.Hub.Bind(p)
	b.seat = &seat{Seat: client.Sit(&c.entity.actor, p.Position()), rider: p.H(), connected: client != nil, exit: p.Position()}
	r.riders[p.UUID()], c.holdsLand = c, true
	c.redraw()
	c.needUpkeep()
	return b.upkeep(tx, c)
}

// Leave lets the rider p off c at their own wish, and reports whether they went.
func (c *Cart) Leave(tx *Tx, p *player.Player) bool {
	if c.Rider() != p.H() {
		return true
	}
	if !c.askToLeave(tx, p) {
		return false
	}
	c.vacate()
	p.Teleport(tx.exitFrom(&c.body))
	return true
}

// Eject puts the rider of c, if it has one, down beside it.
func (c *Cart) Eject(tx *Tx) {
	if c.seat() != nil {
		c.putDown(tx, tx.exitFrom(&c.body))
	}
}

// putDown empties the seat of c, and stands its rider at pos unless something else
// has taken them away already.
func (c *Cart) putDown(tx *Tx, pos mgl64.Vec3) {
	p, ok := c.FindRider(tx)
	if ok {
		c.askToLeave(tx, p)
	}
	seated := ok && c.seat() != nil && c.seat().Holds(p.Position())
	c.vacate()
	if seated {
		p.Teleport(pos)
	}
}

// Standing returns a player as they are to be saved: beside the track, if they ride a
// cart. It needs no transaction.
func (r *Registry) Standing(id uuid.UUID, data player.Config) player.Config {
	if c := r.riders[id]; c != nil && c.seat().Holds(data.Position) {
		data.Position, data.Velocity, data.FallDistance = c.seat().exit, mgl64.Vec3{}, 0
	}
	return data
}

// Quit frees the seat of a player who is leaving the server. It needs no transaction.
func (r *Registry) Quit(id uuid.UUID) {
	if c := r.riders[id]; c != nil {
		c.vacate()
	}
}

func (c *Cart) askToLeave(tx *Tx, p *player.Player) bool {
	ctx := tx.Event()
	tx.Rules.Handler.HandleLeave(ctx, c, p)
	return !ctx.Cancelled()
}

// vacate empties the seat of c, and leaves its rider where they are.
func (c *Cart) vacate() {
	b := c.behaviour.(*rideable)
	if b.seat == nil {
		return
	}
	b.seat.End()
	delete(c.registry.riders, b.seat.rider.UUID())
	b.seat, c.holdsLand = nil, false
	c.redraw()
}

// exitFrom returns where the rider of a cart can stand: on the first free floor beside it,
// at its own level if possible, and failing that on top of it.
func (tx *Tx) exitFrom(b *railphysics.Body) mgl64.Vec3 {
	land, at := &tx.Carts.land, b.Pos
	cell, ahead := cube.PosFromVec3(at), b.Rotation().Direction()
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
