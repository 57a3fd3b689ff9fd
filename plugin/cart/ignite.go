package cart

import (
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/enchantment"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world/sound"
)

// ignite primes a TNT cart with what p holds, if that makes fire.
func (c *Cart) ignite(p *player.Player) {
	y := c.yard
	if held, _ := p.HeldItems(); !kindles(held) || c.Primed() || !y.rules.TNT {
		return
	}
	ctx := y.tx.Event()
	y.rules.Handler.HandleHurt(ctx, c, entity.AttackDamageSource{Attacker: p})
	// The handler may have taken the item away.
	held, offHand := p.HeldItems()
	if ctx.Cancelled() || c.removed || !kindles(held) {
		return
	}
	if !p.GameMode().CreativeInventory() {
		p.SetHeldItems(useUp(p, held), offHand)
	}
	p.SwingArm()
	y.tx.PlaySound(c.body.Pos, sound.Ignite{})
	c.light(fullFuse)
}

// kindles reports whether s can light a fuse.
func kindles(s item.Stack) bool {
	switch s.Item().(type) {
	case item.FlintAndSteel, item.FireCharge:
		return true
	case item.Durable:
		_, ok := s.Enchantment(enchantment.FireAspect)
		return ok
	}
	return false
}

// useUp returns s after p has used it once: a tool wears, and anything else is spent.
// Dragonfly does this only for items that know the entity they are used on.
func useUp(p *player.Player, s item.Stack) item.Stack {
	if _, ok := s.Item().(item.Durable); !ok {
		return s.Grow(-1)
	}
	ctx, wear := player.NewEventContext(p.Tx(), p), 1
	if p.Handler().HandleItemDamage(ctx, s, &wear); ctx.Cancelled() || wear <= 0 {
		return s
	}
	if e, ok := s.Enchantment(enchantment.Unbreaking); ok {
		wear = enchantment.Unbreaking.Reduce(s.Item(), e.Level(), wear)
	}
	s = s.Damage(wear)
	if s.Empty() {
		p.Tx().PlaySound(p.Position(), sound.ItemBreak{})
	}
	return s
}
