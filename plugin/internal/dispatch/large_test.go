package dispatch

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
)

// trunkNetwork lays a square of towns joined by double lines. Each has a single branch with a loop
// and a terminus of two platforms, and a train that runs to the next town or, one time in ten, to any.
func trunkNetwork(tb failer, side int) *scenario {
	s := newScenario(tb, 1)
	s.blind = true
	// A town is a ring with points for each track that comes in, and for its branch.
	const arms = 9
	rings := make([][arms]*joint, side*side)
	termini := make([]*edge, len(rings))
	for i := range rings {
		ring, first := &rings[i], len(s.edges)
		for k := range ring {
			ring[k] = s.joint()
		}
		for k := range ring {
			s.edge(ring[k], ring[(k+1)%arms], 4)
		}
		west, east, throat, name := s.joint(), s.joint(), s.joint(), s.newStation()
		s.edge(ring[8], west, 60)
		s.edge(west, east, 20)
		s.edge(west, east, 24)
		s.edge(east, throat, 60)
		s.terminus(name, throat, 20)
		termini[i] = s.terminus(name, throat, 20)
		for _, e := range s.edges[first:] {
			for _, j := range e.joints {
				if j.pos[1] == 0 {
					j.pos = cube.Pos{i % side * 220, j.pos[0], i / side * 220}
				}
			}
		}
		for k := range 2 {
			if i%side > 0 {
				s.edge(rings[i-1][k], ring[4+k], 200)
			}
			if i >= side {
				s.edge(rings[i-side][2+k], ring[6+k], 200)
			}
		}
	}
	for i, e := range termini {
		other := (i + side) % len(rings)
		if i >= len(rings)-side {
			other = i - side
		}
		if i%10 == 5 {
			other = (i + 1 + s.rng.IntN(len(rings)-1)) % len(rings)
		}
		s.add(out(e), 15, s.rng.IntN(8), s.stations[other], s.stations[i])
	}
	return s
}

// BenchmarkNetwork times the planning alone, over the first five minutes. All track has the
// same speed, and the trains are of all lengths.
func BenchmarkNetwork(b *testing.B) {
	const ticks = 6000
	for _, side := range []int{14, 45} {
		b.Run(fmt.Sprint(side*side), func(b *testing.B) {
			for b.Loop() {
				s := trunkNetwork(b, side)
				var total, worst time.Duration
				allLeft := 0
				for range ticks {
					s.run(1)
					total, worst = total+s.planning, max(worst, s.planning)
					if slices.ContainsFunc(s.trains, func(t *runner) bool { return t.mayTurn }) {
						allLeft = s.now
					}
				}
				calls := 0
				for _, t := range s.trains {
					calls += t.calls
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(total)/float64(ticks*len(s.trains)), "ns/train")
				b.ReportMetric(worst.Seconds()*1000, "worst-ms")
				b.ReportMetric((time.Duration(allLeft) * tick).Seconds(), "all-left-s")
				b.ReportMetric(float64(calls)/float64(len(s.trains)), "calls/train")
			}
		})
	}
}

func TestLargeNetworkKeepsRunning(t *testing.T) {
	if testing.Short() {
		t.Skip("runs 196 trains")
	}
	s := trunkNetwork(t, 14)
	s.run(9000)
	if s.d.round.steps <= retimedPerTick {
		t.Fatalf("a round of %d steps fits in one tick", s.d.round.steps)
	}
	s.checkApart()
	for i, r := range s.trains {
		if far := i%10 == 5; !far && r.calls < 2 || far && r.head < 500 {
			t.Errorf("train %d made %d calls and ran %.0f blocks", r.id, r.calls, r.head)
		}
	}
}

// streetGrid lays a square of single track, 40 blocks from one junction to the next, with a halt on one
// line in seven. A junction is two sets of points, so that a train can leave it by any side. Each
// train is full, and calls at three halts from anywhere.
func streetGrid(tb failer, side, trains int) *scenario {
	s := newScenario(tb, 1)
	s.blind = true
	type corner struct{ northWest, southEast *joint }
	corners := make([]corner, (side+1)*(side+1))
	var streets []*edge
	for i := range corners {
		x, z := i%(side+1), i/(side+1)
		c := corner{s.joint(), s.joint()}
		c.northWest.pos, c.southEast.pos = cube.Pos{44 * x, 0, 44 * z}, cube.Pos{44*x + 3, 0, 44 * z}
		s.edge(c.northWest, c.southEast, 2)
		corners[i] = c
		if x > 0 {
			streets = append(streets, s.edge(corners[i-1].southEast, c.northWest, 40))
		}
		if z > 0 {
			streets = append(streets, s.edge(corners[i-side-1].southEast, c.northWest, 40))
		}
	}
	for _, i := range s.rng.Perm(len(streets))[:len(streets)/7] {
		s.station(s.newStation(), streets[i], 20)
	}
	for _, i := range s.rng.Perm(len(streets))[:trains] {
		stops := s.rng.Perm(len(s.stations))
		s.add(run{streets[i], uint8(i % 2)}, 30, 7, s.stations[stops[0]], s.stations[stops[1]], s.stations[stops[2]])
	}
	return s
}

// BenchmarkGrid runs half an hour on a grid of 20 by 20. A train starves if it goes ten minutes without a call.
func BenchmarkGrid(b *testing.B) {
	const ticks, hungryTicks = 36_000, 12_000
	for _, trains := range []int{20, 100, 200, 250, 300} {
		b.Run(fmt.Sprint("trains-", trains), func(b *testing.B) {
			for b.Loop() {
				s := streetGrid(b, 20, trains)
				s.run(ticks)
				var calls, backOuts, starved, longest int
				for _, t := range s.trains {
					gap := max(t.longestGap, s.now-t.calledAt)
					calls, backOuts, longest = calls+t.calls, backOuts+t.backOuts, max(longest, gap)
					if gap > hungryTicks {
						starved++
					}
				}
				b.ReportMetric(float64(calls)/float64(trains), "calls/train")
				b.ReportMetric(float64(backOuts), "back-outs")
				b.ReportMetric((time.Duration(longest) * tick).Seconds(), "longest-gap-s")
				b.ReportMetric(float64(starved), "starved")
			}
		})
	}
}
