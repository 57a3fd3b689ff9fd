package routing_test

import (
	"fmt"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const east, west = cube.East, cube.West

// singleLine lays a line from terminus A to terminus B.
func (r *railway) singleLine(length int) {
	r.line(0, 0, fmt.Sprintf("E%d", length))
	r.station(1, -1, "A\nturn")
	r.station(length-2, -1, "B\nturn")
}

func TestTwoTrainsSwapEndsOverUnevenLoop(t *testing.T) {
	testkit.SkipShort(t)
	for name, timetables := range map[string][2]string{"routed": {"B; A", "A; B"}, "plain": {}} {
		t.Run(name, func(t *testing.T) {
			lay := func(r *railway) {
				r.singleLine(170)
				r.loop(65, 85, 12)
			}
			trains := []func(*railway){
				func(r *railway) { r.add(15, 0, east, 7, timetables[0]) },
				func(r *railway) { r.add(155, 0, west, 2, timetables[1]) },
			}
			var alone []int
			for _, add := range trains {
				r := newRailway(t)
				lay(r)
				add(r)
				r.serve(*runTicks)
				alone = append(alone, len(r.trains[0].calls))
			}
			soak(t, func(r *railway) { lay(r); trains[0](r); trains[1](r) }, func(r *railway) {
				r.noBackOuts()
				for i, s := range r.trains {
					if len(s.calls)*10 < alone[i]*7 {
						r.t.Errorf("train %d made %d calls, and %d alone", s.id, len(s.calls), alone[i])
					}
				}
			})
		})
	}
}

func TestShortTrainWaitsInLoopTooShortForLongOne(t *testing.T) {
	build := func(r *railway) {
		r.singleLine(140)
		r.loop(65, 72, 2)
		r.add(15, 0, east, 7, "B; A")
		r.add(125, 0, west, 2, "A; B")
	}
	soak(t, build, (*railway).noBackOuts)

	r := newRailway(t)
	build(r)
	long, short := r.trains[0], r.trains[1]
	r.until(3000, "the short train waits in the loop", func() bool {
		return short.Summary().Waited > 0 && short.Summary().WaitingFor == long.id && short.cell().X() > 65 && short.cell().X() <= 72
	})
}

func TestThreeTrainsShareTwoLoops(t *testing.T) {
	soak(t, func(r *railway) {
		r.singleLine(220)
		r.loop(50, 66, 3)
		r.loop(140, 158, 4)
		r.add(15, 0, east, 7, "B; A")
		r.add(205, 0, west, 3, "A; B")
		r.add(63, 0, east, 5, "B; A")
	}, (*railway).noBackOuts)
}

// twoPlatforms lays a line from A over a loop to B, whose second platform branches off at x = 120.
func (r *railway) twoPlatforms() {
	r.line(0, 0, "E142")
	r.loop(50, 70, 3)
	r.line(120, 1, "S1 E20")
	r.station(1, -1, "A")
	// One sign between the two tracks serves both.
	r.station(138, 1, "B")
}

func TestThirdTrainWaitsClearOfThroat(t *testing.T) {
	build := func(r *railway) {
		r.twoPlatforms()
		r.add(138, 0, east, 7, "B; A")
		r.add(138, 2, east, 3, "B; A")
		r.add(15, 0, east, 5, "B; A")
	}
	soak(t, build, (*railway).noBackOuts)

	r := newRailway(t)
	build(r)
	r.held = true
	r.run(1500)
	third := r.trains[2]
	if s := third.Summary(); s.Status != locomotive.Following || s.WaitingFor == 0 || third.cell().X() > 70 {
		t.Fatal(r)
	}
	r.held = false
	r.until(1500, "the third train gets in", func() bool { return len(third.calls) > 0 })
	r.noBackOuts()
}

// metro lays A, B, C and then a branch each to D and E, with a ring across the line between B and C.
func (r *railway) metro() {
	r.line(0, 0, "E250")
	r.loop(40, 66, 3)
	r.loop(150, 176, 3)
	r.line(200, 1, "S4 E40")
	r.LayAt(at(100, -20), "E7 S40 W7 N40")
	r.station(1, -1, "A")
	r.station(54, -1, "B")
	r.station(164, -1, "C")
	r.station(164, 4, "C")
	r.station(248, -1, "D")
	r.station(238, 6, "E")
	r.station(103, -21, "Ring")
}

func TestMetroWithPlainRingAcrossIt(t *testing.T) {
	soak(t, func(r *railway) {
		r.metro()
		r.add(15, 0, east, 7, "B; C; D; C; B; A")
		r.add(235, 0, west, 2, "A; D")
		r.add(225, 5, west, 4, "C; B; A; B; C; E")
		r.add(107, 15, cube.South, 7, "")
	}, func(*railway) {})
}

func TestExpressPassesStoppingTrain(t *testing.T) {
	r := newRailway(t)
	r.metro()
	stopper, express := r.add(30, 0, east, 3, "B: 20; E; A"), r.add(15, 0, east, 3, "D; A")
	r.until(2000, "the express is past B", func() bool { return express.cell().X() > 80 })
	if s := stopper.Summary(); s.Status != locomotive.AtStation || s.Station != "B" || s.Destination != "E" {
		t.Fatal(r)
	}
}

func TestDoubleLineSortsTrainsByDirection(t *testing.T) {
	// ran counts, for the middle of each of the six tracks, the trains that have passed each way.
	var ran [6][2]int
	soak(t, func(r *railway) {
		r.singleLine(340)
		r.loop(20, 320, 3)
		r.line(120, 1, "S2")
		r.line(220, 1, "S2")
		r.add(45, 0, east, 7, "B; A")
		r.add(300, 0, west, 3, "A; B")
		r.add(150, 3, east, 5, "B; A")
		r.add(280, 3, west, 1, "A; B")
	}, func(r *railway) {
		r.noBackOuts()
		clear(ran[:])
		was := make([]cube.Pos, len(r.trains))
		for range 5000 {
			for i, s := range r.trains {
				was[i] = s.cell()
			}
			r.run(1)
			for i, s := range r.trains {
				if now := s.cell(); now.X()%100 == 70 && now.X() != was[i].X() {
					ran[now.X()/100*2+now.Z()/3][min(max(now.X()-was[i].X(), 0), 1)]++
				}
			}
		}
		with, against := 0, 0
		for _, n := range ran {
			with, against = with+max(n[0], n[1]), against+min(n[0], n[1])
		}
		if with < 30 || against*8 > with {
			r.t.Errorf("the tracks were run %v times west and east", ran)
		}
	})
}

func TestLineThatCannotCarryItsTrains(t *testing.T) {
	testkit.SkipShort(t)
	for _, restart := range []bool{false, true} {
		r := newRailway(t)
		r.singleLine(140)
		a, b := r.add(15, 0, east, 7, "B; A"), r.add(125, 0, west, 3, "A; B")
		r.run(*runTicks / 2)
		if restart {
			r.restart()
		}
		r.run(*runTicks / 2)
		for s, other := range map[*service]*service{a: b, b: a} {
			got := s.Summary()
			if x := got.Problem.Pos.Sub(testkit.Origin).X(); got.Status != locomotive.Stuck || got.Problem.Kind != locomotive.Crowded || x < 30 || x > 110 ||
				got.WaitingFor != other.id || got.Waited.Seconds() < 100 || got.Fuel != locomotive.MaxFuel || len(s.problems) == 0 || len(s.problems) > 2 {
				t.Fatalf("%+v after %v\n%v", got, s.problems, r)
			}
		}
		r.loop(60, 80, 3)
		a.calledAt, b.calledAt = r.now, r.now
		r.serve(2000)
		if len(a.calls) < 3 || len(b.calls) < 3 || a.Summary().Problem.Kind != locomotive.NoProblem {
			t.Fatal(r)
		}
	}
}

func TestPlainRingsThatCrossTwice(t *testing.T) {
	for offset := range 8 {
		r := newRailway(t)
		r.LayAt(at(0, 0), "E30 S30 W30 N30")
		r.LayAt(at(27, 12), "E40 S6 W40 N6")
		trains := []*service{r.add(14+2*offset, 0, east, 7, ""), r.add(45, 18, west, 7, "")}
		r.run(3000)
		for _, s := range trains {
			if ran := testkit.Engine(s.Train).Trail().Head; ran < 550 {
				t.Fatalf("train %d ran only %.0f blocks\n%v", s.id, ran, r)
			}
		}
	}
}

func TestPlainTrainWaitsOutsideTerminusForFree(t *testing.T) {
	r := newRailway(t)
	r.singleLine(140)
	r.loop(60, 80, 3)
	r.add(40, 0, east, 3, "")
	second := r.add(20, 0, east, 3, "")
	r.until(1000, "the second train waits", func() bool { return second.Summary().Waited > 0 })
	fuel := second.Summary().Fuel
	r.run(50)
	if got := second.Summary(); got.Fuel != fuel || second.cell().X() > 80 || got.WaitingFor != r.trains[0].id {
		t.Fatal(r)
	}
	r.serve(6000)
}

func TestPlainTrainsRunAsEverWithoutGivingWay(t *testing.T) {
	r := newRailway(t, func(s *config.Settings) { s.Railway.GiveWay = false })
	r.singleLine(140)
	r.loop(60, 80, 3)
	r.add(40, 0, east, 3, "")
	second := r.add(20, 0, east, 3, "")
	r.until(1000, "the second train follows into the terminus", func() bool { return second.cell().X() > 100 })
}

func TestCopperCountsAndFastTrainsKeepApart(t *testing.T) {
	soak(t, func(r *railway) {
		r.line(0, 0, "copper E100 stone E60 copper E100")
		r.line(100, 1, "copper S9 E60 N10")
		r.points(100, 0, railphysics.SouthEast)
		r.station(1, -1, "A")
		r.station(258, -1, "B")
		first := r.add(15, 0, east, 7, "B; A")
		r.until(200, "it takes the longer way, on copper", func() bool { return first.cell().Z() == 10 })
		r.add(245, 0, west, 0, "A; B")
	}, func(*railway) {})
}

func TestPlainTrainThatGivesNoWayIsNotDiverted(t *testing.T) {
	r := newRailway(t, func(s *config.Settings) { s.Railway.GiveWay = false })
	r.line(0, 0, "E60")
	r.line(30, 1, "S30")
	r.points(30, 0, railphysics.EastWest)
	r.station(1, -1, "A")
	plain, routed := r.add(16, 0, east, 1, ""), r.add(30, 15, cube.North, 1, "A")
	r.until(400, "both are through", func() bool { return plain.cell().X() == 59 && len(routed.calls) == 1 })
}
