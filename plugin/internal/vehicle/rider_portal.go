package vehicle

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/go-gl/mathgl/mgl64"
)

// This file carries riders over from a cart in one world to the same cart in another. To
// hosts they never get off, so no handler is asked.

// TakeRider empties the seat of c, and returns the player who was in it, if any.
func (c *Cart) TakeRider(tx *Tx) (*player.Player, bool) {
	p, ok := c.FindRider(tx)
	if !ok || !c.canCarry(p) || !c.seat().Holds(p.Position()) {
		return nil, false
	}
	c.vacate()
	return p, true
}

// Exit returns where a rider of c can stand.
func (c *Cart) Exit(tx *Tx) mgl64.Vec3 { return tx.exitFrom(&c.body) }

// Reseat seats p in c again, unless either has since found another.
func (c *Cart) Reseat(tx *Tx, p *player.Player) {
	if b, ok := c.behaviour.(*rideable); ok && b.seat == nil && tx.Carts.riders[p.UUID()] == nil && c.canCarry(p) {
		b.sit(tx, c, p)
	}
}
