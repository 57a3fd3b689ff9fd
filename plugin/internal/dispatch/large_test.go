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

// BenchmarkNetwork counts the simulator too.
func BenchmarkNetwork(b *testing.B) {
	for _, side := range []int{14, 45} {
		b.Run(fmt.Sprint(side*side), func(b *testing.B) {
			s := trunkNetwork(b, side)
			s.run(2000)
			var worst time.Duration
			for b.Loop() {
				start := time.Now()
				s.run(1)
				worst = max(worst, time.Since(start))
			}
			var calls []int
			for _, t := range s.trains {
				calls = append(calls, t.calls)
			}
			slices.Sort(calls)
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(s.trains)), "ns/train")
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
			b.ReportMetric(float64(calls[len(calls)/2]), "median-calls")
			b.ReportMetric(float64(calls[0]), "fewest-calls")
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
