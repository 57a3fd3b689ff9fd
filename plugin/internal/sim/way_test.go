package sim_test

import (
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/sim"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
)

// standoff is a stopped, locked train of alex's with the line to Harbour before it, and a stranger.
type standoff struct {
	*testkit.World
	t        *testing.T
	track    []railphysics.Piece
	train    *locomotive.Train
	stranger testkit.Player
}

// newStandoff lays the line on open ground, or else on a viaduct.
func newStandoff(t *testing.T, w *testkit.World, ground bool) *standoff {
	s := &standoff{World: w, t: t, track: w.Wall(w.Lay("E44"))}
	if ground {
		w.Fill(testkit.At(0, -1, -1), testkit.At(39, -1, 1), block.Stone{})
	}
	w.OpenStation(s.track[42], "Harbour\n600")
	s.train = lockedTrain(t, w, s.track[4], cart.Minecart)
	s.stranger = w.Player(testkit.At(0, 0, 9).Vec3(), world.GameModeCreative)
	return s
}

func (s *standoff) start(timetable string) {
	s.Do(func(tx *world.Tx) {
		if err := s.Trains.SetTimetable(tx, s.train.ID(), timetable); err != nil {
			s.t.Error(err)
		}
		s.train.Start(tx)
	})
}

func (s *standoff) arrived() bool { return s.train.Summary().Station == "Harbour" }

func (s *standoff) trust() {
	if err := sim.ServerOf(s.World.World).Owners.Trust(alex.ID, s.stranger.UUID()); err != nil {
		s.t.Fatal(err)
	}
}

// trainOn places a stopped train of the player given, which is locked or not.
func (s *standoff) trainOn(on railphysics.Piece, of uuid.UUID, locked bool, trailers ...cart.Kind) *locomotive.Train {
	train := s.StoppedTrain(on, trailers...)
	for _, lock := range []bool{true, locked} {
		if err := testkit.Vehicle(train.Locomotive()).SetLocked(owner.Actor{ID: of}, lock); err != nil {
			s.t.Fatal(err)
		}
	}
	return train
}

func (s *standoff) may(e wire.Edit) bool { return s.stranger.Edit(e, func() {}) }

func TestLockedTrainClearsAStrangersCart(t *testing.T) {
	for _, ground := range []bool{true, false} {
		s := newStandoff(t, testkit.NewWorld(t), ground)
		chest := placeCart(s.World, s.stranger, vehicle.Chest, s.track[25])
		s.Stock(chest, item.NewStack(item.Diamond{}, 20))
		s.start("Harbour")
		s.Until(300, s.arrived)

		whole := !chest.Dead() && !testkit.Body(chest).OnRails && cube.PosFromVec3(chest.Position()) == testkit.At(25, 0, 1)
		dropped := s.Dropped()
		diamonds := testkit.Count(append(chest.Inventory().Items(), dropped...), item.Diamond{})
		if whole != ground || diamonds != 20 || (testkit.Count(dropped, vehicle.Chest.Item()) == 1) == ground {
			t.Errorf("with ground %v, the cart is at %v with %v, and %v is dropped", ground, chest.Position(), chest.Inventory(), dropped)
		}
		testkit.WantSpaced(t, s.train, 1)
	}
}

func TestLockedTrainPushesTheCartsThatItDoesNotOutrank(t *testing.T) {
	for name, place := range map[string]func(s *standoff) *cart.Cart{
		"nobody's": func(s *standoff) *cart.Cart { return s.Cart(cart.Chest, s.track[25]) },
		"a friend's": func(s *standoff) *cart.Cart {
			s.trust()
			return placeCart(s.World, s.stranger, vehicle.Chest, s.track[25])
		},
		"locked, with no room beside it": func(s *standoff) *cart.Cart {
			s.Fill(testkit.At(0, 0, -1), testkit.At(39, 2, -1), block.Stone{})
			s.Fill(testkit.At(0, 0, 1), testkit.At(39, 2, 1), block.Stone{})
			theirs := s.trainOn(s.track[27], s.stranger.UUID(), true, cart.Chest)
			chest := theirs.Trailers()[0]
			s.Do(theirs.Locomotive().Remove)
			return chest
		},
	} {
		s := newStandoff(t, testkit.NewWorld(t), true)
		c := place(s)
		s.start("")
		s.Until(200, func() bool { return east(s.train.Summary()) > 30 })
		if c.Dead() || !testkit.Body(c).OnRails {
			t.Errorf("a cart that is %s was cleared away", name)
		}
	}
}

func TestRiderIsPutAsideOnlyOnceTheyBlockALockedTrain(t *testing.T) {
	s := newStandoff(t, testkit.NewWorld(t), true)
	s.Fill(testkit.At(40, -1, -1), testkit.At(43, -1, -1), block.Stone{})
	s.Set(s.track[42].Pos().Side(cube.FaceSouth), nil)
	c := s.Cart(cart.Minecart, s.track[25])
	rider := testkit.Seat(t, s.World, c)
	s.start("")
	s.Until(400, func() bool { return !testkit.Body(c).OnRails })
	if c.Position().X() < testkit.At(42, 0, 0).Vec3().X() || testkit.Vehicle(c).Rider() != rider.EntityHandle {
		t.Errorf("the cart is at %v with the rider %v", c.Position(), testkit.Vehicle(c).Rider())
	}
}

func TestLockedTrainClearsAStrangersOpenTrain(t *testing.T) {
	for _, c := range []struct {
		timetable string
		headOn    bool
	}{{"", false}, {"Harbour", false}, {"", true}, {"Harbour", true}} {
		s := newStandoff(t, testkit.NewWorld(t), true)
		theirs := s.trainOn(s.track[28].Reverse(), s.stranger.UUID(), false, cart.Chest)
		carts := theirs.Carts()
		s.Stock(carts[1], item.NewStack(item.Diamond{}, 20))
		if c.headOn {
			s.Do(func(tx *world.Tx) { theirs.Start(tx) })
		}
		s.start(c.timetable)
		if ticks := s.Until(1000, s.arrived); ticks < 600 {
			t.Errorf("%+v: it was through in %d ticks", c, ticks)
		}
		if carts[0].Dead() || carts[1].Dead() || theirs.Fire().Lit || testkit.ItemTotal(carts[1].Inventory().Items()) != 20 {
			t.Errorf("%+v: the stranger's train is %+v", c, theirs.Summary())
		}
	}
}

func TestStrangersTrainIsClearedOutOfSight(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		s := newStandoff(t, f.Open(), true)
		s.trainOn(s.track[28], s.stranger.UUID(), false)
		s.start("Harbour")
		w := f.Unloading()
		time.Sleep(50 * time.Second)
		if list := w.List(); len(list) != 2 || list[0].Station != "Harbour" {
			t.Errorf("the trains are %+v", list)
		}
	})
}

func TestLockedTrainInTheWayLosesOnlyItsHoldOnTheTrack(t *testing.T) {
	s := newStandoff(t, testkit.NewWorld(t), true)
	theirs := s.trainOn(s.track[12].Reverse(), s.stranger.UUID(), true)
	s.Do(func(tx *world.Tx) { theirs.Start(tx) })
	under := wire.Edit{Kind: wire.Break, Pos: s.track[4].Pos()}
	s.Step(1100)
	if s.may(under) {
		t.Error("its rail could be broken within a minute")
	}
	s.Step(200)
	if !s.may(under) || !testkit.Body(s.train.Locomotive()).OnRails {
		t.Errorf("with the other %+v, its rail cannot be broken, or it has been moved", theirs.Summary())
	}
}

func TestStrangerCannotBreakTheTrackOfALockedTrain(t *testing.T) {
	s := newStandoff(t, testkit.NewWorld(t), true)
	for pos, want := range map[cube.Pos]bool{
		testkit.At(0, 0, 0): true, testkit.At(3, 0, 0): false, testkit.At(4, -1, 0): false, testkit.At(4, -1, 1): true,
		testkit.At(20, 0, 0): false, testkit.At(21, 0, 0): true,
	} {
		if got := s.may(wire.Edit{Kind: wire.Break, Pos: pos}); got != want {
			t.Errorf("the block at %v may be broken: %v", pos, got)
		}
	}
	s.trust()
	if !s.may(wire.Edit{Kind: wire.Break, Pos: testkit.At(4, 0, 0)}) {
		t.Error("a friend was refused")
	}
}

func TestStrangerCannotWorkPointsBeforeALockedTrain(t *testing.T) {
	s := newStandoff(t, testkit.NewWorld(t), true)
	s.LayAt(testkit.At(15, 0, 1), "S4")
	s.SetPoints(testkit.At(15, 0, 0), cube.East, cube.West)
	lever, source := testkit.At(15, 0, -1), item.NewStack(block.RedstoneBlock{}, 1)
	s.Set(lever, block.Lever{Facing: cube.FaceUp})
	edits := []wire.Edit{{Kind: wire.Use, Pos: lever}, {Kind: wire.Break, Pos: lever}, {Kind: wire.Use, Pos: testkit.At(14, -1, -1), Face: cube.FaceUp, Held: source}}
	for _, lit := range []bool{false, true} {
		for _, e := range edits {
			if s.may(e) == lit {
				t.Errorf("with the train lit %v, %+v is allowed: %[1]v", lit, e)
			}
		}
		s.start("")
	}
	if !s.may(wire.Edit{Kind: wire.Use, Pos: testkit.At(9, -1, -1), Face: cube.FaceUp, Held: source}) {
		t.Error("redstone was refused beside plain track")
	}
}

func TestStrangerCannotPutAOneWaySignOnTheLineOfALockedTrain(t *testing.T) {
	s := newStandoff(t, testkit.NewWorld(t), true)
	s.LayAt(testkit.At(30, 0, 1), "S8")
	s.SetPoints(testkit.At(30, 0, 0), cube.East, cube.West)
	s.LayAt(testkit.At(0, 0, -4), "E8")
	s.start("Harbour")
	stands := func(pos cube.Pos) bool {
		s.StandSign(pos, testkit.Sign(""))
		s.stranger.Edit(wire.Edit{Kind: wire.Write, Pos: pos}, func() { s.StandSign(pos, testkit.Sign("[one way]")) })
		return s.Block(pos).(block.Sign).Front.Text != ""
	}
	if stands(testkit.At(25, 0, 1)) || !stands(testkit.At(4, 0, -5)) {
		t.Error("the sign is to be refused on its line, and on no other")
	}
	s.trust()
	if !stands(testkit.At(25, 0, 1)) {
		t.Error("a friend was refused")
	}
}

func TestStrangersSignsKeepALockedTrainBriefly(t *testing.T) {
	for _, trusted := range []bool{false, true} {
		s := newStandoff(t, testkit.NewWorld(t), true)
		// Points and another train make the dispatcher expect it to turn.
		s.LayAt(testkit.At(35, 0, 1), "S8")
		s.SetPoints(testkit.At(35, 0, 0), cube.East, cube.West)
		s.StoppedTrain(s.LayAt(testkit.At(0, 0, -4), "E8")[4])
		for _, x := range []int{10, 16, 22, 28} {
			pos := testkit.At(x, 0, 1)
			s.stranger.Edit(wire.Edit{Kind: wire.Write, Pos: pos}, func() { s.StandSign(pos, testkit.Sign("[station]\nTrap\n3600\nturn")) })
			s.Set(pos.Side(cube.FaceSouth), block.RedstoneBlock{})
		}
		if trusted {
			s.trust()
		}
		s.start("")
		s.Step(150)
		called := s.train.Summary().Station == "Trap"
		s.Step(350)
		if !called || s.arrived() == trusted {
			t.Errorf("with the writer trusted %v, the train has called %v and is %+v", trusted, called, s.train.Summary())
		}
	}
}

func TestLockedTrainParkedOnItsWayCountsAsStuck(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Wall(w.Lay("E10 brake E4 plain E10"))
	w.OpenStation(track[22], "Harbour")
	s := &standoff{World: w, t: t, train: lockedTrain(t, w, track[4])}
	s.start("Harbour")
	w.Until(100, func() bool { return s.train.Fire().Parked })
	w.Do(func(tx *world.Tx) {
		if !sim.ServerOf(w.World).Stuck(tx, s.train) {
			t.Errorf("%+v is not stuck", s.train.Summary())
		}
	})
}

func TestColdTrainOutOfSightHearsItsSignal(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Wall(w.Lay("E30"))
		sign := w.OpenStation(track[10], "Depot")
		w.OpenStation(track[28], "Harbour")
		w.Set(sign.Side(cube.FaceSouth), block.RedstoneBlock{})
		w.Container(track[9].Pos().Side(cube.FaceNorth), testkit.Hopper(cube.FaceSouth), testkit.Coal(5))
		train := w.Train(track[4], cart.Chest)
		w.Do(func(tx *world.Tx) {
			f.Must(w.Trains.SetTimetable(tx, train.ID(), "Depot: 5, signal, fuel; Harbour: 3600"))
		})
		w.Until(200, func() bool { return train.Summary().Station == "Depot" })
		w.Do(func(tx *world.Tx) { train.SetFuel(tx, 0) })
		w.Step(40)
		w = f.Unloading()
		time.Sleep(20 * time.Second)
		if s := w.List()[0]; s.Station != "Harbour" {
			t.Errorf("the train is %+v", s)
		}
	})
}

func TestStrangersTrainCannotCallInTheWayForEver(t *testing.T) {
	testkit.SkipShort(t)
	s := newStandoff(t, testkit.NewWorld(t), true)
	s.OpenStation(s.track[30], "Trap\n3600")
	theirs := s.trainOn(s.track[28], s.stranger.UUID(), false)
	s.Do(func(tx *world.Tx) { theirs.Start(tx) })
	s.start("Harbour")
	const minute = 60 * vehicle.TicksPerSecond
	if ticks := s.Until(6*minute, s.arrived); ticks < 5*minute {
		t.Errorf("the stranger had only %d ticks", ticks)
	}
}
