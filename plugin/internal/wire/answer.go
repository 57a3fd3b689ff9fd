package wire

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// split is a request whose parts are still being answered.
type split struct {
	left  int
	whole protocol.ItemStackResponse
}

// respond joins the answers to a split request into the one that the client
// expects, and reports whether pk is to be written.
func (c *Client) respond(pk *packet.ItemStackResponse) bool {
	if len(c.splits) == 0 || len(pk.Responses) != 1 || pk.Responses[0].RequestID != c.splits[0].whole.RequestID {
		return true
	}
	s, part := &c.splits[0], pk.Responses[0]
	s.whole.Status = max(s.whole.Status, part.Status)
	for _, info := range part.ContainerInfo {
		s.merge(info)
	}
	if s.left--; s.left > 0 {
		return false
	}
	if s.whole.Status != protocol.ItemStackResponseStatusOK {
		// The client undoes all of it, whereas some parts may have been carried out.
		s.whole.ContainerInfo = nil
		c.outOfStep.Store(true)
	}
	pk.Responses[0], c.splits = s.whole, c.splits[1:]
	return true
}

// merge adds the slots of info to the answer, in place of their earlier states.
func (s *split) merge(info protocol.StackResponseContainerInfo) {
	for i := range s.whole.ContainerInfo {
		have := &s.whole.ContainerInfo[i]
		if have.Container.ContainerID != info.Container.ContainerID {
			continue
		}
		for _, slot := range info.SlotInfo {
			have.SlotInfo = append(slices.DeleteFunc(have.SlotInfo, func(old protocol.StackResponseSlotInfo) bool {
				return old.Slot == slot.Slot
			}), slot)
		}
		return
	}
	s.whole.ContainerInfo = append(s.whole.ContainerInfo, info)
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
