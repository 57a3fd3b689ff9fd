package cart

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/sound"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// reloadTicks is the least time between two shots.
	reloadTicks = 8
	// muzzle is how far from the cart's centre a shot starts. Projectiles hit what
	// they pass within 0.3 of, and must be clear of the next cart of the train.
	muzzle = railphysics.HalfWidth + 0.35
	// arrowDamage is what an arrow deals for each block a tick that it flies at.
	arrowDamage = 2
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

// dispense fires one item from a random slot, as c passes the rail at pos.
func (c *Cart) dispense(pos cube.Pos, shape railphysics.Shape) {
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
	c.trade()

	ahead := c.body.Facing()
	if c.body.Piece.Pos() != pos {
		// A trailer is put in its place first, and that may be round a corner.
		ahead = c.body.Pos.Sub(pos.Vec3Middle())
	}
	left := railphysics.Facing(pos, shape, ahead).Out().RotateLeft()
	out := cube.Pos{}.Side(left.Face()).Vec3()
	if h.right {
		out = out.Mul(-1)
	}
	from := pos.Vec3Centre().Add(out.Mul(muzzle))
	opts := world.EntitySpawnOpts{Position: from, Velocity: out.Mul(shotSpeed).Add(mgl64.Vec3{0, lob})}
	if shot := c.projectile(opts, stack.Item()); shot != nil {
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
	spawn := c.yard.w.EntityRegistry().Config()
	switch it := it.(type) {
	case item.Arrow:
		return spawn.Arrow(opts, world.ArrowSpawnConfig{Damage: arrowDamage, Owner: c, ObtainArrowOnPickup: true, Tip: it.Tip})
	case item.Snowball:
		return spawn.Snowball(opts, c)
	case item.Egg:
		return spawn.Egg(opts, c)
	case item.SplashPotion:
		return spawn.SplashPotion(opts, it.Type, c)
	case item.LingeringPotion:
		return spawn.LingeringPotion(opts, it.Type, c)
	case item.BottleOfEnchanting:
		return spawn.BottleOfEnchanting(opts, c)
	case item.Firework:
		// It keeps its speed. One launched by hand gains 15% a tick sideways, which
		// from this start would carry it thousands of blocks.
		return spawn.Firework(opts, it, c, 1, 0, false)
	}
	return nil
}
