package portal

import (
	"slices"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/session"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/go-gl/mathgl/mgl64"
)

// boardingTicks is how long a train waits for a rider's game to change dimension.
const boardingTicks = 15 * vehicle.TicksPerSecond

// boarding is the riders whom a train that has crossed is waiting for. A client cannot be
// seated until it has the new dimension, so each stands beside their cart meanwhile. One who
// quits or takes too long is then safe already.
type boarding struct {
	riders []rider
	until  int64
}

type rider struct {
	player *world.EntityHandle
	cart   *vehicle.Cart
}

// Await has the train stand until the player h, who has been put beside c, is seated in it.
func (b *boarding) Await(tx *vehicle.Tx, h *world.EntityHandle, c *vehicle.Cart) {
	b.riders, b.until = append(b.riders, rider{h, c}), tx.Tick()+boardingTicks
}

// seat seats the riders who are ready, and gives up on those who have gone or are late.
func (b *boarding) seat(tx *vehicle.Tx) {
	b.riders = slices.DeleteFunc(b.riders, func(r rider) bool {
		p, here := playerIn(tx.Tx, r.player)
		switch {
		case !here || r.cart.Dead() || tx.Tick() > b.until:
			return true
		case !r.cart.Attached() || !sees(tx.Tx, p, r.cart.Position()):
			return false
		}
		r.cart.Reseat(tx, p)
		return true
	})
}

// playerIn is h.Entity for a player who may have left for another world, and so another goroutine.
func playerIn(tx *world.Tx, h *world.EntityHandle) (*player.Player, bool) {
	for e := range tx.Players() {
		if p, ok := e.(*player.Player); ok && p.H() == h {
			return p, true
		}
	}
	return nil, false
}

// sees reports whether p has left the loading screen, and has been sent the land at pos.
func sees(tx *world.Tx, p *player.Player, pos mgl64.Vec3) bool {
	s := p.Data().Session
	return s == nil || s == session.Nop || !s.ChangingDimension() && slices.Contains(tx.Viewers(pos), world.Viewer(s))
}

// Stand adds the player h, who is in no world, to that of tx at pos.
func Stand(tx *world.Tx, h *world.EntityHandle, pos mgl64.Vec3) {
	p := tx.AddEntityAt(h, pos).(*player.Player)
	p.ResetFallDistance()
	terrain.KeepUnder(p)
	if s := p.Data().Session; s != nil && s != session.Nop {
		// The session then ignores the moves that are on their way from the old world. Like
		// Dragonfly's own portals, this is no teleport that a host could cancel.
		s.ViewEntityTeleport(p, pos)
	}
}
