package cart

import (
	"math"

	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/entity/effect"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// A point of damage adds damageScale to a meter that drains by 1 a tick. The
	// cart breaks when the meter passes breakAbove.
	damageScale = 10
	breakAbove  = 40
	shakeTicks  = 10
)

// A cart counts as living because only such entities, and those built on
// entity.Ent, can be hit. It takes no effects and is not knocked back.
var _ entity.Living = (*Cart)(nil)

// harm is the damage that a cart has taken.
type harm struct {
	damage float64
	shake  int32
	left   bool
	// broken is set from the last blow until the end of its transaction.
	broken bool
}

func (h *harm) smarting() bool { return h.damage > 0 || h.shake > 0 }

// Hurt damages c, which breaks if it takes more than four points in short order.
func (c *Cart) Hurt(damage float64, src world.DamageSource) (n float64, vulnerable bool) {
	if c.Dead() || damage <= 0 || math.IsNaN(damage) {
		return 0, false
	}
	y := c.yard
	ctx := y.tx.Event()
	if y.rules.Handler.HandleHurt(ctx, c, src); ctx.Cancelled() || c.Dead() {
		return 0, false
	}
	c.damage = min(c.damage+damage*damageScale, 2*breakAbove)
	c.wobble()
	switch {
	case byCreative(src):
		c.shatter(false)
	case c.kind == TNT && c.provoke(src, damage):
	case c.damage > breakAbove:
		c.shatter(true)
	}
	return damage, !c.Dead()
}

// shatter wrecks c once the transaction is over. Whatever dealt the blow may be in the
// middle of the world's lists of entities and viewers.
func (c *Cart) shatter(salvage bool) {
	c.broken = true
	c.yard.tx.Defer(func(tx *world.Tx) {
		c.yard.Enter(tx)
		c.wreck(salvage)
	})
}

func byCreative(src world.DamageSource) bool {
	attack, _ := src.(entity.AttackDamageSource)
	p, ok := attack.Attacker.(interface{ GameMode() world.GameMode })
	return ok && p.GameMode().CreativeInventory()
}

// Explode hurts c by a blast that reaches it with an impact from 0 to 1.
func (c *Cart) Explode(src world.ExplosionSource, impact float64) {
	if impact > 0 {
		c.Hurt(math.Floor((impact*impact+impact)*7*src.Size()+1), entity.ExplosionDamageSource{Source: src})
	}
}

// Remove takes c out of the world and drops its cargo. The cart itself drops only if
// it holds items that the server does not know.
func (c *Cart) Remove(tx *world.Tx) {
	if c.Dead() {
		return
	}
	c.yard.Enter(tx)
	c.wreck(false)
}

// wreck takes c out of the world and leaves its cargo where it stood, along with its
// own item if that is to be salvaged or has to carry some of the cargo.
func (c *Cart) wreck(salvage bool) {
	if c.removed {
		return
	}
	var stacks []item.Stack
	if salvage || c.cargo.holdsSealed() {
		stacks = append(stacks, c.stack())
	}
	if c.cargo != nil {
		c.closeWindows()
		stacks = append(stacks, c.cargo.inv.Clear()...)
	}
	if len(stacks) > 0 {
		c.trade()
	}
	// The cart goes first, or a handler that is told of a drop could break it again.
	c.yard.discard(c)
	r := c.yard.rand
	for _, s := range stacks {
		c.toss(s, c.body.Pos.Add(mgl64.Vec3{0, 0.25}), mgl64.Vec3{r.Float64()*0.2 - 0.1, 0.2, r.Float64()*0.2 - 0.1})
	}
}

// toss drops s. The caller must call trade.
func (c *Cart) toss(s item.Stack, pos, vel mgl64.Vec3) {
	c.yard.tx.AddEntity(entity.NewItem(world.EntitySpawnOpts{Position: pos, Velocity: vel}, s))
}

// wobble starts c shaking, to the other side from last time.
func (c *Cart) wobble() {
	c.shake, c.left = shakeTicks, !c.left
	c.engage()
}

// recover drains the damage meter and counts the wobble down.
func (c *Cart) recover() {
	if !c.smarting() {
		return
	}
	c.damage = max(c.damage-1, 0)
	if c.shake == 0 {
		return
	}
	c.shake--
	c.restyle(func(l *wire.Look) {
		// A cart shaken by an activator rail has taken no damage to scale the wobble by.
		l.Shake, l.Left, l.Damage = c.shake, c.left, min(max(int32(c.damage), c.shake), breakAbove)
		if c.shake == 0 {
			l.Damage = 0
		}
	})
}

// Dead reports whether c has been broken, removed or unloaded.
func (c *Cart) Dead() bool { return c.removed || c.broken }

// Health returns the damage that c can still take at once.
func (c *Cart) Health() float64 { return max(breakAbove-c.damage, 0) / damageScale }

// MaxHealth returns the Health of an unharmed cart.
func (c *Cart) MaxHealth() float64 { return breakAbove / damageScale }

// SetMaxHealth does nothing.
func (c *Cart) SetMaxHealth(float64) {}

// Heal does nothing: a cart recovers by itself.
func (c *Cart) Heal(float64, world.HealingSource) float64 { return 0 }

// KnockBack does nothing.
func (c *Cart) KnockBack(mgl64.Vec3, float64, float64) {}

// AddEffect does nothing.
func (c *Cart) AddEffect(effect.Effect) {}

// RemoveEffect does nothing.
func (c *Cart) RemoveEffect(effect.Type) {}

// Effects returns nil.
func (c *Cart) Effects() []effect.Effect { return nil }
