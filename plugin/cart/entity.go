package cart

import (
	"math"

	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/entity/effect"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/go-gl/mathgl/mgl64"
)

// A cart counts as living because only such entities, and those built on
// entity.Ent, can be hit. It takes no effects and is not knocked back.
var _ entity.Living = (*Cart)(nil)

// H returns the entity handle of c. A cart gets a new one each time that its land loads,
// and in between the handle is closed.
func (c *Cart) H() *world.EntityHandle { return c.engine().Handle() }

// Close is Remove, except that Dragonfly also calls it for the carts of a chunk that is
// unloading. Those only lose their entities.
func (c *Cart) Close() error {
	c.engine().Close(c.current())
	return nil
}

// Dead reports whether c has been broken or removed, or has left for another world.
func (c *Cart) Dead() bool { return c.engine().Dead() }

// Hurt damages c, which breaks if it takes more than four points in short order.
func (c *Cart) Hurt(damage float64, src world.DamageSource) (n float64, vulnerable bool) {
	if !c.engine().Hurt(c.current(), damage, src) {
		return 0, false
	}
	return damage, !c.Dead()
}

// Explode hurts c by a blast that reaches it with an impact from 0 to 1.
func (c *Cart) Explode(src world.ExplosionSource, impact float64) {
	if impact > 0 {
		c.Hurt(math.Floor((impact*impact+impact)*7*src.Size()+1), entity.ExplosionDamageSource{Source: src})
	}
}

// Health returns the damage that c can still take at once.
func (c *Cart) Health() float64 { return c.engine().Health() }

// MaxHealth returns the Health of an unharmed cart.
func (*Cart) MaxHealth() float64 { return vehicle.MaxHealth }

// Tick is for Dragonfly to call.
func (c *Cart) Tick(tx *world.Tx, _ int64) { c.engine().Ticked(tx) }

// Variant is how a connection recognises c. Clients never receive it.
func (c *Cart) Variant() int32 { return c.engine().Key() }

// AlwaysShowNameTag returns false: a cart's name shows only when it is looked at.
func (*Cart) AlwaysShowNameTag() bool { return false }

// SetMaxHealth does nothing.
func (*Cart) SetMaxHealth(float64) {}

// Heal does nothing: a cart recovers by itself.
func (*Cart) Heal(float64, world.HealingSource) float64 { return 0 }

// KnockBack does nothing.
func (*Cart) KnockBack(mgl64.Vec3, float64, float64) {}

// AddEffect does nothing.
func (*Cart) AddEffect(effect.Effect) {}

// RemoveEffect does nothing.
func (*Cart) RemoveEffect(effect.Type) {}

// Effects returns nil.
func (*Cart) Effects() []effect.Effect { return nil }
