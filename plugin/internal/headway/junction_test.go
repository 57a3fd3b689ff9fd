package headway_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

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

func TestNoNoseGetsBetweenCartsThatTurnAtPoints(t *testing.T) {
	w := testkit.NewWorld(t, func(s *config.Settings) { s.Railway.KeepDistance = false })
	w.SetTickRange(0)
	main := w.Lay("E200")
	branch := mergeAt(w, main[50])
	for lead := 4; lead < 16; lead++ {
		late, turning := w.Train(main[20]), w.Train(branch[38+lead], testkit.Minecarts(7)...)
		for range 300 {
			w.Step(1)
			if clearance(late, turning) < -0.001 {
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
		w.Step(200)
		if eastOfOrigin(passing) < 60 {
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
		stepApart(t, w, 100, running, standing)
		if running.Locomotive().Speed() != 0 || clearance(running, standing) > 2 {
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
	w.Step(60)
	if running.Locomotive().Position().Z() < float64(testkit.Origin.Z()+10) {
		t.Errorf("it has not taken the clear branch: %+v", running.Summary())
	}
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
	const period = 10_000
	random, contested := rand.New(rand.NewPCG(7, 7)), map[bool]int{}
	for range testkit.Length(0, 2, 10) {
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
		stepApart(t, w, 220, standing, passing)
		if eastOfOrigin(passing) < 80 || standing.Locomotive().Speed() != 0 {
			t.Errorf("on a %s rail: the main line has %+v, and the siding %+v", stop, passing.Summary(), standing.Summary())
		}
	}
}
