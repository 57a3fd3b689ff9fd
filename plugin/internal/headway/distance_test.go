package headway_test

import (
	"math/rand/v2"
	"slices"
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
	if stepApart(t, w, 100, behind, ahead); eastOfOrigin(behind) < 200 {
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
			if stepApart(t, w, 30, a, b); a.Locomotive().Speed() == 0 || b.Locomotive().Speed() == 0 {
				t.Errorf("after a turn they are %+v and %+v", a.Summary(), b.Summary())
			}
			scrapTrains(t, w)
		})
	}
}

func TestDistanceAtJunctions(t *testing.T) {
	junction := testkit.Origin.Add(cube.Pos{80, 0, 0})
	for name, c := range map[string]struct {
		branch string
		// a and b are the sides that the junction's own rail joins.
		a, b cube.Direction
	}{
		"merge":         {"copper N80", cube.South, cube.East},
		"flat crossing": {"copper N400", cube.West, cube.East},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorld(t)
			w.SetTickRange(0)
			branch, main := w.LayAt(junction.Add(cube.Pos{0, 0, 80}), c.branch), w.Lay("copper E400")
			w.SetPoints(junction, c.a, c.b)
			// The second train comes to the junction well before the first, with it, and well after.
			for lead := -16; lead <= 16; lead++ {
				a, b := w.Train(main[25], testkit.Minecarts(4)...), w.Train(branch[25+lead], testkit.Minecarts(4)...)
				hardest := stepApart(t, w, 180, a, b)
				for _, train := range []*locomotive.Train{a, b} {
					s := train.Summary()
					if beyond := max(s.Position.X()-float64(junction.X()), float64(junction.Z())-s.Position.Z()); beyond < 30 || s.Trailers != 4 || hardest > gentleBraking {
						t.Fatalf("with a lead of %d a train is %+v, and one shed %.3f in a tick", lead, s, hardest)
					}
				}
				scrapTrains(t, w)
			}
		})
	}
}

// mergeAt lays a branch from the south that joins a line at the rail given.
func mergeAt(w *testkit.World, at railphysics.Piece) []railphysics.Piece {
	branch := w.LayAt(at.Pos().Add(cube.Pos{0, 0, 60}), "N60")
	w.SetPoints(at.Pos(), cube.South, cube.East)
	return branch
}

func TestDistanceAtAMergeJustBeyondAJump(t *testing.T) {
	w := testkit.NewWorld(t)
	w.SetTickRange(0)
	main := w.Lay("E40 G1 E150")
	branch := mergeAt(w, main[49])
	for lead := range 16 {
		a, b := w.Train(main[20], testkit.Minecarts(7)...), w.Train(branch[26+lead], testkit.Minecarts(7)...)
		stepApart(t, w, 350, a, b)
		scrapTrains(t, w)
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
	if stepApart(t, w, 200, standing, train); train.Summary().Status != locomotive.Following {
		t.Errorf("the train on the other line is %+v", train.Summary())
	}
}

func TestNoNoseGetsBetweenCartsThatTurnAtPoints(t *testing.T) {
	w := testkit.NewWorld(t, func(s *config.Settings) { s.Railway.KeepDistance = false })
	w.SetTickRange(0)
	main := w.Lay("E200")
	branch := mergeAt(w, main[50])
	for lead := 4; lead < 16; lead++ {
		late, turning := w.Train(main[20]), w.Train(branch[38+lead], testkit.Minecarts(7)...)
		for range 300 {
			if w.Step(1); clearance(late, turning) < -0.001 {
				t.Fatalf("with a lead of %d they overlap by %.2f", lead, -clearance(late, turning))
			}
		}
		if eastOfOrigin(late) < 60 || len(turning.Trailers()) != 7 {
			t.Fatalf("with a lead of %d they are %+v and %+v", lead, late.Summary(), turning.Summary())
		}
		w.Do(func(tx *world.Tx) {
			for _, c := range w.Trains.Carts(tx) {
				c.Remove(tx)
			}
		})
	}
}

func TestPointsThrownUnderATrainLeaveTheNextLineClear(t *testing.T) {
	for at := 30; at < 38; at++ {
		w := testkit.NewWorld(t)
		one, two := w.Lay("E120"), w.LayAt(testkit.Origin.Side(cube.FaceSouth), "E120")
		w.SetPoints(two[30].Pos(), cube.North, cube.East)
		w.Do(w.Train(one[at], testkit.Minecarts(7)...).Stop)
		w.SetPoints(one[30].Pos(), cube.West, cube.South)
		passing := w.Train(two[10], cart.Minecart)
		if w.Step(200); eastOfOrigin(passing) < 60 {
			t.Errorf("beside a train that stands on rail %d, it is %+v", at, passing.Summary())
		}
	}
}

func TestDistanceWhenPointsFlipAhead(t *testing.T) {
	for _, short := range []float64{60, 20, 3} {
		// The dispatcher would stop it sooner, once it has heard of the points.
		w := testkit.NewWorld(t, func(s *config.Settings) { s.Railway.GiveWay = false })
		main := w.Lay("copper E400")
		points := main[150].Pos()
		siding := w.LayAt(points.Side(cube.FaceSouth), "copper S20")
		standing, running := w.Train(siding[5], cart.Minecart), w.Train(main[1])
		w.Do(standing.Stop)

		w.Until(200, func() bool { return eastOfOrigin(running) > 150-short })
		w.SetPoints(points, cube.West, cube.South)
		if stepApart(t, w, 100, running, standing); running.Locomotive().Speed() != 0 || clearance(running, standing) > 2 {
			t.Errorf("sent into a full siding from %v blocks, it is %+v", short, running.Summary())
		}
		w.Do(func(tx *world.Tx) {
			// Each stands on up to three cells, and the lit one looks two ahead.
			if n := testkit.Claims(tx); n > 8 {
				t.Errorf("%d cells are claimed, so the main line is still held", n)
			}
		})
		scrapTrains(t, w)
	}
}

func TestDistanceWhenPointsFlipAway(t *testing.T) {
	w := testkit.NewWorld(t)
	main := w.Lay("E60")
	w.LayAt(main[30].Pos().Side(cube.FaceSouth), "S60")
	standing, running := w.Train(main[31]), w.Train(main[20])
	w.Do(standing.Stop)
	stepApart(t, w, 60, running, standing)
	if s := running.Summary(); s.Speed != 0 {
		t.Fatalf("it is %+v", s)
	}
	w.SetPoints(main[30].Pos(), cube.West, cube.South)
	if w.Step(60); running.Locomotive().Position().Z() < float64(testkit.Origin.Z()+10) {
		t.Errorf("it has not taken the clear branch: %+v", running.Summary())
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
		if stepApart(t, w, 100, train, obstacle); train.Summary().Status != locomotive.Following {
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

// Points that change at random send each train along the main line or round a passing
// loop. Each arm has a station, from which trains race for the merge.
func TestFiveTrainsShareALoop(t *testing.T) {
	testkit.SkipShort(t)
	w := testkit.NewWorld(t)
	w.SetTickRange(0)
	loop := w.Lay("copper E80 S30 W80 N30")
	points, merge := loop[15].Pos(), loop[65].Pos()
	passing := w.LayAt(points.Side(cube.FaceSouth), "copper S5 E50 N6")
	w.SetPoints(merge, cube.South, cube.East)
	stops := []railphysics.Piece{loop[55], passing[50], loop[150]}
	for i, text := range []string{"Main\n3", "Passing\n2", "Far side\n1"} {
		w.OpenStation(stops[i], text)
	}

	var trains []*locomotive.Train
	var members [][]*cart.Cart
	for i, trailers := range []int{0, 1, 3, 5, 7} {
		trains = append(trains, w.Train(loop[90+25*i], testkit.Minecarts(trailers)...))
		members = append(members, slices.Clone(trains[i].Carts()))
	}

	type call struct {
		train int
		at    cube.Pos
	}
	const ticks, period = 100_000, 10_000
	random, contested := rand.New(rand.NewPCG(7, 7)), map[bool]int{}
	for range ticks / period {
		calls := map[call]int{}
		for range period {
			if random.IntN(40) == 0 {
				w.SetPoints(points, cube.West, []cube.Direction{cube.East, cube.South}[random.IntN(2)])
			}
			stepApart(t, w, 1, trains...)
			for i, train := range trains {
				s := train.Summary()
				at := cube.PosFromVec3(s.Position)
				if s.Status == locomotive.AtStation {
					calls[call{i, at}]++
				} else if s.Speed == 0 && at.Vec3().Sub(merge.Vec3()).Len() <= 2 {
					contested[at.Z() > merge.Z()]++
				}
				if !slices.Equal(train.Carts(), members[i]) {
					t.Fatalf("train %d has changed: %+v", i, s)
				}
			}
		}
		if len(calls) != len(trains)*len(stops) {
			t.Fatalf("not every train called at every station in %d ticks: %v", period, calls)
		}
		w.Do(func(tx *world.Tx) {
			for _, train := range trains {
				train.SetFuel(tx, locomotive.MaxFuel)
			}
		})
	}
	if len(contested) != 2 {
		t.Errorf("both arms should have had to give way at the merge: %v", contested)
	}
	scrapTrains(t, w)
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
	if w.Step(100); eastOfOrigin(train) < 30 {
		t.Errorf("the train is %+v, for one that is %+v", train.Summary(), fallen.Summary())
	}
}

func TestDistanceLetsTrainsPastOneThatStandsOnASiding(t *testing.T) {
	for _, stop := range []string{"brake", "plain"} {
		w := testkit.NewWorld(t)
		junction := testkit.Origin.Add(cube.Pos{60, 0, 0})
		siding, main := w.LayAt(junction.Add(cube.Pos{0, 0, 22}), "N20 "+stop+" N1 plain N1"), w.Lay("E120")
		w.SetPoints(junction, cube.South, cube.East)
		if stop == "plain" {
			w.OpenStation(siding[20], "Siding\n3600")
		}
		standing := w.Train(siding[6], cart.Minecart)
		w.Step(150)
		passing := w.Train(main[30], cart.Minecart)
		if stepApart(t, w, 220, standing, passing); eastOfOrigin(passing) < 80 || standing.Locomotive().Speed() != 0 {
			t.Errorf("on a %s rail: the main line has %+v, and the siding %+v", stop, passing.Summary(), standing.Summary())
		}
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
