package vehicle

import (
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/enchantment"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world/sound"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
)

// ignitable reports whether p could prime the cart with what they hold.
func (t *tnt) ignitable(tx *Tx, p *player.Player) bool {
	held, _ := p.HeldItems()
	return t.fuse == 0 && tx.Rules.Carts.TNT && kindles(held)
}

func (t *tnt) prompt(tx *Tx, _ *Cart, p *player.Player) wire.Prompt {
	if t.ignitable(tx, p) {
		return wire.Ignite
	}
	return wire.NoPrompt
}

// click primes the cart with what p holds, if that makes fire.
func (t *tnt) click(tx *Tx, c *Cart, p *player.Player) {
	if !t.ignitable(tx, p) || !c.Permit(p, owner.Hurt) {
		return
	}
	// The handler may have taken the item away.
	if c.spared(tx, entity.AttackDamageSource{Attacker: p}) || !t.ignitable(tx, p) {
		return
	}
	if held, offHand := p.HeldItems(); !p.GameMode().CreativeInventory() {
		p.SetHeldItems(useUp(p, held), offHand)
	}
	p.SwingArm()
	tx.PlaySound(c.body.Pos, sound.Ignite{})
	t.light(tx, c, fullFuse)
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
	p.Handler().HandleItemDamage(ctx, s, &wear)
	if ctx.Cancelled() || wear <= 0 {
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
