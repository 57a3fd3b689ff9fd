package wire

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

// useBlock offers the hub a click on a block, and reports whether that took it.
func (c *Client) useBlock(data *protocol.UseItemTransactionData) (taken bool) {
	if data.ActionType != protocol.UseItemActionClickBlock || c.hub.BlockClicked == nil {
		return false
	}
	c.call(func(tx *world.Tx, p *player.Player) {
		pos := *blockAt(data.BlockPosition)
		taken = !pos.OutOfBounds(tx.Range()) && reachesPoint(p, pos.Vec3Centre()) && c.hub.BlockClicked(p, pos)
	})
	return taken
}
