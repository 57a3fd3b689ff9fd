package wire

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// request prepares the item requests in pk for the session.
func (c *Client) request(pk *packet.ItemStackRequest) {
	c.beginItemMove()
	c.checkWindow()
	pk.Requests = c.itemRequests.Split(pk.Requests)
}

// respond completes a response to an item request, and reports whether pk is to be written.
func (c *Client) respond(pk *packet.ItemStackResponse) bool {
	write, resend := c.itemRequests.Join(pk)
	if resend {
		c.outOfStep.Store(true)
	}
	return write
}

// checkWindow shuts a cart's window if the player has lost the right to it since
// the last tick, or tells the hub of a block's.
func (c *Client) checkWindow() {
	if w := c.window.Load(); w != nil {
		c.call(func(tx *world.Tx, _ *player.Player) { w.Check(tx) })
	}
	if pos := c.blockWindow.Load(); pos != nil && c.hub.BlockOpened != nil {
		c.call(func(tx *world.Tx, _ *player.Player) { c.hub.BlockOpened(tx, *pos) })
	}
}

// resync sends the open window afresh, and returns the packet that makes the
// session do the same for the player's own inventories.
func (c *Client) resync() packet.Packet {
	c.call(func(tx *world.Tx, p *player.Player) {
		if w := c.window.Load(); w != nil {
			for slot, s := range w.inv.Slots() {
				w.ShowSlot(slot, s)
			}
		} else if pos := c.blockWindow.Load(); pos != nil {
			for slot, s := range contents(tx, p, *pos) {
				c.session.ViewSlotChange(slot, s)
			}
		}
	})
	return &packet.InventoryTransaction{TransactionData: &protocol.MismatchTransactionData{}}
}

// contents returns what p sees in the window of the block at pos.
func contents(tx *world.Tx, p *player.Player, pos cube.Pos) []item.Stack {
	b, _ := tx.BlockLoaded(pos)
	switch b := b.(type) {
	case block.Container:
		return b.Inventory(tx, pos).Slots()
	case block.EnderChest:
		return p.EnderChestInventory().Slots()
	}
	return nil
}
