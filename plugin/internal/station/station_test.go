package station_test

import (
	"math"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// untilCalling steps w until train waits at a station, which must be the middle of at.
func untilCalling(t *testing.T, w *testkit.World, train *locomotive.Train, at railphysics.Piece) {
	t.Helper()
	w.Until(2000, func() bool { return testkit.Calling(train) })
	if got, want := train.Locomotive().Position(), at.At(at.Length()/2); got.Sub(want).Len() > 0.001 {
		t.Fatalf("the train called at %v, want %v", got, want)
	}
}

// callsIn steps w and returns the cells in which train began a wait.
func callsIn(w *testkit.World, train *locomotive.Train, ticks int) (cells []cube.Pos) {
	for range ticks {
		before := testkit.Calling(train)
		w.Step(1)
		if testkit.Calling(train) && !before {
			cells = append(cells, cube.PosFromVec3(train.Locomotive().Position()))
		}
	}
	return cells
}

func TestStationStopsATrainFromAnySpeed(t *testing.T) {
	for name, c := range map[string]struct {
		track    string
		trailers int
		top      float64
	}{
		"oxidised":       {"oxidised E220", 7, 0.15},
		"plain":          {"E220", 3, 0.32},
		"copper":         {"copper E220", 7, 1.2},
		"copper alone":   {"copper E220", 0, 1.9},
		"powered rails":  {"boost E220", 0, 0.44},
		"powered copper": {"copper boost E220", 0, 1.96},
		"downhill":       {"copper E170 D20 E30", 3, 1.6},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorld(t)
			track := w.Lay(c.track)
			w.OpenStation(track[180], "Harbour")
			train := w.Train(track[12], testkit.Minecarts(c.trailers)...)

			var last, top, hardest float64
			w.Until(2000, func() bool {
				speed := train.Locomotive().Speed()
				last, top, hardest = speed, max(top, speed), max(hardest, last-speed)
				return testkit.Calling(train)
			})
			untilCalling(t, w, train, track[180])
			if math.Abs(top-c.top) > 0.001 || hardest > 0.1 {
				t.Errorf("it reached %.3f and shed %.3f in one tick, want %.3f and a gentle stop", top, hardest, c.top)
			}

			fuel, at := train.Fire().Fuel, train.Locomotive().Position()
			w.Step(198)
			if train.Locomotive().Position() != at || train.Fire().Fuel != fuel || !train.Fire().Lit {
				t.Errorf("the wait took it from %v with %v to %+v", at, fuel, train.Summary())
			}
			w.Until(4, func() bool { return train.Locomotive().Speed() > 0 })
			if calls := callsIn(w, train, 20); len(calls) > 0 || len(train.Trailers()) != c.trailers {
				t.Errorf("on leaving it called at %v and had %d trailers", calls, len(train.Trailers()))
			}
		})
	}
}

func TestStationJustBeyondAJump(t *testing.T) {
	const landing = 60
	offRails := func(c *cart.Cart) bool { return !c.OnRails() }
	for _, beyond := range []int{0, 1, 2, 6, 10, 14, 30} {
		w := testkit.NewWorld(t)
		track := w.Lay("copper E60 G3 E200")
		stop := track[landing+beyond]
		w.OpenStation(stop, "Far bank\n1")
		train := w.Train(track[12], testkit.Minecarts(7)...)
		w.Until(200, func() bool { return testkit.Calling(train) })
		w.Step(2)
		// It runs on as far as it must for its last cart to land.
		at, overrun := train.Locomotive().Position(), train.Locomotive().Position().X()-stop.At(0.5).X()
		if overrun < -0.001 || overrun > max(14-float64(beyond), 0.001) {
			t.Errorf("with the sign %d blocks beyond, it stopped %.2f past it", beyond, overrun)
		}
		w.Step(10)
		if !testkit.Calling(train) || train.Locomotive().Position() != at {
			t.Errorf("with the sign %d blocks beyond, it did not wait: %+v", beyond, train.Summary())
		}
		w.Step(100)
		if len(train.Trailers()) != 7 || train.Carts()[7].Position().X() < 110 || slices.ContainsFunc(train.Carts(), offRails) {
			t.Errorf("with the sign %d blocks beyond, it went on as %+v", beyond, train.Summary())
		}
	}
}

func TestStationSignPlaces(t *testing.T) {
	const text = "[station]\nHarbour\n1"
	front, back, wall := testkit.Sign(text), testkit.Sign("Mind the gap"), testkit.Sign(text)
	back.Back.Text, wall.Attach = text, block.WallAttachment(cube.South)
	// Rail 20 is on a straight, 40 is a corner, and 50 and 51 make a hairpin.
	const line = "E40 S10 E1 N5 E30"
	for name, c := range map[string]struct {
		from   int
		offset cube.Pos
		sign   block.Sign
		want   []int
	}{
		"on the right":       {20, cube.Pos{0, 0, 1}, front, []int{20}},
		"on the left":        {20, cube.Pos{0, 0, -1}, front, []int{20}},
		"on a post":          {20, cube.Pos{0, 1, 1}, front, []int{20}},
		"on the bed's side":  {20, cube.Pos{0, -1, 1}, wall, []int{20}},
		"on the back":        {20, cube.Pos{0, 0, 1}, back, []int{20}},
		"inside a bend":      {40, cube.Pos{-1, 0, 1}, front, []int{39}},
		"outside a bend":     {40, cube.Pos{1, 0, 0}, front, []int{40}},
		"outside a hairpin":  {51, cube.Pos{0, 0, 1}, front, []int{51}},
		"too far away":       {20, cube.Pos{0, 0, 2}, front, nil},
		"too high":           {20, cube.Pos{0, 2, 1}, front, nil},
		"level at the start": {5, cube.Pos{0, 0, 1}, front, nil},
		"not understood":     {20, cube.Pos{0, 0, 1}, testkit.Sign("[station]\nHarbour\nsoon"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorld(t)
			track := w.Lay(line)
			w.StandSign(track[c.from].Pos().Add(c.offset), c.sign)
			var want []cube.Pos
			for _, i := range c.want {
				want = append(want, track[i].Pos())
			}
			if got := callsIn(w, w.Train(track[5], testkit.Minecarts(2)...), 220); !slices.Equal(got, want) {
				t.Errorf("the train called at %v, want %v", got, want)
			}
		})
	}
}

func TestStationTurnsATrainThatIsSentStraightBack(t *testing.T) {
	testkit.SkipShort(t)
	for _, bed := range []string{"", "copper ", "oxidised "} {
		for _, trailers := range []int{0, 1, 7} {
			for after := range 16 {
				w := testkit.NewWorld(t)
				track := w.Wall(w.Lay(bed + "E44"))
				w.OpenStation(track[40], "Harbour\n0.1\nturn")
				train := w.Train(track[36], testkit.Minecarts(trailers)...)
				w.Until(100, func() bool { return testkit.Heading(train) == cube.West })
				w.Step(after)
				w.Do(func(tx *world.Tx) { train.Turn(tx) })
				if calls := callsIn(w, train, 30); !slices.Equal(calls, []cube.Pos{track[40].Pos()}) || testkit.Heading(train) != cube.West {
					t.Errorf("%s1+%d, turned after %d ticks: it called at %v and heads %v", bed, trailers, after, calls, testkit.Heading(train))
				}
			}
		}
	}
}

func TestStationNearATerminusIsCalledAtBothWays(t *testing.T) {
	testkit.SkipShort(t)
	const terminus = 40
	for _, trailers := range []int{0, 2, 7} {
		for _, byHand := range []bool{false, true} {
			for gap := 1; gap <= 12; gap++ {
				w := testkit.NewWorld(t)
				track := w.Wall(w.Lay("copper E41"))
				// The waits tell the calls apart, since several may be made in one place.
				w.OpenStation(track[terminus-gap-2], "Market\n0.5")
				w.OpenStation(track[terminus-gap], "Bridge\n1")
				w.OpenStation(track[terminus], "Harbour\n1.5\nturn")
				train := w.Train(track[20], testkit.Minecarts(trailers)...)

				var waits []int
				for range 5 {
					w.Until(100, func() bool { return testkit.Calling(train) })
					if byHand && len(waits) == 2 {
						w.Do(func(tx *world.Tx) { train.Turn(tx) })
					}
					waits = append(waits, w.Until(40, func() bool { return !testkit.Calling(train) })/10*10)
				}
				want := []int{10, 20, 30, 20, 10}
				if byHand {
					want[2] = 0
				}
				if more := callsIn(w, train, 15); !slices.Equal(waits, want) || len(more) > 0 || testkit.Heading(train) != cube.West {
					t.Errorf("1+%d, %d rails from the end: it waited %v ticks, want %v, and then called at %v", trailers, gap, waits, want, more)
				}
			}
		}
	}
}

func TestStationDoesNotUndoATurnAwayFromTheBuffer(t *testing.T) {
	for _, c := range []struct{ trailers, sign int }{{0, 20}, {3, 20}, {3, 18}} {
		w := testkit.NewWorld(t)
		track := w.Wall(w.Lay("E21"))
		w.OpenStation(track[c.sign], "Harbour\n0\nturn")
		train := w.Train(track[20], testkit.Minecarts(c.trailers)...)
		w.Do(func(tx *world.Tx) { train.Turn(tx) })
		if calls := callsIn(w, train, 20); len(calls) > 0 || testkit.Heading(train) != cube.West {
			t.Errorf("%+v: it called at %v and heads %v", c, calls, testkit.Heading(train))
		}
	}
}

func TestStationsMakeAShuttle(t *testing.T) {
	for _, trailers := range []int{0, 1, 7} {
		w := testkit.NewWorld(t)
		// Both ends are open, and one lies just beyond a bend.
		track := w.Lay("copper E30 U2 E10 D2 E20 N4 E3")
		west, east := track[0], track[len(track)-1]
		w.OpenStation(west, "West\n1\nturn")
		w.OpenStation(track[20], "Middle\n0")
		w.OpenStation(east, "East\n1\nturn")
		train := w.Train(track[14], testkit.Minecarts(trailers)...)
		carts := slices.Clone(train.Carts())
		seat := carts[trailers]
		rider := w.Player(seat.Position(), world.GameModeSurvival)
		if trailers > 0 {
			rider.Do(func(_ *world.Tx, p *player.Player) { seat.Board(p) })
		}

		lap := []cube.Pos{track[20].Pos(), east.Pos(), track[20].Pos(), west.Pos()}
		if got := callsIn(w, train, 1200); len(got) < 8 || !slices.Equal(got[:8], slices.Concat(lap, lap)) {
			t.Errorf("with %d trailers it called at %v, want laps of %v", trailers, got, lap)
		}
		untilCallingAt := func(p railphysics.Piece) {
			w.Until(600, func() bool { return testkit.Calling(train) && testkit.Body(train.Locomotive()).Piece.Pos() == p.Pos() })
		}
		untilCallingAt(west)
		w.Until(30, func() bool { return !testkit.Calling(train) })
		for i, c := range train.Carts() {
			if gap := train.Locomotive().Position().X() - c.Position().X(); c != carts[i] || math.Abs(gap-1.5*float64(i)) > 0.001 {
				t.Errorf("cart %d of %d is %.3f behind the locomotive after the turn", i, trailers, gap)
			}
		}
		rider.Do(func(_ *world.Tx, p *player.Player) {
			if in, _ := w.Trains.Riding(p); trailers > 0 && (in != seat || p.Position().Sub(seat.Position()).Len() > 1 || p.Health() < 20) {
				t.Errorf("the rider is at %v with health %v, and the seat at %v", p.Position(), p.Health(), seat.Position())
			}
		})
		if len(train.Carts()) != len(carts) {
			t.Errorf("%d of %d carts are left", len(train.Carts()), len(carts))
		}
	}
}

func TestStationChangedDuringTheWait(t *testing.T) {
	write := func(b world.Block) func(*world.Tx, cube.Pos, *locomotive.Train) {
		return func(tx *world.Tx, sign cube.Pos, _ *locomotive.Train) { tx.SetBlock(sign, b, nil) }
	}
	for name, c := range map[string]struct {
		change func(tx *world.Tx, sign cube.Pos, train *locomotive.Train)
		within int
		want   cube.Direction
	}{
		"broken":         {write(nil), 3, cube.East},
		"wiped":          {write(testkit.Sign("")), 3, cube.East},
		"shortened":      {write(testkit.Sign("[station]\nHarbour\n1\nturn")), 23, cube.West},
		"turn removed":   {write(testkit.Sign("[station]\nHarbour\n1")), 23, cube.East},
		"turned by hand": {func(tx *world.Tx, _ cube.Pos, train *locomotive.Train) { train.Turn(tx) }, 3, cube.West},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorld(t)
			track := w.Lay("E60")
			sign := w.OpenStation(track[30], "Harbour\n30\nturn")
			train := w.Train(track[20], testkit.Minecarts(2)...)
			untilCalling(t, w, train, track[30])
			w.Do(func(tx *world.Tx) { c.change(tx, sign, train) })
			w.Until(c.within, func() bool { return train.Locomotive().Speed() > 0 })
			if calls := callsIn(w, train, 40); len(calls) > 0 || testkit.Heading(train) != c.want {
				t.Errorf("the train left heading %v and called at %v, want %v", testkit.Heading(train), calls, c.want)
			}
		})
	}
}

func TestStationBrokenDuringTheApproach(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("copper E200")
	sign := w.OpenStation(track[120], "Harbour")
	train := w.Train(track[1])
	w.Until(200, func() bool { return train.Locomotive().Position().X() > float64(sign.X()-20) })
	speed := train.Locomotive().Speed()
	w.Set(sign, nil)
	if calls := callsIn(w, train, 20); len(calls) > 0 || train.Locomotive().Speed() <= speed {
		t.Errorf("from %.2f the train went to %.2f and called at %v", speed, train.Locomotive().Speed(), calls)
	}
}

func TestStationLeavesAParkedTrainOnItsRail(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E20 boost E1 plain E5")
	// A sign next to the rail's redstone would be held by it.
	w.StandSign(track[20].Pos().Add(cube.Pos{0, 1, 1}), testkit.Sign("[station]\nHarbour\n1\nturn"))
	train := w.Train(track[10], testkit.Minecarts(3)...)
	untilCalling(t, w, train, track[20])
	bed := track[20].Pos().Side(cube.FaceDown)
	w.Set(bed, block.Stone{})
	w.Step(100)
	if train.Summary().Status != locomotive.Parked || testkit.Heading(train) != cube.East {
		t.Fatalf("the train is %v, heading %v", train.Summary().Status, testkit.Heading(train))
	}
	w.Set(bed, block.RedstoneBlock{})
	w.Until(10, func() bool { return testkit.Heading(train) == cube.West && train.Locomotive().Speed() > 0 })
}

func TestDeadEndOnlyStopsATrain(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("copper E80")
	w.Set(track[79].Pos().Side(cube.FaceEast), block.Stone{})
	train := w.Train(track[6], testkit.Minecarts(3)...)
	w.Step(500)
	if s := train.Summary(); s.Status != locomotive.Blocked || s.Trailers != 3 || testkit.Heading(train) != cube.East || cube.PosFromVec3(s.Position) != track[79].Pos() {
		t.Errorf("the train is %+v, heading %v", s, testkit.Heading(train))
	}
}

func TestStationAtAWall(t *testing.T) {
	for _, line := range []string{"E20 S3", "E20 S1"} {
		w := testkit.NewWorld(t)
		track := w.Lay(line)
		last := track[len(track)-1].Pos()
		w.Set(last.Side(cube.FaceSouth), block.Stone{})
		w.StandSign(last.Side(cube.FaceEast), testkit.Sign("[station]\nHarbour\n1\nturn"))
		train := w.Train(track[10], testkit.Minecarts(2)...)
		if calls := callsIn(w, train, 100); !slices.Equal(calls, []cube.Pos{last}) || testkit.Heading(train) != cube.West {
			t.Errorf("on %s the train called at %v and heads %v", line, calls, testkit.Heading(train))
		}
	}
}

// A sign across a chunk border from its rail can load later than the rail does.
func TestStationInLandThatLoadsLate(t *testing.T) {
	folder, attended := t.TempDir(), func(s *config.Settings) { s.Railway.Unattended = false }
	reopen := func() *testkit.World {
		return testkit.OpenSaved(t, testkit.NewTrains(t, attended), world.Config{Synchronous: true}, folder)
	}
	w := reopen()
	track := w.LayAt(cube.Pos{0, 64, 15}, "E16")
	sign := w.OpenStation(track[10], "Harbour\n1\nturn")
	id := w.Train(track[2]).ID()
	restart := func() (train *locomotive.Train) {
		_ = w.Close()
		w = reopen()
		w.Do(func(tx *world.Tx) { train, _ = w.Trains.Train(tx, id) })
		return train
	}

	train := restart()
	w.Until(100, func() bool { return train.Locomotive().Position().X() > 9.5 })
	w.Block(sign)
	untilCalling(t, w, train, track[10])

	train = restart()
	w.Until(25, func() bool { return testkit.Heading(train) == cube.West })
	w.Do(func(tx *world.Tx) {
		if _, loaded := tx.BlockLoaded(sign); loaded {
			t.Error("the sign was loaded, and not remembered")
		}
	})
}

func TestStationsSwitch(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E90")
	w.OpenStation(track[10], "Harbour\n600\nturn")
	w.OpenStation(track[20], "Market")
	train := w.Train(track[2])
	untilCalling(t, w, train, track[10])
	if err := w.Trains.Apply(testkit.Settings(func(s *config.Settings) { s.Railway.Stations = false })); err != nil {
		t.Fatal(err)
	}
	if calls := callsIn(w, train, 60); len(calls) > 0 || train.Locomotive().Position().X() < float64(track[25].Pos().X()) {
		t.Errorf("with stations off the train called at %v and is %+v", calls, train.Summary())
	}
}
