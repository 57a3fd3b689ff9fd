package vehicle

import (
	"math/rand/v2"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/sound"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// reloadTicks is the least time between two shots.
	reloadTicks = 8
	// muzzle is how far from the cart's centre a shot starts, in blocks. Projectiles hit
	// what they pass within 0.3 of, and must be clear of the next cart of the train.
	muzzle = railphysics.HalfWidth + 0.35
	// arrowDamage is what an arrow deals for each block a tick that it flies at.
	arrowDamage = 2
	// Speeds out and up, in blocks a tick.
	shotSpeed, tossSpeed, lob = 1.1, 0.3, 0.1
)

// dispenser is the behaviour of a dispenser cart.
type dispenser struct {
	*container
	// right is set if it fires to its right.
	right bool
	// reloaded is the first tick in which it may next fire.
	reloaded int64
}

// draw draws a dispenser that points up, which looks right either way round.
func (*dispenser) draw(c *Cart, l *wire.Look) {
	state := map[string]any{"facing_direction": int32(cube.FaceUp), "triggered_bit": false}
	l.Block, _ = c.registry.w.BlockRegistry().StateToRuntimeID("minecraft:dispenser", state)
}

func (d *dispenser) save(s *State) {
	d.container.save(s)
	s.Right = d.right
}

// click opens the cart, or for a sneaking player swaps the side that it fires from.
func (d *dispenser) click(tx *Tx, c *Cart, p *player.Player) {
	if !p.Sneaking() {
		d.container.click(tx, c, p)
		return
	}
	if !c.Permit(p, owner.Open) {
		return
	}
	d.right = !d.right
	if d.right {
		p.SendTip(lang.FiresRight.For(p))
	} else {
		p.SendTip(lang.FiresLeft.For(p))
	}
	tx.PlaySound(c.body.Pos, sound.Click{})
}

func (d *dispenser) cross(tx *Tx, x *crossing) {
	d.container.cross(tx, x)
	if x.fires() && tx.Tick() >= d.reloaded && d.filled > 0 {
		d.reloaded = tx.Tick() + reloadTicks
		x.cart.saveWithChunks(tx)
		d.fire(tx, x, d.takeOne(tx.Carts.rand))
	}
}

// takeOne takes one item out of a random slot.
func (d *dispenser) takeOne(r *rand.Rand) item.Stack {
	var slots []int
	stacks := d.inv.Slots()
	for slot, s := range stacks {
		if !s.Empty() {
			slots = append(slots, slot)
		}
	}
	slot := slots[r.IntN(len(slots))]
	s := stacks[slot]
	_ = d.inv.SetItem(slot, s.Grow(-1))
	return s.Grow(1 - s.Count())
}

func (d *dispenser) fire(tx *Tx, x *crossing, s item.Stack) {
	ahead := x.body.Facing()
	if x.body.Piece.Pos() != x.cell {
		// A trailer is put in its place first, and that may be round a corner.
		ahead = x.body.Pos.Sub(x.cell.Vec3Middle())
	}
	left := railphysics.Facing(x.cell, x.rail.Shape, ahead).Out().RotateLeft()
	out := cube.Pos{}.Side(left.Face()).Vec3()
	if d.right {
		out = out.Mul(-1)
	}
	from := x.cell.Vec3Centre().Add(out.Mul(muzzle))
	opts := world.EntitySpawnOpts{Position: from, Velocity: out.Mul(shotSpeed).Add(mgl64.Vec3{0, lob})}
	if shot := projectile(tx, opts, s.Item(), x.cart.public()); shot != nil {
		tx.AddEntity(shot)
		tx.PlaySound(from, sound.BowShoot{})
		return
	}
	tx.drop(s, from, out.Mul(tossSpeed).Add(mgl64.Vec3{0, lob}))
	tx.PlaySound(from, sound.Click{})
}

// projectile returns it in flight, or nil if it does not fly. An ender pearl does
// not, since it would have nobody to teleport.
func projectile(tx *Tx, opts world.EntitySpawnOpts, it world.Item, owner world.Entity) *world.EntityHandle {
	spawn := tx.World().EntityRegistry().Config()
	switch it := it.(type) {
	case item.Arrow:
		return spawn.Arrow(opts, world.ArrowSpawnConfig{Damage: arrowDamage, Owner: owner, ObtainArrowOnPickup: true, Tip: it.Tip})
	case item.Snowball:
		return spawn.Snowball(opts, owner)
	case item.Egg:
		return spawn.Egg(opts, owner)
	case item.SplashPotion:
		return spawn.SplashPotion(opts, it.Type, owner)
	case item.LingeringPotion:
		return spawn.LingeringPotion(opts, it.Type, owner)
	case item.BottleOfEnchanting:
		return spawn.BottleOfEnchanting(opts, owner)
	case item.Firework:
		// It keeps its speed. One launched by hand gains 15% a tick sideways, which
		// from this start would carry it thousands of blocks.
		return spawn.Firework(opts, it, owner, 1, 0, false)
	}
	return nil
}
