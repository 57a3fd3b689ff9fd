package cart

import (
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
)

const hotbarSlots = 9

// Pick puts the item of c in the hand of p, as picking a block does: one that they
// have, or else a new one in creative mode. It does not check reach.
func (c *Cart) Pick(p *player.Player) {
	inv, picked := p.Inventory(), item.NewStack(c.kind.Item(), 1)
	slot, found := inv.First(picked)
	if !found {
		if !p.GameMode().CreativeInventory() {
			return
		}
		var free bool
		if slot, free = inv.FirstEmpty(); !free {
			slot = p.Data().HeldSlot
		}
		_ = inv.SetItem(slot, picked)
	}
	if slot < hotbarSlots {
		_ = p.SetHeldSlot(slot)
	} else {
		_ = inv.Swap(slot, p.Data().HeldSlot)
	}
}
