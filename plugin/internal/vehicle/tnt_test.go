package vehicle_test

import (
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/enchantment"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// blasts is a world handler that notes the power of each cart's explosion.
type blasts struct {
	world.NopHandler
	veto   bool
	powers []float64
}

func (h *blasts) HandleExplosion(ctx *world.Context, src world.ExplosionSource, _ *[]world.Entity, _ *[]cube.Pos, _ *float64, _ *bool) {
	if by, ok := src.(world.EntityExplosionSource); ok {
		if _, ok := by.Entity.(*cart.Cart); ok {
			h.powers = append(h.powers, src.Size())
		}
	}
	if h.veto {
		ctx.Cancel()
	}
}

func minefield(t *testing.T, track string, opts ...testkit.Option) (*testkit.World, []railphysics.Piece, *blasts) {
	w, h := testkit.NewWorld(t, opts...), &blasts{}
	w.Handle(h)
	return w, w.Lay(track), h
}

func noTNT(s *config.Settings) { s.Carts.TNT = false }

// ram rolls a cart at whatever has been put on the third rail, and gives it time to get there.
func ram(speed float64, ticks int, obstacle func(w *testkit.World)) harm {
	return func(w *testkit.World, c *cart.Cart) {
		obstacle(w)
		c.SetSpeed(speed)
		w.Step(ticks)
	}
}

func plunge(height int) harm {
	return func(w *testkit.World, c *cart.Cart) {
		w.Fill(testkit.At(1, -1, 5), testkit.At(1, -1, 5), block.Stone{})
		w.Teleport(c, testkit.At(1, height, 5).Vec3Middle())
		w.Until(100, func() bool { return c.Dead() || testkit.Body(c).Grounded })
	}
}

func TestTNTTriggers(t *testing.T) {
	const never, atOnce, shortFuse = -1, 0, 38
	wall := func(w *testkit.World) { w.Set(testkit.At(3, 0, 0), block.Stone{}) }
	wagon := func(w *testkit.World) {
		w.Cart(cart.Minecart, railphysics.NewPiece(testkit.At(3, 0, 0), railphysics.EastWest, cube.West, cube.East))
	}
	for name, tc := range map[string]struct {
		harm harm
		// within is the most ticks from the end of harm to the blast, and speed what adds to its power.
		within int
		speed  float64
	}{
		"a crash into a wall": {ram(0.4, 4, wall), atOnce, 0.4},
		"a crash into a cart": {ram(0.4, 4, wagon), atOnce, 0.4},
		"a tap on a wall":     {ram(0.09, 30, wall), never, 0},
		"a flaming arrow":     {shot(3, true), atOnce, 3},
		"a plain arrow":       {shot(1, false), never, 0},
		"a long fall":         {plunge(10), atOnce, 1},
		"a short fall":        {plunge(2), never, 0},
		"fire":                {bathe(block.Fire{}, 1), shortFuse, 0},
		"lava":                {bathe(block.Lava{Still: true, Depth: 8}, 1), shortFuse, 0},
		"a blast":             {blast(6), shortFuse, 0},
		"breaking at rest":    {hits(world.GameModeSurvival, sword, 1, 0, nil), never, 0},
		"breaking at speed": {func(w *testkit.World, c *cart.Cart) {
			c.SetSpeed(0.15)
			hits(world.GameModeSurvival, sword, 1, 0, nil)(w, c)
		}, shortFuse, 0.15},
		"a creative hit at speed": {func(w *testkit.World, c *cart.Cart) {
			c.SetSpeed(0.15)
			hits(world.GameModeCreative, sword, 1, 0, nil)(w, c)
		}, never, 0},
	} {
		t.Run(name, func(t *testing.T) {
			w, track, h := minefield(t, "E12")
			tc.harm(w, w.Cart(cart.TNT, track[1]))
			if tc.within == never {
				w.Step(100)
				if len(h.powers) > 0 {
					t.Error("it exploded")
				}
				return
			}
			w.Until(tc.within, func() bool { return len(h.powers) > 0 })
			if p := h.powers[0]; len(h.powers) != 1 || p < 4 || p > 4+1.5*tc.speed || tc.within == atOnce && p == 4 {
				t.Errorf("powers = %v, want one of 4 and a share of %v", h.powers, 1.5*tc.speed)
			}
			if testkit.Count(w.Dropped(), cart.TNT.Item()) > 0 {
				t.Error("it dropped as well")
			}

			w, track, h = minefield(t, "E12", noTNT)
			tc.harm(w, w.Cart(cart.TNT, track[1]))
			w.Step(100)
			if len(h.powers) > 0 {
				t.Error("it exploded with TNT off")
			}
		})
	}
}

func TestPrimedTNTSparesTheTrack(t *testing.T) {
	for _, veto := range []bool{false, true} {
		w, track, h := minefield(t, "E4 activator E1 plain E4")
		h.veto = veto
		w.Fill(testkit.At(4, 0, 1), testkit.At(4, 0, 1), block.Dirt{})
		c := w.Cart(cart.TNT, track[4])
		if ticks := w.Until(100, c.Dead); ticks != 80 || len(h.powers) != 1 {
			t.Errorf("%d blasts after %d ticks, want 1 after 80", len(h.powers), ticks)
		}
		w.Step(2)
		for _, p := range track {
			if _, ok := w.Block(p.Pos()).(rail.Block); !ok {
				t.Errorf("the rail at %v is gone", p.Pos())
			}
		}
		if _, stands := w.Block(testkit.At(4, 0, 1)).(block.Dirt); stands != veto {
			t.Errorf("with veto %v, the dirt stands: %v", veto, stands)
		}
		if w.Handler() != world.Handler(h) {
			t.Errorf("the world's handler is now a %T", w.Handler())
		}
	}
}

func TestCrashedTNTWrecksTheTrack(t *testing.T) {
	w, track, _ := minefield(t, "E4")
	ram(0.4, 10, func(w *testkit.World) { w.Set(testkit.At(4, 0, 0), block.Stone{}) })(w, w.Cart(cart.TNT, track[1]))
	if _, ok := w.Block(track[3].Pos()).(rail.Block); ok {
		t.Error("the rail under the blast is still there")
	}
}

func TestTNTChainGoesOffOnceEach(t *testing.T) {
	w, track, h := minefield(t, "activator E1 plain E30")
	for i := range 5 {
		w.Cart(cart.TNT, track[4*i])
	}
	w.Stock(w.Cart(cart.Chest, track[21]), testkit.Coal(9))
	w.Until(80+4*38, func() bool { return len(w.Carts()) == 0 })
	if got := testkit.Count(w.Dropped(), item.Coal{}); len(h.powers) != 5 || got != 9 {
		t.Errorf("%d blasts and %d coal, want 5 and 9", len(h.powers), got)
	}
	if w.Handler() != world.Handler(h) {
		t.Errorf("the world's handler is now a %T", w.Handler())
	}
}

func TestTNTTrailerBurnsAsItGoes(t *testing.T) {
	w, track, h := minefield(t, "copper E60 activator E1 plain E200")
	train := w.Train(track[5], cart.TNT)
	bomb := train.Trailers()[0]
	w.Until(100, bomb.Primed)
	if ticks := w.Until(100, bomb.Dead); ticks != 79 || len(h.powers) != 1 || !train.Locomotive().Dead() {
		t.Errorf("%d blasts after %d more ticks; locomotive broken: %v", len(h.powers), ticks, train.Locomotive().Dead())
	}
}

func TestTurningTNTOffPutsFusesOut(t *testing.T) {
	w, track, h := minefield(t, "activator E1")
	c := w.Cart(cart.TNT, track[0])
	w.Until(1, c.Primed)
	if err := w.Trains.Apply(testkit.Settings(noTNT)); err != nil {
		t.Fatal(err)
	}
	w.Step(100)
	if c.Dead() || c.Primed() || len(h.powers) > 0 {
		t.Errorf("dead %v, primed %v, blasts %v", c.Dead(), c.Primed(), h.powers)
	}
}

func TestBlastWaitsForTheLandAroundIt(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		w, h := testkit.Open(t, testkit.NewTrains(t), world.Config{}, ""), &blasts{}
		w.Handle(h)
		c := w.Cart(cart.TNT, w.Lay("E1")[0])
		viewer := world.NewLoader(0, w.World, world.NopViewer{})
		w.Do(func(tx *world.Tx) {
			viewer.Load(tx, 1)
			c.Hurt(1, block.FireDamageSource{})
		})
		w.Await("the longest fuse", func(*world.Tx) bool { return c.Dead() || testkit.Ticks(c) > 40 })
		w.Do(func(tx *world.Tx) {
			if c.Dead() {
				t.Error("it went off beside land that is not loaded")
			}
			viewer.ChangeRadius(tx, 1)
			viewer.Load(tx, 9)
		})
		w.Await("the blast", func(*world.Tx) bool { return len(h.powers) == 1 })
	})
}

func TestFlamingArrowsBlastWaitsForTheHitToEnd(t *testing.T) {
	w, track, h := minefield(t, "E3")
	c := w.Cart(cart.TNT, track[1])
	w.Player(testkit.At(0, 0, 40).Vec3(), world.GameModeSpectator).Do(func(tx *world.Tx, p *player.Player) {
		arrow := tx.AddEntity(entity.NewArrow(world.EntitySpawnOpts{Position: c.Position()}, p))
		arrow.(*entity.Ent).SetOnFire(time.Second)
		for range 2 {
			c.Hurt(6, entity.ProjectileDamageSource{Projectile: arrow, Owner: p})
		}
		if len(h.powers) > 0 {
			t.Error("it exploded inside Hurt")
		}
	})
	if len(h.powers) != 1 {
		t.Errorf("%d blasts, want 1", len(h.powers))
	}
}

// sheltering spares every cart from harm.
type sheltering struct{ plugin.NopHandler }

func (sheltering) HandleHurt(ctx *world.Context, _ *cart.Cart, _ world.DamageSource) { ctx.Cancel() }

// unwearing keeps a player's tools from wearing.
type unwearing struct{ player.NopHandler }

func (unwearing) HandleItemDamage(ctx *player.Context, _ item.Stack, _ *int) { ctx.Cancel() }

func TestPrimingByHand(t *testing.T) {
	flint, charges := item.NewStack(item.FlintAndSteel{}, 1), item.NewStack(item.FireCharge{}, 3)
	fiery := sword.WithEnchantments(item.NewEnchantment(enchantment.FireAspect, 1))
	for name, tc := range map[string]struct {
		held, left item.Stack
		primes     bool
		prepare    func(w *testkit.World, p *player.Player)
		opts       []testkit.Option
	}{
		"flint and steel": {held: flint, left: flint.Damage(1), primes: true},
		"its last use":    {held: flint.WithDurability(1), primes: true},
		"a fire charge":   {held: charges, left: charges.Grow(-1), primes: true},
		"Fire Aspect":     {held: fiery, left: fiery.Damage(1), primes: true},
		"a plain sword":   {held: sword, left: sword},
		"an empty hand":   {},
		"TNT off":         {held: flint, left: flint, opts: []testkit.Option{noTNT}},
		"creative":        {held: charges, left: charges, primes: true, prepare: func(_ *testkit.World, p *player.Player) { p.SetGameMode(world.GameModeCreative) }},
		"vetoed":          {held: flint, left: flint, prepare: func(w *testkit.World, _ *player.Player) { w.Trains.Handle(sheltering{}) }},
		"wear vetoed":     {held: flint, left: flint, primes: true, prepare: func(_ *testkit.World, p *player.Player) { p.Handle(unwearing{}) }},
	} {
		t.Run(name, func(t *testing.T) {
			w, track, h := minefield(t, "E3", tc.opts...)
			c := w.Cart(cart.TNT, track[1])
			user := w.Player(testkit.At(0, 0, 40).Vec3(), world.GameModeSurvival)
			if tc.prepare != nil {
				user.Do(func(_ *world.Tx, p *player.Player) { tc.prepare(w, p) })
			}
			user.Do(func(_ *world.Tx, p *player.Player) {
				p.SetHeldItems(tc.held, item.Stack{})
				// A burning fuse takes nothing more.
				testkit.Click(c, p)
				testkit.Click(c, p)
				if left, _ := p.HeldItems(); !left.Equal(tc.left) {
					t.Errorf("left with %v, want %v", left, tc.left)
				}
			})
			if c.Primed() != tc.primes {
				t.Fatalf("primed: %v", c.Primed())
			}
			if tc.primes && w.Until(100, func() bool { return len(h.powers) > 0 }) != 80 {
				t.Error("the fuse is not 80 ticks")
			}
		})
	}
}
