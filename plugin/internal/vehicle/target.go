package vehicle

import (
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
)

const hotbarSlots = 9

// target is a cart as a player's connection acts on it.
type target struct{ c *Cart }

func (t target) Entity(tx *world.Tx) (world.Entity, bool) {
	c := t.c
	// Until that is settled, the cart may belong to another goroutine.
	if tx.World() != c.registry.w {
		return nil, false
	}
	return c.public(), c.Attached() && !c.Dead() && c.registry.In(tx).lists(c.Handle(), c.chunk, tx.Entities)
}

func (t target) Prompt(p *player.Player) wire.Prompt {
	return t.c.behaviour.prompt(t.c.registry.In(p.Tx()), t.c, p)
}

func (t target) Click(p *player.Player) { t.c.Click(t.c.registry.In(p.Tx()), p) }

func (t target) Leave(p *player.Player) bool { return t.c.Leave(t.c.registry.In(p.Tx()), p) }

// Pick puts the cart's item in the hand of p, as picking a block does: one that they have,
// or else a new one in creative mode.
func (t target) Pick(p *player.Player) {
	inv, picked := p.Inventory(), item.NewStack(t.c.kind.Item(), 1)
	slot, found := inv.First(picked)
	if !found {
		if !p.GameMode().CreativeInventory() {
			return
		}
		var free bool
		slot, free = inv.FirstEmpty()
		if !free {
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

// Click does what a player's click on c does. It checks neither reach nor the handler of p.
func (c *Cart) Click(tx *Tx, p *player.Player) {
	if !c.Dead() && c.Attached() {
		c.behaviour.click(tx, c, p)
	}
}
