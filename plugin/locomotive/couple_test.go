package locomotive_test

import (
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

func TestLineOfCartsCouplesInOneTick(t *testing.T) {
	for name, track := range map[string]string{"straight": "E50", "hairpin": "E10 S1 W40", "hill": "E6 U2 E1 D2 E40"} {
		t.Run(name, func(t *testing.T) {
			l := testkit.NewLine(t, track)
			var rails []int
			for i := 12; len(rails) < 8; i-- {
				// Carts in the cells round a corner would overlap.
				if !l.Track[i].Shape.Curved() {
					rails = append(rails, i)
				}
			}
			carts, train := l.CartsAt(rails...), l.TrainAt(13, 0)
			left := carts[7].Position()
			l.Step(1)
			l.WantCoupled(train, carts[:7]...)
			if l.Heard.Clicks != 7 {
				t.Errorf("%d clicks, want 7", l.Heard.Clicks)
			}
			for range 60 {
				l.Step(1)
				for i, c := range carts[1:] {
					if gap := l.Reading(carts[i]) - l.Reading(c); gap < railphysics.Width-testkit.Tolerance {
						t.Fatalf("carts %d and %d are %.3f apart", i, i+1, gap)
					}
				}
			}
			l.WantCoupled(train, carts[:7]...)
			l.WantSpaced(train)
			l.WantFree(carts[7])
			l.WantNear("the eighth cart's move", carts[7].Position().Sub(left).Len(), 0)
		})
	}
}

func TestEveryKindButAFurnaceCouples(t *testing.T) {
	l := testkit.NewLine(t, "E20")
	var carts []*cart.Cart
	for i, kind := range []cart.Kind{cart.Minecart, cart.Chest, cart.Hopper, cart.TNT, cart.Dispenser, cart.Furnace, cart.Minecart} {
		// Two cells apart, only the probe finds them. The way they face is no matter.
		carts = append(carts, l.Cart(kind, l.Track[14-2*i].Reverse()))
	}
	train := l.StandingAt(16, 0)
	l.Step(2)
	l.WantCoupled(train, carts[:5]...)
	l.WantSpaced(train)
	l.WantFree(carts[6])
	for _, c := range train.Trailers() {
		l.WantNear("a trailer's yaw", c.Rotation().Yaw(), -90)
	}
}

func TestWhatDoesNotCouple(t *testing.T) {
	for name, place := range map[string]func(l *testkit.Line, train *locomotive.Train){
		"out of reach":         func(l *testkit.Line, _ *locomotive.Train) { l.CartsAt(2) },
		"ahead":                func(l *testkit.Line, _ *locomotive.Train) { l.CartsAt(6) },
		"tagged as in a train": func(l *testkit.Line, _ *locomotive.Train) { l.CartsAt(4)[0].AddTag(cart.TagTrain) },
		"on the next track": func(l *testkit.Line, _ *locomotive.Train) {
			l.Cart(cart.Minecart, l.LayAt(l.Track[0].Pos().Side(cube.FaceSouth), "E9")[4])
		},
		"across a break": func(l *testkit.Line, _ *locomotive.Train) {
			l.CartsAt(3)
			l.Put(l.Track[4].Pos(), nil)
		},
		"off the rails": func(l *testkit.Line, _ *locomotive.Train) {
			l.CartsAt(4)
			l.Put(l.Track[4].Pos(), nil)
		},
		"without fuel": func(l *testkit.Line, train *locomotive.Train) {
			l.CartsAt(4)
			l.Do(func(tx *world.Tx) { train.SetFuel(tx, 0) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := testkit.NewLine(t, "E9")
			train := l.StandingAt(5, 0)
			place(l, train)
			l.Step(5)
			l.WantCoupled(train)
		})
	}
}

func TestTrailerOfAnotherTrainIsNotTaken(t *testing.T) {
	l := testkit.NewLine(t, "E9")
	between, first := l.CartsAt(4), l.StandingAt(5, 0)
	second := l.Train(l.Track[3].Reverse())
	l.Do(second.Stop)
	l.Step(5)
	l.WantCoupled(first, between...)
	l.WantCoupled(second)
}

func TestFullRingCouplesEachCartOnce(t *testing.T) {
	for _, ring := range []string{"E2 S2 W2 N2", "E3 S2 W3 N2", "E4 S3 W4 N3"} {
		l := testkit.NewLine(t, ring, func(s *config.Settings) { s.Trains.MaxTrailers, s.Trains.SpeedPenalty = 31, 0.01 })
		train := l.TrainAt(1, 0)
		var carts []*cart.Cart
		for i := len(l.Track) - 1; i > 1; i-- {
			if !l.Track[i].Shape.Curved() {
				carts = append(carts, l.CartsAt(i)...)
			}
		}
		l.Step(200)
		l.WantCoupled(train, carts...)
		if l.Heard.Clicks != len(carts) || train.Locomotive().Speed() == 0 {
			t.Errorf("%s: %d couplings of %d carts, speed %v", ring, l.Heard.Clicks, len(carts), train.Locomotive().Speed())
		}
	}
}

func TestDisconnecting(t *testing.T) {
	for why, act := range map[trailer.Reason]func(l *testkit.Line, train *locomotive.Train, c *cart.Cart){
		trailer.Removed:  func(l *testkit.Line, _ *locomotive.Train, c *cart.Cart) { l.Do(c.Remove) },
		trailer.Untagged: func(_ *testkit.Line, _ *locomotive.Train, c *cart.Cart) { c.RemoveTag(cart.TagTrain) },
		trailer.Stalled:  func(l *testkit.Line, _ *locomotive.Train, c *cart.Cart) { l.Put(testkit.Body(c).Piece.Pos(), nil) },
		trailer.Released: func(l *testkit.Line, train *locomotive.Train, c *cart.Cart) {
			l.Do(func(tx *world.Tx) { train.Uncouple(tx, c) })
		},
	} {
		t.Run(why.String(), func(t *testing.T) {
			l := testkit.NewLine(t, "E20")
			train := l.StandingAt(10, 4)
			carts := train.Trailers()
			l.Step(100)
			l.WantCoupled(train, carts...)

			act(l, train, carts[1])
			l.Step(5)
			l.WantCoupled(train, carts[0])
			l.WantFree(carts[2:]...)
			if want := slices.Repeat([]trailer.Reason{why}, 3); !slices.Equal(l.Told.Reasons, want) || len(l.Heard.Snaps) != 3 {
				t.Fatalf("reasons %v and %d sounds, want three of each", l.Told.Reasons, len(l.Heard.Snaps))
			}
			for i, pos := range l.Heard.Snaps {
				l.WantNear("the distance from a cart to its sound", testkit.LevelLength(pos.Sub(carts[i+1].Position())), 0)
			}
		})
	}
}

func TestLosingTheLocomotiveFreesItsTrailers(t *testing.T) {
	for name, lose := range map[string]func(l *testkit.Line, loco *cart.Cart){
		"broken":     func(l *testkit.Line, loco *cart.Cart) { l.Do(loco.Remove) },
		"taken out":  func(l *testkit.Line, loco *cart.Cart) { l.Do(func(tx *world.Tx) { tx.RemoveEntity(loco) }) },
		"teleported": func(l *testkit.Line, loco *cart.Cart) { l.Shift(loco, 15) },
	} {
		t.Run(name, func(t *testing.T) {
			l := testkit.NewLine(t, "E40")
			train := l.TrainAt(10, 3)
			carts := train.Trailers()
			l.Step(10)
			lose(l, train.Locomotive())
			l.Step(1)
			l.WantFree(carts...)
			if want := slices.Repeat([]trailer.Reason{trailer.Abandoned}, 3); !slices.Equal(l.Told.Reasons, want) {
				t.Errorf("reasons %v, want %v", l.Told.Reasons, want)
			}
		})
	}
}

func TestTagsWithoutALocomotiveLastSixtyTicks(t *testing.T) {
	l := testkit.NewLine(t, "E20")
	c := l.CartsAt(2)[0]
	c.AddTag(cart.TagTrain)
	c.AddTag(cart.TagTrainMove)
	c.SetSpeed(0.4)
	l.Step(60)
	l.WantNear("the reading of a cart that waits to be moved", l.Reading(c), 2.5)
	if len(c.Tags()) != 2 {
		t.Fatalf("tags %v after 60 ticks", c.Tags())
	}
	l.Step(1)
	l.WantFree(c)
	l.WantNear("its reading once it is free", l.Reading(c), 2.89)
}

func TestTrainsCanBeSwitchedOffAndOn(t *testing.T) {
	off := func(s *config.Settings) { s.Trains.Enabled = false }
	l := testkit.NewLine(t, "E40")
	train := l.Train(l.Track[10], cart.Chest, cart.Minecart)
	carts, coal := train.Trailers(), item.NewStack(item.Coal{}, 5)
	l.Do(func(tx *world.Tx) {
		train.Stop(tx)
		_, _ = carts[0].Inventory().AddItem(coal)
	})
	l.Apply(off)
	l.Step(100)
	l.WantFree(carts...)

	l.Apply()
	l.Step(1)
	l.WantCoupled(train, carts...)
	if !carts[0].Inventory().ContainsItem(coal) || train.Fire().Fuel != locomotive.MaxFuel {
		t.Error("cargo or fuel was lost")
	}

	l.Apply(off)
	l.Start(train)
	l.Step(30)
	l.WantNear("the speed of a furnace cart with no penalty", train.Locomotive().Speed(), 0.4)
}

func TestMaxTrailersAndSpeedPenalty(t *testing.T) {
	l := testkit.NewLine(t, "E70", func(s *config.Settings) { s.Trains.MaxTrailers, s.Trains.SpeedPenalty = 9, 0.02 })
	carts, train := l.CartsAt(10, 9, 8, 7, 6, 5, 4, 3, 2, 1), l.TrainAt(11, 0)
	l.Step(40)
	l.WantCoupled(train, carts[:9]...)
	l.WantNear("the speed of ten carts", train.Locomotive().Speed(), 0.4*0.8)

	l.Apply(func(s *config.Settings) { s.Trains.MaxTrailers, s.Trains.SpeedPenalty = 2, 0.25 })
	l.Step(40)
	l.WantCoupled(train, carts[:2]...)
	l.WantFree(carts[2:]...)
	l.WantNear("the speed of three carts", train.Locomotive().Speed(), 0.4*0.25)
}
