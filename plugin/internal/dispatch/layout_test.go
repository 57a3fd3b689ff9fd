package dispatch

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
)

const (
	layoutTicks = 20_000
	// starveTicks is the longest that a train may go between calls on these layouts.
	starveTicks = 8000
)

// singleLine is a line from terminus A to terminus B over loops.
type singleLine struct {
	*railway
	a, b    *edge
	loops   [][2]*edge
	singles []*edge
}

// newSingleLine lays a loop for each pair of lengths. Plain trains take the first leg
// towards B, and the second towards A.
func newSingleLine(legs ...[2]float64) *singleLine {
	l := &singleLine{railway: newRailway()}
	west := l.joint()
	l.a = l.terminus("A", west, 70)
	for i, lengths := range legs {
		east := l.joint()
		loop := [2]*edge{l.edge(west, east, lengths[0]), l.edge(west, east, lengths[1])}
		l.loops = append(l.loops, loop)
		if i == len(legs)-1 {
			l.b = l.terminus("B", east, 90)
		} else {
			west = l.joint()
			l.singles = append(l.singles, l.edge(east, west, 80))
		}
		east.order(2, 1, 0)
	}
	return l
}

// order renumbers the arms of j.
func (j *joint) order(arms ...int) {
	old := slices.Clone(j.arms)
	for side, i := range arms {
		j.arms[side] = old[i]
		old[i].sides[old[i].from] = cube.Direction(side)
	}
}

// out is where a train starts that faces out of a terminus.
func out(e *edge) run { return run{e, 1} }

// each runs a layout straight through, and then with a restart every so often, and checks that
// no train starves.
func each(t *testing.T, build func(*testing.T) *simulator, check func(*testing.T, *simulator)) {
	for _, every := range []int{layoutTicks, layoutTicks / 2, 997} {
		t.Run(fmt.Sprintf("restart every %d", every), func(t *testing.T) {
			s := build(t)
			for s.now < layoutTicks {
				s.restart()
				s.run(every)
			}
			for _, r := range s.trains {
				t.Logf("train %d: %d calls, at most %d ticks apart, %d back-outs", r.id, r.calls, r.longestGap, r.backOuts)
				if gap := max(r.longestGap, s.now-r.calledAt); gap > starveTicks && every >= layoutTicks/2 || r.calls < 3 {
					t.Fatalf("train %d went %d ticks without a call\n%v", r.id, gap, s)
				}
			}
			if every >= layoutTicks/2 {
				check(t, s)
			}
		})
	}
}

func noBackOuts(t *testing.T, s *simulator) {
	for _, r := range s.trains {
		if r.backOuts > 0 {
			t.Errorf("train %d backed out %d times", r.id, r.backOuts)
		}
	}
}

// callsAlone returns the calls that train i of a layout makes with the others taken away.
func callsAlone(s *simulator, i int) int {
	keep := s.trains[i]
	for _, r := range slices.Clone(s.trains) {
		if r != keep {
			s.remove(r)
		}
	}
	s.run(layoutTicks)
	return keep.calls
}

func TestTwoTrainsSwapEndsOverUnevenLoop(t *testing.T) {
	for name, stops := range map[string][2][]string{"routed": {{"B", "A"}, {"A", "B"}}, "plain": {}, "mixed": {{"B", "A"}}} {
		t.Run(name, func(t *testing.T) {
			build := func(t *testing.T) *simulator {
				l := newSingleLine([2]float64{20, 44})
				s := newSimulator(t, l.railway)
				s.add(out(l.a), 15, 7, stops[0]...)
				s.add(out(l.b), 15, 2, stops[1]...)
				return s
			}
			each(t, build, func(t *testing.T, s *simulator) {
				noBackOuts(t, s)
				for i, r := range s.trains {
					if alone := callsAlone(build(t), i); r.calls*10 < alone*7 {
						t.Errorf("train %d made %d calls, and %d alone", r.id, r.calls, alone)
					}
				}
			})
		})
	}
}

func TestShortTrainWaitsInLoopTooShortForLongOne(t *testing.T) {
	each(t, func(t *testing.T) *simulator {
		l := newSingleLine([2]float64{7, 9})
		s := newSimulator(t, l.railway)
		s.add(out(l.a), 15, 7, "B", "A")
		s.add(out(l.b), 15, 2, "A", "B")
		return s
	}, noBackOuts)
}

func TestTrainsShareLoops(t *testing.T) {
	for _, c := range []struct{ trains, loops int }{{3, 2}, {4, 2}, {4, 3}, {6, 3}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			if testing.Short() && c.trains > c.loops+1 {
				t.Skip("needs long joint searches")
			}
			each(t, func(t *testing.T) *simulator {
				l := newSingleLine(slices.Repeat([][2]float64{{14, 18}}, c.loops)...)
				s := newSimulator(t, l.railway)
				s.add(out(l.a), 15, 7, "B", "A")
				s.add(out(l.b), 15, 3, "A", "B")
				for i := range c.trains - 2 {
					s.add(run{l.loops[i%c.loops][i/c.loops], uint8(i % 2)}, 13, 5+i%2, "B", "A")
				}
				return s
			}, func(t *testing.T, s *simulator) {
				if c.trains <= c.loops+1 {
					noBackOuts(t, s)
				}
			})
		})
	}
}

// newTwoPlatforms is a line from A over a loop to a terminus B with two platforms.
func newTwoPlatforms() (r *railway, a, loop *edge, platforms [2]*edge) {
	r = newRailway()
	west, east, throat := r.joint(), r.joint(), r.joint()
	a, loop = r.terminus("A", west, 60), r.edge(west, east, 20)
	r.edge(west, east, 24)
	r.edge(east, throat, 50)
	return r, a, loop, [2]*edge{r.terminus("B", throat, 16), r.terminus("B", throat, 20)}
}

func TestThirdTrainWaitsClearOfThroat(t *testing.T) {
	build := func(t *testing.T) *simulator {
		r, a, _, platforms := newTwoPlatforms()
		s := newSimulator(t, r)
		s.add(run{platforms[0], 0}, 14.5, 7, "B", "A")
		s.add(run{platforms[1], 0}, 18.5, 3, "B", "A")
		s.add(out(a), 15, 5, "B", "A")
		return s
	}
	each(t, build, noBackOuts)

	s := build(t)
	s.trains[0].extra, s.trains[1].extra = 3000, 3000
	s.run(2500)
	if third := s.trains[2]; third.train.Blocker() == 0 || slices.Index(s.edges, third.leg().edge) > 2 {
		t.Fatal(s)
	}
	s.run(3000)
	noBackOuts(t, s)
	if s.trains[2].calls == 0 {
		t.Fatalf("the third train never got in\n%v", s)
	}
}

func TestOtherPlatformIsUsed(t *testing.T) {
	for name, spoil := range map[string]func(*simulator, *edge){
		"taken":   func(s *simulator, e *edge) { s.add(run{e, 0}, 14.5, 1, "B").extra = layoutTicks },
		"cut off": func(s *simulator, e *edge) { e.cut = true; s.changed(e) },
	} {
		t.Run(name, func(t *testing.T) {
			r, a, _, platforms := newTwoPlatforms()
			s := newSimulator(t, r)
			train := s.add(out(a), 15, 3, "B", "A")
			s.run(100)
			spoil(s, platforms[0])
			s.run(4000)
			if train.calls < 6 || train.ran[run{platforms[1], 0}] < 3 {
				t.Fatal(s)
			}
		})
	}
}

func TestMetroWithPlainRingAcrossIt(t *testing.T) {
	each(t, func(t *testing.T) *simulator {
		r := newRailway()
		w1, e1, x1, x2, w2, e2, fork := r.joint(), r.joint(), r.joint(), r.joint(), r.joint(), r.joint(), r.joint()
		a := r.terminus("A", w1, 50)
		r.station("B", r.edge(w1, e1, 30), 15)
		r.edge(w1, e1, 34)
		r.edge(e1, x1, 30)
		r.edge(x1, x2, 6)
		r.edge(x2, w2, 30)
		r.station("C", r.edge(w2, e2, 30), 15)
		r.station("C", r.edge(w2, e2, 34), 17)
		r.edge(e2, fork, 20)
		d, e := r.terminus("D", fork, 40), r.terminus("E", fork, 60)
		ring := r.edge(x1, x2, 60)
		r.station("Ring", r.edge(x2, x1, 50), 25)
		s := newSimulator(t, r)
		s.add(out(a), 15, 7, "B", "C", "D", "C", "B", "A")
		s.add(out(d), 15, 2, "A", "D")
		s.add(out(e), 15, 4, "C", "B", "A", "B", "C", "E")
		s.add(run{ring, 0}, 30, 7)
		return s
	}, noBackOuts)
}

func TestExpressPassesStoppingTrain(t *testing.T) {
	r := newRailway()
	west, east := r.joint(), r.joint()
	a := r.terminus("A", west, 60)
	r.station("B", r.edge(west, east, 30), 15).Wait = 20 * time.Second
	r.edge(west, east, 34)
	r.terminus("C", east, 60)
	s := newSimulator(t, r)
	stopper, express := s.add(out(a), 40, 3, "B", "C", "A"), s.add(out(a), 20, 3, "C", "A")
	for express.calls == 0 && s.now < 2000 {
		s.run(1)
	}
	if stopper.calls != 1 || !stopper.calling {
		t.Fatal(s)
	}
}

func TestDoubleLineSortsTrainsByDirection(t *testing.T) {
	var pairs [][2]*edge
	each(t, func(t *testing.T) *simulator {
		r := newRailway()
		west, east := r.joint(), r.joint()
		r.terminus("A", west, 20)
		r.terminus("B", east, 20)
		pairs = nil
		for i, from := 0, [2]*joint{west, west}; i < 3; i++ {
			to := [2]*joint{east, east}
			if i < 2 {
				to = [2]*joint{r.joint(), r.joint()}
				r.edge(to[0], to[1], 2)
			}
			pairs, from = append(pairs, [2]*edge{r.edge(from[0], to[0], 120), r.edge(from[1], to[1], 120)}), to
		}
		s := newSimulator(t, r)
		s.add(run{pairs[0][0], 0}, 20, 7, "B", "A")
		s.add(run{pairs[2][0], 1}, 20, 3, "A", "B")
		s.add(run{pairs[1][1], 0}, 20, 5, "B", "A")
		s.add(run{pairs[2][1], 1}, 20, 1, "A", "B")
		return s
	}, func(t *testing.T, s *simulator) {
		noBackOuts(t, s)
		for i, e := range slices.Concat(pairs[0][:], pairs[1][:], pairs[2][:]) {
			var runs [2]int
			for _, r := range s.trains {
				runs[0], runs[1] = runs[0]+r.ran[run{e, 0}], runs[1]+r.ran[run{e, 1}]
			}
			if min(runs[0], runs[1])*4 > max(runs[0], runs[1]) {
				t.Errorf("track %d was run %v times each way", i, runs)
			}
		}
	})
}

func TestPlainRingsThatCrossTwice(t *testing.T) {
	for offset := 13.0; offset < 60; offset += 9 {
		r := newRailway()
		x, y := r.joint(), r.joint()
		first := r.edge(x, y, 60)
		r.edge(y, x, 6)
		second := r.edge(y, x, 64)
		r.edge(x, y, 6)
		s := newSimulator(t, r)
		s.add(run{first, 0}, 40, 7)
		s.add(run{second, 0}, offset, 7)
		s.run(10_000)
		for _, train := range s.trains {
			if train.head < 0.7*10_000*plainSpeed {
				t.Fatalf("train %d ran only %.0f blocks\n%v", train.id, train.head, s)
			}
		}
	}
}

func TestPlainTrainWaitsOutsideTerminus(t *testing.T) {
	each(t, func(t *testing.T) *simulator {
		l := newSingleLine([2]float64{20, 30})
		s := newSimulator(t, l.railway)
		s.add(out(l.a), 40, 3)
		s.add(out(l.a), 20, 3)
		return s
	}, noBackOuts)
}

func TestQuickestWayIsTaken(t *testing.T) {
	l := newSingleLine([2]float64{60, 100})
	l.loops[0][1].speed = 4 * plainSpeed
	s := newSimulator(t, l.railway)
	train := s.add(out(l.a), 15, 3, "B", "A")
	s.run(5000)
	if slow := l.loops[0][0]; train.calls < 5 || train.ran[run{slow, 0}]+train.ran[run{slow, 1}] > 0 {
		t.Fatal(train.ran, s)
	}
}

func TestLoneTrainNeedsNoRefuge(t *testing.T) {
	each(t, func(t *testing.T) *simulator {
		r := newRailway()
		west, east := r.joint(), r.joint()
		r.terminus("far west", west, 10)
		r.terminus("far east", east, 10)
		middle := r.edge(west, east, 100)
		r.station("A", middle, 2.5)
		r.station("B", middle, 70)
		s := newSimulator(t, r)
		s.add(run{middle, 1}, 50, 7, "B", "A")
		return s
	}, noBackOuts)
}

func TestLongTrainTurnsAcrossPoints(t *testing.T) {
	each(t, func(t *testing.T) *simulator {
		r := newRailway()
		fork := r.joint()
		a := r.terminus("A", fork, 60)
		r.terminus("B", fork, 6)
		r.terminus("C", fork, 12)
		s := newSimulator(t, r)
		s.add(out(a), 30, 7, "B", "A", "C", "A")
		return s
	}, noBackOuts)
}

func TestLongStopHoldsUpNobodyElse(t *testing.T) {
	r, a, loop, platforms := newTwoPlatforms()
	s := newSimulator(t, r)
	sleeper := s.add(run{platforms[0], 0}, 14.5, 3, "B", "A")
	sleeper.extra = 72_000
	others := []*runner{s.add(out(a), 15, 3, "B", "A"), s.add(run{loop, 1}, 15, 3, "A", "B")}
	s.run(72_000 + 3000)
	for _, train := range others {
		if train.longestGap > 2000 || sleeper.calls < 2 {
			t.Fatalf("train %d once took %d ticks\n%v", train.id, train.longestGap, s)
		}
	}
}

func TestTrainFollowsCloselyAlongOneSection(t *testing.T) {
	for name, stops := range map[string][]string{"routed": {"B", "A"}, "plain": nil} {
		t.Run(name, func(t *testing.T) {
			l := newSingleLine([2]float64{400, 400})
			s := newSimulator(t, l.railway)
			leader, follower := s.add(run{l.loops[0][0], 0}, 40, 3, stops...), s.add(run{l.loops[0][0], 0}, 25, 3, stops...)
			s.run(600)
			if leader.head < 230 || follower.head < leader.head-8 {
				t.Fatal(s)
			}
		})
	}
}
