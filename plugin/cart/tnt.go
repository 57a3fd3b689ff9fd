package cart

import (
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/sound"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/rail"
)

const (
	// fullFuse is the ticks to the blast from an activator rail or a player's flame.
	fullFuse = 80
	// volatileSpeed is the speed from which a knock sets a TNT cart off.
	volatileSpeed = 0.1
	basePower     = 4
)

// Primed reports whether c is a TNT cart whose fuse is burning.
func (c *Cart) Primed() bool { return c.fuse > 0 }

// light starts the fuse of a TNT cart, unless it is burning already.
func (c *Cart) light(ticks int) {
	if c.fuse > 0 || !c.yard.rules.TNT {
		return
	}
	c.fuse = max(ticks, 1)
	c.yard.tx.PlaySound(c.body.Pos, sound.TNT{})
	c.engage()
}

// burn counts the fuse down.
func (c *Cart) burn() {
	switch {
	case c.fuse == 0 || !c.chunk.Running:
		return
	case !c.yard.rules.TNT:
		c.fuse = 0
	case c.fuse == 1:
		c.explode(c.Speed())
		return
	default:
		c.fuse--
	}
	c.restyle(func(l *wire.Look) { l.Fuse = int32(c.fuse) })
}

// crash is called when c has run into a wall or a cart.
func (c *Cart) crash() {
	if c.kind == TNT && c.Speed() >= volatileSpeed {
		c.explode(c.Speed())
	}
}

// provoke lets damage from src set a TNT cart off, and reports whether it did.
func (c *Cart) provoke(src world.DamageSource, damage float64) bool {
	y := c.yard
	if !y.rules.TNT {
		return false
	}
	if shot, ok := src.(entity.ProjectileDamageSource); ok {
		if arrow, ok := shot.Projectile.(flaming); ok && arrow.OnFireDuration() > 0 {
			// Dragonfly has stopped the arrow by now, so its speed is told from its damage.
			c.explodeLater(damage / arrowDamage)
			return true
		}
	}
	_, blast := src.(entity.ExplosionDamageSource)
	if blast || src.Fire() || c.damage > breakAbove && c.Speed() >= volatileSpeed {
		c.light(y.rand.IntN(20) + y.rand.IntN(20))
		return true
	}
	return false
}

type flaming interface{ OnFireDuration() time.Duration }

// explodeLater is explode for a caller that Dragonfly is in the middle of, such as an
// arrow's tick, which would go on with the entities and viewers that the blast removed.
func (c *Cart) explodeLater(speed float64) {
	c.yard.tx.Defer(func(tx *world.Tx) {
		c.yard.Enter(tx)
		c.explode(speed)
	})
}

// explode blows a TNT cart up, the harder the higher speed is.
func (c *Cart) explode(speed float64) {
	y := c.yard
	if c.removed || !y.rules.TNT {
		return
	}
	if !c.surrounded() {
		// A blast would load the land that it reaches, and the tick must not wait for that.
		c.fuse = 1
		c.engage()
		return
	}
	tx, power := y.tx, basePower+1.5*y.rand.Float64()*min(speed, 5)
	c.trade()
	y.drop(c)
	if c.fuse > 0 {
		y.w.Handle(railSparing{y.w.Handler()})
	}
	block.ExplosionConfig{RandSource: y.rand, ItemDropChance: 1}.Explode(tx, world.EntityExplosionSource{Entity: c, ExplosionSize: power})
	c.despawn(tx)
}

// surrounded reports whether the chunks around c are loaded, or cost no wait to load.
func (c *Cart) surrounded() bool {
	loaded := true
	c.yard.around(c.chunk.Pos, func(ch *chunk) { loaded = loaded && ch.Column != nil })
	return loaded || c.yard.land.Synchronous
}

// railSparing stands in for a world's handler during one explosion, because only
// the handler gets a say in which blocks go.
type railSparing struct{ world.Handler }

func (h railSparing) HandleExplosion(ctx *world.Context, src world.ExplosionSource, entities *[]world.Entity, blocks *[]cube.Pos, dropChance *float64, fire *bool) {
	ctx.World().Handle(h.Handler)
	*blocks = slices.DeleteFunc(*blocks, func(pos cube.Pos) bool {
		_, isRail := ctx.Block(pos).(rail.Block)
		_, carriesRail := ctx.Block(pos.Side(cube.FaceUp)).(rail.Block)
		return isRail || carriesRail
	})
	h.Handler.HandleExplosion(ctx, src, entities, blocks, dropChance, fire)
}
