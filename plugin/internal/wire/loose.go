package wire

import (
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/sandertv/gophertunnel/minecraft/nbt"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

// loose returns what the player has on their cursor, in a crafting grid or on a workstation.
// Dragonfly keeps that inventory private, but writes all of it at every change.
func (c *Client) loose() (stacks []item.Stack) {
	ui := c.ui.Load()
	if ui == nil {
		return nil
	}
	for _, slot := range ui.Content {
		if s, ok := stackOf(slot.Stack); ok {
			stacks = append(stacks, s)
		}
	}
	return stacks
}

// stackOf returns the stack that the session wrote as s, if it is not empty.
func stackOf(s protocol.ItemStack) (item.Stack, bool) {
	it, ok := world.ItemByRuntimeID(s.NetworkID, int16(s.MetadataValue))
	if !ok || s.Count == 0 {
		return item.Stack{}, false
	}
	// Items read their lists only in the types that decoding gives them.
	tag := s.NBTData
	var decoded map[string]any
	if data, err := nbt.Marshal(tag); err == nil && nbt.Unmarshal(data, &decoded) == nil {
		tag = decoded
	}
	if n, ok := it.(world.NBTer); ok {
		it = n.DecodeNBT(tag).(world.Item)
	}
	return item.ReadNBT(tag, new(item.NewStack(it, int(s.Count)))), true
}
