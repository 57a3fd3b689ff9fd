package wire

import (
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

// target returns the cart that id names, directly or through its knot.
func (c *Client) target(id uint64) (*Actor, uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if id > knotBase {
		id -= knotBase
	}
	if ct := c.cartByID[id]; ct != nil {
		return ct.actor, id
	}
	return nil, 0
}

// use handles a click on a cart, which the session would not pass to it, and
// reports whether it did.
func (c *Client) use(data *protocol.UseItemOnEntityTransactionData) bool {
	a, id := c.target(data.TargetEntityRuntimeID)
	if a == nil {
		return false
	}
	data.TargetEntityRuntimeID = id
	if data.ActionType != protocol.UseItemOnEntityActionInteract {
		return false
	}
	c.call(func(tx *world.Tx, p *player.Player) {
		slot := int(data.HotBarSlot)
		held, _ := p.Inventory().Item(slot)
		e, ok := a.Target.Entity(tx)
		if !ok || c.session.VerifyAndSetHeldSlot(slot, held, p) != nil {
			return
		}
		// This is where reach is checked and the host's handler may object.
		if p.UseItemOnEntity(e) {
			a.Target.Click(p)
		}
	})
	return true
}

// withTarget calls f if id names a cart that the player reaches.
func (c *Client) withTarget(id uint64, f func(Target, *player.Player)) {
	a, _ := c.target(id)
	if a == nil {
		return
	}
	c.call(func(tx *world.Tx, p *player.Player) {
		if e, ok := a.Target.Entity(tx); ok && reaches(p, e) {
			f(a.Target, p)
		}
	})
}

// How far a player reaches, as in Dragonfly.
const survivalReach, creativeReach = 8, 14

func reaches(p *player.Player, e world.Entity) bool { return reachesPoint(p, e.Position()) }

func reachesPoint(p *player.Player, point mgl64.Vec3) bool {
	reach := float64(survivalReach)
	if p.GameMode().CreativeInventory() {
		reach = creativeReach
	}
	return !p.Dead() && p.GameMode().AllowsInteraction() && entity.EyePosition(p).Sub(point).Len() <= reach
}
