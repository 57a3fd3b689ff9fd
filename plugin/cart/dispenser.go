package cart

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/sound"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// reloadTicks is the least time between two shots.
	reloadTicks = 8
	// muzzle is how far from the cart's centre a shot starts, clear of its side.
	muzzle = 0.7
	// Speeds out and up, in blocks a tick.
	shotSpeed, tossSpeed, lob = 1.1, 0.3, 0.1
)

// fitDispenser draws a dispenser in c. It points up, which looks right either way round.
func (c *Cart) fitDispenser() {
	blocks := c.yard.w.BlockRegistry()
	id, _ := blocks.StateToRuntimeID("minecraft:dispenser", map[string]any{"facing_direction": int32(cube.FaceUp), "triggered_bit": false})
	c.restyle(func(l *wire.Look) { l.Block = id })
}

// swapSides turns a dispenser cart to fire from its other side.
func (c *Cart) swapSides(p *player.Player) {
	side := "left"
	if c.cargo.right = !c.cargo.right; c.cargo.right {
		side = "right"
	}
	p.SendTip("Fires to the " + side)
	c.yard.tx.PlaySound(c.body.Pos, sound.Click{})
}

// dispense fires one item from a random slot, as c passes the cell at pos.
func (c *Cart) dispense(pos cube.Pos) {
	y, h := c.yard, c.cargo
	if h.restUntil > y.ticks || h.filled == 0 {
		return
	}
	h.restUntil = y.ticks + reloadTicks

	var slots []int
	stacks := h.inv.Slots()
	for slot, s := range stacks {
		if !s.Empty() {
			slots = append(slots, slot)
		}
	}
	slot := slots[y.rand.IntN(len(slots))]
	stack := stacks[slot]
	_ = h.inv.SetItem(slot, stack.Grow(-1))

	ahead := c.body.Facing()
	out := mgl64.Vec3{ahead[2], 0, -ahead[0]}
	if h.right {
		out = out.Mul(-1)
	}
	from := pos.Vec3Centre().Add(out.Mul(muzzle))
	opts := world.EntitySpawnOpts{Position: from, Velocity: out.Mul(shotSpeed).Add(mgl64.Vec3{0, lob})}
	if shot := c.projectile(opts, stack.Item()); shot != nil {
		c.trade()
		y.tx.AddEntity(shot)
		y.tx.PlaySound(from, sound.BowShoot{})
		return
	}
	c.toss(stack.Grow(1-stack.Count()), from, out.Mul(tossSpeed).Add(mgl64.Vec3{0, lob}))
	y.tx.PlaySound(from, sound.Click{})
}

// projectile returns it in flight, or nil if it does not fly. An ender pearl does
// not, since it would have nobody to teleport.
func (c *Cart) projectile(opts world.EntitySpawnOpts, it world.Item) *world.EntityHandle {
	switch it := it.(type) {
	case item.Arrow:
		const damage = 2
		return c.yard.w.EntityRegistry().Config().Arrow(opts, world.ArrowSpawnConfig{Damage: damage, Owner: c, ObtainArrowOnPickup: true, Tip: it.Tip})
	case item.Snowball:
		return entity.NewSnowball(opts, c)
	case item.Egg:
		return entity.NewEgg(opts, c)
	case item.SplashPotion:
		return entity.NewSplashPotion(opts, it.Type, c)
	case item.LingeringPotion:
		return entity.NewLingeringPotion(opts, it.Type, c)
	case item.BottleOfEnchanting:
		return entity.NewBottleOfEnchanting(opts, c)
	case item.Firework:
		return entity.NewFirework(opts, it)
	}
	return nil
}
