package vehicle_test

import (
	"math"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

var sword = item.NewStack(item.Sword{Tier: item.ToolTierDiamond}, 1)

// harm is something that is done to a cart.
type harm func(w *testkit.World, c *cart.Cart)

// hits has a player hit a cart several times, with some ticks after each blow.
func hits(mode world.GameMode, with item.Stack, times, pause int, h player.Handler) harm {
	return func(w *testkit.World, c *cart.Cart) {
		pos := c.Position().Add(mgl64.Vec3{0, 0, 3})
		w.Fill(testkit.At(0, -1, 3), testkit.At(5, -1, 3), block.Bedrock{})
		attacker := w.Player(pos, mode)
		for range times {
			attacker.Do(func(_ *world.Tx, p *player.Player) {
				p.Handle(h)
				p.SetHeldItems(with, item.Stack{})
				p.AttackEntity(c)
			})
			w.Step(pause)
		}
	}
}

// shot fires an arrow at a cart from the south.
func shot(speed float64, flaming bool) harm {
	return func(w *testkit.World, c *cart.Cart) {
		w.Player(testkit.At(0, 0, 40).Vec3(), world.GameModeSpectator).Do(func(tx *world.Tx, p *player.Player) {
			opts := world.EntitySpawnOpts{Position: c.Position().Add(mgl64.Vec3{0, 0.5, 1}), Velocity: mgl64.Vec3{0, 0, -speed}}
			if arrow := tx.AddEntity(entity.NewArrow(opts, p)); flaming {
				arrow.(*entity.Ent).SetOnFire(1e9)
			}
		})
		w.Step(1)
	}
}

// blast sets off an explosion south of a cart that harms no block.
func blast(distance int) harm {
	return func(w *testkit.World, _ *cart.Cart) {
		w.Fill(testkit.At(-5, -1, -5), testkit.At(10, -1, 15), block.Bedrock{})
		w.Do(func(tx *world.Tx) {
			block.ExplosionConfig{ItemDropChance: -1}.Explode(tx, world.BlockExplosionSource{Pos: testkit.At(1, 0, distance)})
		})
	}
}

// bathe stands a cart in a block, off the rails.
func bathe(b world.Block, ticks int) harm {
	return func(w *testkit.World, c *cart.Cart) {
		w.Fill(testkit.At(1, -1, 5), testkit.At(1, -1, 5), block.Netherrack{})
		w.Fill(testkit.At(1, 0, 5), testkit.At(1, 0, 5), b)
		w.Teleport(c, testkit.At(1, 0, 5).Vec3Middle())
		w.Step(ticks)
	}
}

func TestBreaking(t *testing.T) {
	survival, fist := world.GameModeSurvival, item.Stack{}
	for name, tc := range map[string]struct {
		harm        harm
		gone        bool
		carts, coal int
	}{
		"four punches":         {harm: hits(survival, fist, 4, 0, nil)},
		"five punches":         {hits(survival, fist, 5, 0, nil), true, 1, 70},
		"slow punches":         {harm: hits(survival, fist, 20, 10, nil)},
		"two strokes at once":  {hits(survival, sword, 2, 0, nil), true, 1, 70},
		"a creative punch":     {hits(world.GameModeCreative, fist, 2, 0, nil), true, 0, 70},
		"a spectator's stroke": {harm: hits(world.GameModeSpectator, sword, 1, 0, nil)},
		"a vetoed stroke":      {harm: hits(survival, sword, 1, 0, claim{})},
		"a weak arrow":         {harm: shot(1, false)},
		"a strong arrow":       {shot(3, false), true, 1, 70},
		"a near blast":         {blast(2), true, 1, 70},
		"a far blast":          {harm: blast(9)},
		"a moment of fire":     {harm: bathe(block.Fire{}, 3)},
		"fire":                 {bathe(block.Fire{}, 6), true, 1, 70},
		"lava":                 {bathe(block.Lava{Still: true, Depth: 8}, 2), true, 1, 70},
		"water":                {harm: bathe(block.Water{Still: true, Depth: 8}, 20)},
		"the void": {func(w *testkit.World, c *cart.Cart) {
			w.Teleport(c, testkit.At(0, -120, 0).Vec3())
			w.Until(200, c.Dead)
		}, true, 0, 0},
		"nonsense": {harm: func(w *testkit.World, c *cart.Cart) {
			w.Do(func(*world.Tx) {
				c.Hurt(math.NaN(), entity.VoidDamageSource{})
				c.Hurt(-100, entity.VoidDamageSource{})
				c.Hurt(4, entity.VoidDamageSource{})
			})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorld(t)
			c := w.Cart(cart.Chest, w.Lay("E3")[1])
			w.Stock(c, testkit.Coal(64), testkit.Coal(6))
			tc.harm(w, c)
			if c.Dead() != tc.gone || c.H().Closed() != tc.gone || len(w.Carts()) == 0 != tc.gone {
				t.Errorf("gone = %v, want %v", c.Dead(), tc.gone)
			}
			drops := w.Dropped()
			if carts, coal := testkit.Count(drops, cart.Chest.Item()), testkit.Count(drops, item.Coal{}); carts != tc.carts || coal != tc.coal {
				t.Errorf("dropped %d carts and %d coal, want %d and %d", carts, coal, tc.carts, tc.coal)
			}
		})
	}
}

func TestEachKindDropsItself(t *testing.T) {
	for _, kind := range cart.Kinds() {
		w := testkit.NewWorld(t)
		hits(world.GameModeSurvival, sword, 1, 0, nil)(w, w.Cart(kind, w.Lay("E3")[1]))
		if got := w.Dropped(); len(got) != 1 || testkit.Count(got, kind.Item()) != 1 {
			t.Errorf("a %v cart dropped %v", kind, got)
		}
	}
}

// onSpawn is a world handler that acts whenever an entity is added.
type onSpawn struct {
	world.NopHandler
	do func()
}

func (h onSpawn) HandleEntitySpawn(*world.Tx, world.Entity) { h.do() }

func TestCartHitAgainAsItBreaksDropsOnce(t *testing.T) {
	w := testkit.NewWorld(t)
	c := w.Cart(cart.Chest, w.Lay("E3")[1])
	w.Stock(c, testkit.Coal(5))
	blows := 0
	hit := func() {
		blows++
		if blows < 5 {
			c.Hurt(10, entity.LightningDamageSource{})
		}
	}
	w.Handle(onSpawn{do: hit})
	w.Do(func(*world.Tx) { hit() })
	if got := w.Dropped(); testkit.Count(got, cart.Chest.Item()) != 1 || testkit.Count(got, item.Coal{}) != 5 {
		t.Errorf("dropped %v", got)
	}
}

func TestRiderOfALooseCartTakesItsFall(t *testing.T) {
	for name, tc := range map[string]struct {
		height int
		into   world.Block
		health float64
	}{
		"three blocks": {3, nil, 20},
		"ten blocks":   {10, nil, 13},
		"into water":   {10, block.Water{Still: true, Depth: 8}, 20},
	} {
		w := testkit.NewWorld(t)
		c := w.Cart(cart.Minecart, w.Lay("E3")[1])
		w.Fill(testkit.At(0, -1, 4), testkit.At(2, -1, 6), block.Stone{})
		w.Fill(testkit.At(1, 0, 5), testkit.At(1, 0, 5), tc.into)
		w.Teleport(c, testkit.At(1, tc.height, 5).Vec3Middle().Sub(mgl64.Vec3{0, 0.01}))
		rider := testkit.Seat(t, w, c)
		w.Until(200, func() bool { return testkit.Body(c).Grounded })
		rider.Do(func(_ *world.Tx, p *player.Player) {
			if p.Health() != tc.health {
				t.Errorf("%s: health is %v, want %v", name, p.Health(), tc.health)
			}
		})
	}
}
