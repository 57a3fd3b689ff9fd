package vehicle_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// stepApart steps w, and ends the test if carts that are not in one train ever overlap.
func stepApart(t *testing.T, w *testkit.World, ticks int) {
	t.Helper()
	carts := w.Carts()
	for tick := range ticks {
		w.Step(1)
		for i, a := range carts {
			for _, b := range carts[:i] {
				coupled := a.Locomotive() != nil && a.Locomotive() == b.Locomotive()
				if !coupled && railphysics.Box(a.Position()).Grow(-0.001).IntersectsWith(railphysics.Box(b.Position())) {
					t.Fatalf("tick %d: the %v at %.3f is inside the %v at %.3f", tick, a.Kind(), a.Position(), b.Kind(), b.Position())
				}
			}
		}
	}
}

func TestBumpPassesOnOnlyAShove(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E20")
	// The older cart moves first, so nothing else has happened to it by the end of the tick.
	resting, mover := w.Cart(cart.Chest, track[8]), w.Cart(cart.Minecart, track[5])
	mover.SetSpeed(0.4)
	w.Until(10, func() bool { return resting.Speed() > 0 })
	if a, b := mover.Velocity().X(), resting.Velocity().X(); !testkit.Near(a, -0.05) || !testkit.Near(b, 0.05) {
		t.Errorf("they part at %.3f and %.3f, want -0.05 and 0.05", a, b)
	}
}

func TestPushImmunity(t *testing.T) {
	pushers := map[string]func(w *testkit.World, target *cart.Cart, behind railphysics.Piece){
		"walker": func(w *testkit.World, target *cart.Cart, _ railphysics.Piece) {
			w.Player(target.Position().Sub(mgl64.Vec3{0.6}), world.GameModeSurvival)
		},
		"cart": func(w *testkit.World, _ *cart.Cart, behind railphysics.Piece) {
			w.Cart(cart.Minecart, behind).SetSpeed(0.4)
		},
	}
	for name, push := range pushers {
		for _, kind := range []cart.Kind{cart.Minecart, cart.Furnace} {
			for _, immunity := range []bool{true, false} {
				w := testkit.NewWorld(t, func(s *config.Settings) { s.Physics.PushImmunity = immunity })
				track := w.Lay("E20")
				c := w.Cart(kind, track[8])
				if kind != cart.Furnace {
					c.AddTag(cart.TagTrain)
				}
				from := c.Position()
				push(w, c, track[6])
				w.Step(20)
				// A furnace cart keeps its own speed in a bump even without immunity.
				if moved := c.Position() != from; moved != (!immunity && (name == "walker" || kind != cart.Furnace)) {
					t.Errorf("a %s against a %v, immunity %v: moved = %v", name, kind, immunity, moved)
				}
			}
		}
	}
}

func TestWalkerPushesALooseCart(t *testing.T) {
	for mode, want := range map[world.GameMode]float64{world.GameModeSurvival: 0.05, world.GameModeSpectator: 0} {
		w := testkit.NewWorld(t)
		c := w.Cart(cart.Chest, w.Lay("E20")[8])
		walker := w.Player(c.Position().Sub(mgl64.Vec3{0.6}), mode)
		w.Step(1)
		walker.Do(func(_ *world.Tx, p *player.Player) {
			if got, back := c.Velocity().X(), p.Velocity().X(); !testkit.Near(got, want) || !testkit.Near(back, -want/4) {
				t.Errorf("%T: the cart got %.4f and the walker %.4f, want %v and a quarter back", mode, got, back, want)
			}
		})
	}
}

func TestWalkerStopsALooseCartButNotATrain(t *testing.T) {
	w := testkit.NewWorld(t)
	w.Fill(testkit.At(0, -1, -5), testkit.At(160, -1, 25), block.Stone{})
	c := w.Cart(cart.Chest, w.Lay("copper E20")[2])
	c.SetSpeed(2)
	w.Player(testkit.At(10, 0, 0).Vec3Middle(), world.GameModeSurvival)
	train := w.Train(w.LayAt(testkit.At(0, 0, 10), "E160")[5], testkit.Minecarts(3)...)
	walker := w.Player(testkit.At(20, 0, 10).Vec3Middle(), world.GameModeSurvival)
	w.Step(30)
	from := train.Locomotive().Position()
	w.Step(50)

	// Half a cart and half a player lie between their centres.
	if gap := testkit.At(10, 0, 0).Vec3Middle().X() - c.Position().X(); !testkit.Near(gap, 0.49+0.3) || c.Speed() != 0 {
		t.Errorf("the loose cart is %.3f short of the walker, at %v", gap, c.Speed())
	}
	if run := train.Locomotive().Position().Sub(from).Len(); !testkit.Near(run, 50*0.32) {
		t.Errorf("the train went %.3f, want 16", run)
	}
	walker.Do(func(_ *world.Tx, p *player.Player) {
		if aside := math.Abs(p.Position().Z() - from.Z()); aside < 0.79 || p.Health() < 20 {
			t.Errorf("the walker is %.2f from the line, with %v health", aside, p.Health())
		}
	})
}

func TestLocomotivePushesLooseCartsAlong(t *testing.T) {
	for _, loose := range []int{1, 3} {
		w := testkit.NewWorld(t)
		track := w.Lay("E200")
		train := w.Train(track[5], cart.Minecart)
		for i := range loose {
			w.Cart(cart.Minecart, track[6+i])
		}
		from := train.Locomotive().Position()
		stepApart(t, w, 300)
		testkit.WantSpaced(t, train, 1)
		if run := train.Locomotive().Position().Sub(from).Len(); run < 10 {
			t.Errorf("behind %d carts, the train went only %.1f", loose, run)
		}
	}
}

func TestTrainIsStoppedStillSpaced(t *testing.T) {
	for name, obstruct := range map[string]func(w *testkit.World, end railphysics.Piece){
		"a wall": func(w *testkit.World, end railphysics.Piece) { w.Set(end.Pos(), block.Stone{}) },
		"a stuck cart": func(w *testkit.World, end railphysics.Piece) {
			w.Cart(cart.Chest, end)
			w.Set(testkit.At(101, 0, 0), block.Stone{})
		},
		"a cold locomotive": func(w *testkit.World, end railphysics.Piece) { w.Cart(cart.Furnace, end) },
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorld(t, testkit.NoKeepDistance)
			track := w.Lay("copper E101")
			train := w.Train(track[12], testkit.Minecarts(7)...)
			obstruct(w, track[100])
			stepApart(t, w, 200)
			testkit.WantSpaced(t, train, 7)
			loco := train.Locomotive()
			if short := float64(track[100].Pos().X()) - loco.Position().X(); math.Abs(short-0.49) > 0.03 || loco.Speed() > 0.025 {
				t.Errorf("the locomotive is %.3f short of it, at %.3f", short, loco.Speed())
			}
		})
	}
}

func TestNothingPassesHeadOn(t *testing.T) {
	for offset := range 8 {
		w := testkit.NewWorld(t, testkit.NoKeepDistance)
		track := w.Lay("copper E200")
		east, west := w.Train(track[5+offset], cart.Chest), w.Train(track[190].Reverse(), cart.Chest)
		track = w.Wall(w.LayAt(testkit.At(0, 0, 3), "copper E60"))
		w.Set(testkit.At(-1, 0, 3), block.Stone{})
		a, b := w.Cart(cart.Chest, track[20+offset]), w.Cart(cart.Chest, track[40].Reverse())
		a.SetSpeed(2)
		b.SetSpeed(2)
		stepApart(t, w, 120)
		testkit.WantSpaced(t, east, 1)
		testkit.WantSpaced(t, west, 1)
		if gap := west.Locomotive().Position().X() - east.Locomotive().Position().X(); !testkit.Near(gap, 0.98) {
			t.Errorf("offset %d: the locomotives are %.3f apart, want them touching", offset, gap)
		}
		if a.Position().X() > b.Position().X() {
			t.Errorf("offset %d: the loose carts changed places: %v and %v", offset, a.Position(), b.Position())
		}
	}
}

func TestNothingPassesThroughAtACrossing(t *testing.T) {
	testkit.SkipShort(t)
	for offset := range 16 {
		w := testkit.NewWorld(t, testkit.NoKeepDistance)
		across := w.LayAt(testkit.At(60, 0, -60), "copper S260")
		along := w.Lay("copper E260")
		first, second := w.Train(along[12], testkit.Minecarts(7)...), w.Train(across[12+offset], testkit.Minecarts(7)...)
		w.Cart(cart.Chest, across[30+offset]).SetSpeed(0.7)
		stepApart(t, w, 160)
		for _, train := range []*locomotive.Train{first, second} {
			testkit.WantSpaced(t, train, 7)
			if p := train.Locomotive().Position(); p.X()+p.Z() < 100 {
				t.Errorf("offset %d: a train is stuck at %.1f", offset, p)
			}
		}
	}
}

func TestJostlingCartsNeverOverlap(t *testing.T) {
	for seed := range uint64(10) {
		r := rand.New(rand.NewPCG(seed, 0))
		w := testkit.NewWorld(t, testkit.NoKeepDistance)
		track := w.Lay("copper E6 U2 E3 D2 E6 S8 W4 S4 W15 N12")
		w.Train(track[6], testkit.Minecarts(3)...)
		var loose []*cart.Cart
		for i := range 8 {
			loose = append(loose, w.Cart(cart.Minecart, track[12+5*i]))
		}
		for range 15 {
			loose[r.IntN(len(loose))].SetSpeed(4*r.Float64() - 2)
			stepApart(t, w, 20)
		}
	}
}
