package vehicle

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
	// volatileSpeed is the speed from which a knock sets a TNT cart off, in blocks a tick.
	volatileSpeed = 0.1
	basePower     = 4
)

// tnt is the behaviour of a TNT cart.
type tnt struct {
	inert
	// fuse is the ticks until it explodes, or 0 if it is not lit.
	fuse int
}

// Primed reports whether c is a TNT cart whose fuse is burning.
func (c *Cart) Primed() bool {
	t, ok := c.behaviour.(*tnt)
	return ok && t.fuse > 0
}

func (t *tnt) draw(_ *Cart, l *wire.Look) { l.Fuse = int32(t.fuse) }
func (t *tnt) save(s *State)              { s.Fuse = t.fuse }

// light starts the fuse, unless it is burning already.
func (t *tnt) light(tx *Tx, c *Cart, ticks int) {
	if t.fuse > 0 || !tx.Rules.Carts.TNT {
		return
	}
	t.setFuse(c, max(ticks, 1))
	tx.PlaySound(c.body.Pos, sound.TNT{})
}

func (t *tnt) setFuse(c *Cart, ticks int) {
	t.fuse, c.holdsLand = ticks, ticks > 0
	c.needUpkeep()
}

// upkeep counts the fuse down.
func (t *tnt) upkeep(tx *Tx, c *Cart) bool {
	switch {
	case t.fuse == 0 || !c.InView():
	case !tx.Rules.Carts.TNT:
		t.setFuse(c, 0)
	case t.fuse == 1:
		t.explode(tx, c, c.Speed())
	default:
		t.fuse--
	}
	c.redraw()
	return t.fuse > 0
}

func (t *tnt) cross(tx *Tx, x *crossing) {
	if x.fires() {
		t.light(tx, x.cart, fullFuse)
	}
}

func (t *tnt) crash(tx *Tx, c *Cart, speed float64) {
	if speed >= volatileSpeed {
		t.explode(tx, c, speed)
	}
}

func (t *tnt) land(tx *Tx, c *Cart, height float64) { t.explode(tx, c, height/10) }

func (t *tnt) absorb(tx *Tx, c *Cart, src world.DamageSource, damage float64) bool {
	if !tx.Rules.Carts.TNT {
		return false
	}
	if shot, ok := src.(entity.ProjectileDamageSource); ok {
		if arrow, ok := shot.Projectile.(flaming); ok && arrow.OnFireDuration() > 0 {
			// Dragonfly has stopped the arrow by now, so its speed is told from its damage.
			tx.Later(func(tx *Tx) { t.explode(tx, c, damage/arrowDamage) })
			return true
		}
	}
	_, blast := src.(entity.ExplosionDamageSource)
	if blast || src.Fire() || c.damage > breakAbove && c.Speed() >= volatileSpeed {
		t.light(tx, c, tx.Carts.rand.IntN(20)+tx.Carts.rand.IntN(20))
		return true
	}
	return false
}

type flaming interface{ OnFireDuration() time.Duration }

// explode blows the cart up, the harder the higher speed is.
func (t *tnt) explode(tx *Tx, c *Cart, speed float64) {
	r := tx.Carts
	if c.Dead() || !tx.Rules.Carts.TNT {
		return
	}
	if !c.amidLoadedChunks() {
		// A blast would load the land that it reaches, and the tick must not wait for that.
		t.setFuse(c, 1)
		return
	}
	power := basePower + 1.5*r.rand.Float64()*min(speed, 5)
	c.saveWithChunks(tx)
	tx.remove(c)
	if t.fuse > 0 {
		r.w.Handle(railSparing{r.w.Handler()})
	}
	block.ExplosionConfig{RandSource: r.rand, ItemDropChance: 1}.Explode(tx.Tx, world.EntityExplosionSource{Entity: c.public(), ExplosionSize: power})
	c.despawn(tx)
}

// amidLoadedChunks reports whether the chunks around c are loaded, or cost no wait to load.
func (c *Cart) amidLoadedChunks() bool {
	loaded := true
	c.registry.around(c.chunk.Pos, func(ch *chunk) { loaded = loaded && ch.Column != nil })
	return loaded || c.registry.conf.Synchronous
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
