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
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/leash"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

func TestLineOfCartsCouplesInOneTick(t *testing.T) {
	for name, track := range map[string]string{"straight": "E50", "hairpin": "E10 S1 W40", "hill": "E6 U2 E1 D2 E40"} {
		t.Run(name, func(t *testing.T) {
			l := newLine(t, track)
			var rails []int
			for i := 12; len(rails) < 8; i-- {
				// Carts in the cells round a corner would overlap.
				if !l.track[i].Shape.Curved() {
					rails = append(rails, i)
				}
			}
			carts, train := l.carts(rails...), l.train(13, 0)
			left := carts[7].Position()
			l.Step(1)
			l.coupled(train, carts[:7]...)
			if l.heard.clicks != 7 {
				t.Errorf("%d clicks, want 7", l.heard.clicks)
			}
			for range 60 {
				l.Step(1)
				for i, c := range carts[1:] {
					if gap := l.reading(carts[i]) - l.reading(c); gap < railphysics.Width-tolerance {
						t.Fatalf("carts %d and %d are %.3f apart", i, i+1, gap)
					}
				}
			}
			l.coupled(train, carts[:7]...)
			l.spaced(train)
			l.free(carts[7])
			l.near("the eighth cart's move", carts[7].Position().Sub(left).Len(), 0)
		})
	}
}

func TestEveryKindButAFurnaceCouples(t *testing.T) {
	l := newLine(t, "E20")
	var carts []*cart.Cart
	for i, kind := range []cart.Kind{cart.Minecart, cart.Chest, cart.Hopper, cart.TNT, cart.Dispenser, cart.Furnace, cart.Minecart} {
		// Two cells apart, only the probe finds them. The way they face is no matter.
		carts = append(carts, l.Cart(kind, l.track[14-2*i].Reverse()))
	}
	train := l.standing(16, 0)
	l.Step(2)
	l.coupled(train, carts[:5]...)
	l.spaced(train)
	l.free(carts[6])
	for _, c := range train.Trailers() {
		l.near("a trailer's yaw", c.Rotation().Yaw(), -90)
	}
}

func TestWhatDoesNotCouple(t *testing.T) {
	for name, place := range map[string]func(l *line, train *locomotive.Train){
		"out of reach":         func(l *line, _ *locomotive.Train) { l.carts(2) },
		"ahead":                func(l *line, _ *locomotive.Train) { l.carts(6) },
		"tagged as in a train": func(l *line, _ *locomotive.Train) { l.carts(4)[0].AddTag(cart.TagTrain) },
		"on the next track": func(l *line, _ *locomotive.Train) {
			l.Cart(cart.Minecart, l.LayAt(l.track[0].Pos().Side(cube.FaceSouth), "E9")[4])
		},
		"across a break": func(l *line, _ *locomotive.Train) {
			l.carts(3)
			l.put(l.track[4].Pos(), nil)
		},
		"off the rails": func(l *line, _ *locomotive.Train) {
			l.carts(4)
			l.put(l.track[4].Pos(), nil)
		},
		"without fuel": func(l *line, train *locomotive.Train) {
			l.carts(4)
			l.Do(func(tx *world.Tx) { train.SetFuel(tx, 0) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLine(t, "E9")
			train := l.standing(5, 0)
			place(l, train)
			l.Step(5)
			l.coupled(train)
		})
	}
}

func TestTrailerOfAnotherTrainIsNotTaken(t *testing.T) {
	l := newLine(t, "E9")
	between, first := l.carts(4), l.standing(5, 0)
	second := l.Train(l.track[3].Reverse())
	l.Do(second.Stop)
	l.Step(5)
	l.coupled(first, between...)
	l.coupled(second)
}

func TestFullRingCouplesEachCartOnce(t *testing.T) {
	for _, ring := range []string{"E2 S2 W2 N2", "E3 S2 W3 N2", "E4 S3 W4 N3"} {
		l := newLine(t, ring, func(s *config.Settings) { s.Trains.MaxTrailers, s.Trains.SpeedPenalty = 31, 0.01 })
		train := l.train(1, 0)
		var carts []*cart.Cart
		for i := len(l.track) - 1; i > 1; i-- {
			if !l.track[i].Shape.Curved() {
				carts = append(carts, l.carts(i)...)
			}
		}
		l.Step(200)
		l.coupled(train, carts...)
		if l.heard.clicks != len(carts) || train.Locomotive().Speed() == 0 {
			t.Errorf("%s: %d couplings of %d carts, speed %v", ring, l.heard.clicks, len(carts), train.Locomotive().Speed())
		}
	}
}

func TestDisconnecting(t *testing.T) {
	for why, act := range map[trailer.Reason]func(l *line, train *locomotive.Train, c *cart.Cart){
		trailer.Removed:  func(l *line, _ *locomotive.Train, c *cart.Cart) { l.Do(c.Remove) },
		trailer.Untagged: func(_ *line, _ *locomotive.Train, c *cart.Cart) { c.RemoveTag(cart.TagTrain) },
		trailer.Stalled:  func(l *line, _ *locomotive.Train, c *cart.Cart) { l.put(testkit.Body(c).Piece.Pos(), nil) },
		trailer.Released: func(l *line, train *locomotive.Train, c *cart.Cart) {
			l.Do(func(tx *world.Tx) { train.Uncouple(tx, c) })
		},
	} {
		t.Run(why.String(), func(t *testing.T) {
			l := newLine(t, "E20")
			train := l.standing(10, 4)
			carts := train.Trailers()
			l.Step(100)
			l.coupled(train, carts...)

			act(l, train, carts[1])
			l.Step(5)
			l.coupled(train, carts[0])
			l.free(carts[2:]...)
			if want := slices.Repeat([]trailer.Reason{why}, 3); !slices.Equal(l.told.reasons, want) || len(l.heard.snaps) != 3 {
				t.Fatalf("reasons %v and %d sounds, want three of each", l.told.reasons, len(l.heard.snaps))
			}
			for i, pos := range l.heard.snaps {
				l.near("the distance from a cart to its sound", level(pos.Sub(carts[i+1].Position())), 0)
			}
		})
	}
}

func TestLosingTheLocomotiveFreesItsTrailers(t *testing.T) {
	for name, lose := range map[string]func(l *line, loco *cart.Cart){
		"broken":     func(l *line, loco *cart.Cart) { l.Do(loco.Remove) },
		"taken out":  func(l *line, loco *cart.Cart) { l.Do(func(tx *world.Tx) { tx.RemoveEntity(loco) }) },
		"teleported": func(l *line, loco *cart.Cart) { l.move(loco, 15) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLine(t, "E40")
			train := l.train(10, 3)
			carts := train.Trailers()
			l.Step(10)
			lose(l, train.Locomotive())
			l.Step(1)
			l.free(carts...)
			if want := slices.Repeat([]trailer.Reason{trailer.Abandoned}, 3); !slices.Equal(l.told.reasons, want) {
				t.Errorf("reasons %v, want %v", l.told.reasons, want)
			}
		})
	}
}

func TestTagsWithoutALocomotiveLastSixtyTicks(t *testing.T) {
	l := newLine(t, "E20")
	c := l.carts(2)[0]
	c.AddTag(cart.TagTrain)
	c.AddTag(cart.TagTrainMove)
	c.SetSpeed(0.4)
	l.Step(60)
	if l.near("the reading of a cart that waits to be moved", l.reading(c), 2.5); len(c.Tags()) != 2 {
		t.Fatalf("tags %v after 60 ticks", c.Tags())
	}
	l.Step(1)
	l.free(c)
	l.near("its reading once it is free", l.reading(c), 2.89)
}

func TestRopeWithoutALocomotiveLastsSixtyTicks(t *testing.T) {
	l := newLine(t, "E9")
	carts := l.carts(4, 2)
	l.Do(func(tx *world.Tx) {
		new(leash.Chain).Update(vehicle.Enter(tx), []*vehicle.Cart{testkit.Vehicle(carts[0]), testkit.Vehicle(carts[1])}, 1)
	})
	// A rope tied between ticks dates from the next one.
	l.Step(1)
	if ticks := l.Until(100, func() bool { return testkit.LeashHolder(carts[1]) == nil }); ticks != 60 {
		t.Errorf("the rope went after %d ticks", ticks)
	}
}

func TestRopesAreRefreshedEveryTwentyTicks(t *testing.T) {
	l := newLine(t, "E9")
	c := l.standing(5, 1).Trailers()[0]
	l.Step(1)
	for round := range 3 {
		tied := testkit.Vehicle(c).Leash().Shown
		if ticks := l.Until(20, func() bool { return testkit.Vehicle(c).Leash().Shown != tied }); round > 0 && ticks != 20 {
			t.Errorf("refreshed after %d ticks", ticks)
		}
	}
}

func TestRopesCanBeSwitchedOff(t *testing.T) {
	l := newLine(t, "E20")
	train := l.train(5, 1)
	c := train.Trailers()[0]
	l.Step(1)
	l.apply(func(s *config.Settings) { s.Leash.Enabled = false })
	if l.Step(1); testkit.LeashHolder(c) != nil || c.Locomotive() == nil {
		t.Error("the rope should go, and the coupling stay")
	}
	l.apply()
	l.Step(1)
	l.coupled(train, c)
}

func TestTrainsCanBeSwitchedOffAndOn(t *testing.T) {
	off := func(s *config.Settings) { s.Trains.Enabled = false }
	l := newLine(t, "E40")
	train := l.Train(l.track[10], cart.Chest, cart.Minecart)
	carts, coal := train.Trailers(), item.NewStack(item.Coal{}, 5)
	l.Do(func(tx *world.Tx) {
		train.Stop(tx)
		_, _ = carts[0].Inventory().AddItem(coal)
	})
	l.apply(off)
	l.Step(100)
	l.free(carts...)

	l.apply()
	l.Step(1)
	l.coupled(train, carts...)
	if !carts[0].Inventory().ContainsItem(coal) || train.Fire().Fuel != locomotive.MaxFuel {
		t.Error("cargo or fuel was lost")
	}

	l.apply(off)
	l.start(train)
	l.Step(30)
	l.near("the speed of a furnace cart with no penalty", train.Locomotive().Speed(), 0.4)
}

func TestMaxTrailersAndSpeedPenalty(t *testing.T) {
	l := newLine(t, "E70", func(s *config.Settings) { s.Trains.MaxTrailers, s.Trains.SpeedPenalty = 9, 0.02 })
	carts, train := l.carts(10, 9, 8, 7, 6, 5, 4, 3, 2, 1), l.train(11, 0)
	l.Step(40)
	l.coupled(train, carts[:9]...)
	l.near("the speed of ten carts", train.Locomotive().Speed(), 0.4*0.8)

	l.apply(func(s *config.Settings) { s.Trains.MaxTrailers, s.Trains.SpeedPenalty = 2, 0.25 })
	l.Step(40)
	l.coupled(train, carts[:2]...)
	l.free(carts[2:]...)
	l.near("the speed of three carts", train.Locomotive().Speed(), 0.4*0.25)
}
