package vehicle

import (
	"math"

	"github.com/df-mc/dragonfly/server/entity"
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

	// MaxHealth is the damage that an unharmed cart can take at once.
	MaxHealth = breakAbove / damageScale
)

// harm is the damage that a cart has taken.
type harm struct {
	damage float64
	// shake is the ticks left of a wobble, and left the side that it starts to.
	shake int32
	left  bool
}

func (h *harm) recentlyHurt() bool { return h.damage > 0 || h.shake > 0 }

func (h *harm) draw(l *wire.Look) {
	l.Left = h.left
	if h.shake > 0 {
		// A cart shaken by an activator rail has taken no damage to scale the wobble by.
		l.Shake, l.Damage = h.shake, min(max(int32(h.damage), h.shake), breakAbove)
	}
}

// Health returns the damage that c can still take at once.
func (c *Cart) Health() float64 { return max(breakAbove-c.damage, 0) / damageScale }

// Hurt damages c, and reports whether it could. Too much in short order breaks it.
func (c *Cart) Hurt(tx *Tx, damage float64, src world.DamageSource) bool {
	if c.Dead() || damage <= 0 || math.IsNaN(damage) || c.shielded(tx, src) || c.spared(tx, src) {
		return false
	}
	c.takeDamage(tx, damage, src)
	return true
}

// spared asks the host about a blow to c, and reports whether it has cancelled that or removed c.
func (c *Cart) spared(tx *Tx, src world.DamageSource) bool {
	ctx := tx.Event()
	tx.Rules.Handler.HandleHurt(ctx, c, src)
	return ctx.Cancelled() || c.Dead()
}

func (c *Cart) takeDamage(tx *Tx, damage float64, src world.DamageSource) {
	c.damage = min(c.damage+damage*damageScale, 2*breakAbove)
	c.wobble()
	creative := byCreative(src)
	if creative || !c.behaviour.absorb(tx, c, src, damage) && c.damage > breakAbove {
		c.broken = true
		tx.Later(func(tx *Tx) { c.wreck(tx, !creative) })
	}
}

func byCreative(src world.DamageSource) bool {
	attack, _ := src.(entity.AttackDamageSource)
	p, ok := attack.Attacker.(interface{ GameMode() world.GameMode })
	return ok && p.GameMode().CreativeInventory()
}

// Remove takes c out of the world and drops its cargo.
func (c *Cart) Remove(tx *Tx) {
	if !c.Dead() {
		c.wreck(tx, false)
	}
}

// wreck takes c out of the world and leaves its cargo where it stood, along with its
// own item if that is to be salvaged or has to carry some of the cargo.
func (c *Cart) wreck(tx *Tx, salvage bool) {
	if c.removed {
		return
	}
	var stacks []item.Stack
	cargo := c.behaviour.cargo()
	if salvage || cargo.holdsSealed() {
		stacks = append(stacks, c.stack())
	}
	if cargo != nil {
		cargo.dismiss(tx, c)
		stacks = append(stacks, cargo.inv.Clear()...)
	}
	if len(stacks) > 0 {
		c.saveWithChunks(tx)
	}
	// The cart goes first, or a handler that is told of a drop could break it again.
	c.Discard(tx)
	r := tx.Carts.rand
	for _, s := range stacks {
		tx.drop(s, c.body.Pos.Add(mgl64.Vec3{0, 0.25}), mgl64.Vec3{r.Float64()*0.2 - 0.1, 0.2, r.Float64()*0.2 - 0.1})
	}
}

// drop puts s on the ground. The caller must call saveWithChunks.
func (tx *Tx) drop(s item.Stack, pos, vel mgl64.Vec3) {
	tx.AddEntity(entity.NewItem(world.EntitySpawnOpts{Position: pos, Velocity: vel}, s))
}

// wobble starts c shaking, to the other side from last time.
func (c *Cart) wobble() {
	c.shake, c.left = shakeTicks, !c.left
	c.needUpkeep()
}

// heal drains the damage meter and counts the wobble down, and reports whether either is left.
func (c *Cart) heal() bool {
	c.damage = max(c.damage-1, 0)
	if c.shake > 0 {
		c.shake--
		c.redraw()
	}
	return c.recentlyHurt()
}
