package headway_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// clearance returns the least room between the bodies of carts of different trains.
func clearance(trains ...*locomotive.Train) float64 {
	least := 1e9
	for i, train := range trains {
		for _, other := range trains[:i] {
			for _, a := range train.Carts() {
				for _, b := range other.Carts() {
					p, q := a.Position(), b.Position()
					least = min(least, max(p[0]-q[0], q[0]-p[0], p[2]-q[2], q[2]-p[2])-railphysics.Width)
				}
			}
		}
	}
	return least
}

// stepApart steps w, and ends the test if the trains touch. It returns the most speed
// that any of them shed in one tick.
func stepApart(t *testing.T, w *testkit.World, ticks int, trains ...*locomotive.Train) (hardest float64) {
	t.Helper()
	speeds := make([]float64, len(trains))
	for range ticks {
		for i, train := range trains {
			speeds[i] = train.Locomotive().Speed()
		}
		w.Step(1)
		for i, train := range trains {
			hardest = max(hardest, speeds[i]-train.Locomotive().Speed())
		}
		if room := clearance(trains...); room < 0.01 {
			for _, train := range trains {
				t.Logf("%+v", train.Summary())
			}
			t.Fatalf("two trains are %.3f apart", room)
		}
	}
	return hardest
}

// gentleBraking is the most speed that a train may shed in one tick, given warning.
const gentleBraking = 0.1

func eastOfOrigin(train *locomotive.Train) float64 {
	return train.Locomotive().Position().X() - testkit.Origin.Vec3Middle().X()
}

// scrapTrains removes every cart of w, and checks that no claim is left.
func scrapTrains(t *testing.T, w *testkit.World) {
	t.Helper()
	w.Do(func(tx *world.Tx) {
		if testkit.Claims(tx) == 0 {
			t.Error("the trains had no claims")
		}
		for _, c := range w.Trains.Carts(tx) {
			c.Remove(tx)
		}
		if n := testkit.Claims(tx); n != 0 {
			t.Errorf("%d cells are still claimed", n)
		}
	})
}

func TestDistanceFollowsASlowerTrain(t *testing.T) {
	for bed, slow := range map[string]float64{"stone": 0.24, "copper": 1.2} {
		t.Run(bed, func(t *testing.T) {
			w := testkit.NewWorld(t)
			track := w.Lay(bed + " E700")
			behind, ahead := w.Train(track[3], cart.Minecart), w.Train(track[45], testkit.Minecarts(7)...)
			if hardest := stepApart(t, w, 350, behind, ahead); hardest > gentleBraking {
				t.Errorf("it shed %.3f in one tick", hardest)
			}
			for range 100 {
				stepApart(t, w, 1, behind, ahead)
				if s := behind.Summary(); s.Speed < slow*20-0.6 || s.Speed > slow*20+0.6 {
					t.Fatalf("behind a train doing %.1f blocks a second, it is %+v", slow*20, s)
				}
			}
			if got := ahead.Locomotive().Speed(); got < slow-0.001 {
				t.Errorf("the train ahead has slowed to %.3f", got)
			}
			scrapTrains(t, w)
		})
	}
}

func TestDistanceWaitsAndMovesOff(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("copper E400")
	behind, ahead := w.Train(track[1]), w.Train(track[150], testkit.Minecarts(3)...)
	w.Do(ahead.Stop)
	hardest := stepApart(t, w, 200, behind, ahead)
	if s, room := behind.Summary(), clearance(behind, ahead); s.Status != locomotive.Following || s.Speed != 0 || room > 2 || hardest > gentleBraking {
		t.Fatalf("it is %+v, %.2f short, and shed %.3f in one tick", s, room, hardest)
	}
	w.Do(func(tx *world.Tx) { ahead.Start(tx) })
	stepApart(t, w, 100, behind, ahead)
	if eastOfOrigin(behind) < 200 {
		t.Errorf("it has not moved off: %+v", behind.Summary())
	}
}

func TestDistanceHeadOn(t *testing.T) {
	for _, line := range []string{"E60", "copper E200", "copper E201", "copper E100 S1 E1 S1 E100", "copper E97 U3 D3 E97"} {
		t.Run(line, func(t *testing.T) {
			w := testkit.NewWorld(t)
			track := w.Lay(line)
			a, b := w.Train(track[4], cart.Minecart), w.Train(track[len(track)-6].Reverse(), cart.Minecart, cart.Chest)
			hardest := stepApart(t, w, 300, a, b)
			for _, train := range []*locomotive.Train{a, b} {
				if s := train.Summary(); s.Status != locomotive.Following || s.Speed != 0 {
					t.Errorf("a train is %+v", s)
				}
			}
			if room := clearance(a, b); room > 4 || hardest > gentleBraking {
				t.Errorf("they stand %.2f apart, and one shed %.3f in a tick", room, hardest)
			}
			// Turning one round is the way out.
			w.Do(func(tx *world.Tx) { b.Turn(tx) })
			stepApart(t, w, 30, a, b)
			if a.Locomotive().Speed() == 0 || b.Locomotive().Speed() == 0 {
				t.Errorf("after a turn they are %+v and %+v", a.Summary(), b.Summary())
			}
			scrapTrains(t, w)
		})
	}
}

func TestDistanceFromATrainThatOverranItsStation(t *testing.T) {
	w := testkit.NewWorld(t)
	main := w.Lay("E60 G1 E60")
	w.OpenStation(main[61], "Far bank\n60")
	crossing := main[68].Pos()
	side := w.LayAt(crossing.Add(cube.Pos{0, 0, 30}), "N30")
	w.LayAt(crossing.Side(cube.FaceNorth), "N30")
	standing := w.Train(main[30], testkit.Minecarts(7)...)
	w.Until(400, func() bool { return testkit.Calling(standing) })
	train := w.Train(side[12], cart.Minecart)
	stepApart(t, w, 200, standing, train)
	if train.Summary().Status != locomotive.Following {
		t.Errorf("the train on the other line is %+v", train.Summary())
	}
}

func TestDistanceFromACartPlacedInTheWay(t *testing.T) {
	for _, short := range []int{30, 10, 3} {
		w := testkit.NewWorld(t)
		track := w.Lay("copper E400")
		train := w.Train(track[4], cart.Minecart)
		w.Until(200, func() bool { return eastOfOrigin(train) > 120 })
		furnace := w.Cart(cart.Furnace, track[int(eastOfOrigin(train))+short])
		var obstacle *locomotive.Train
		w.Do(func(tx *world.Tx) { obstacle, _ = w.Trains.TrainOf(tx, furnace) })
		stepApart(t, w, 100, train, obstacle)
		if train.Summary().Status != locomotive.Following {
			t.Errorf("with a furnace cart put %d blocks ahead, it is %+v", short, train.Summary())
		}
		w.Do(furnace.Remove)
		w.Until(3, func() bool { return train.Locomotive().Speed() > 0 })
		scrapTrains(t, w)
	}
}

func TestKeepDistanceSwitch(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E40")
	a, b := w.Train(track[5]), w.Train(track[35].Reverse())
	stepApart(t, w, 100, a, b)
	if err := w.Trains.Apply(testkit.Settings(func(s *config.Settings) { s.Railway.KeepDistance = false })); err != nil {
		t.Fatal(err)
	}
	w.Step(40)
	w.Do(func(tx *world.Tx) {
		if room, claims := clearance(a, b), testkit.Claims(tx); room > 0.001 || claims != 0 {
			t.Errorf("with the switch off they stand %.3f apart and claim %d cells", room, claims)
		}
	})
}

func TestDistanceIgnoresALocomotiveThatFellOff(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E90")
	fallen := w.Train(track[20])
	w.Do(fallen.Stop)
	w.Step(3)
	w.Set(track[20].Pos().Add(cube.Pos{0, -8, 0}), block.Stone{})
	w.Set(track[20].Pos().Side(cube.FaceDown), nil)
	w.Step(60)
	w.Lay("E90")
	train := w.Train(track[2])
	w.Step(100)
	if eastOfOrigin(train) < 30 {
		t.Errorf("the train is %+v, for one that is %+v", train.Summary(), fallen.Summary())
	}
}

func TestShuttleTurnsThoughALooseCartIsAtTheBuffer(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E40")
	w.Set(track[39].Pos().Side(cube.FaceEast), block.Stone{})
	w.OpenStation(track[39], "End\n1\nturn")
	w.Cart(cart.Minecart, track[25])
	train := w.Train(track[8], cart.Minecart)
	w.Until(600, func() bool { return train.Locomotive().Velocity().X() < 0 })
}
