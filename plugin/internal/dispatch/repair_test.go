package dispatch

import (
	"runtime"
	"slices"
	"testing"
)

func TestEditFarAwayCostsNoPlanning(t *testing.T) {
	s := trunkNetwork(t, 14)
	s.run(200)
	first := s.trains[0].train
	kept := slices.Clone(first.distances)
	s.changed(s.edges[len(s.edges)-1])
	s.run(1)
	if len(kept) != 2 || !slices.Equal(first.distances, kept) {
		t.Fatalf("an edit in the far corner has left %d of %d distances", len(first.distances), len(kept))
	}
	s.changed(s.trains[0].leg().far().arms[0].edge)
	s.run(1)
	if slices.Contains(first.distances, kept[0]) {
		t.Fatal("distances have outlived the track under them")
	}
}

func TestEditElsewhereLeavesJointSearchAlone(t *testing.T) {
	l := newSingleLine(slices.Repeat([][2]float64{{14, 18}}, 3)...)
	s := newSimulator(t, l.railway)
	s.add(out(l.a), 15, 7, "B", "A")
	s.add(out(l.b), 15, 3, "A", "B")
	for i := range 4 {
		s.add(run{l.loops[i%3][i/3], uint8(i % 2)}, 13, 5+i%2, "B", "A")
	}
	apart := l.edge(l.joint(), l.joint(), 40)
	s.add(run{apart, 0}, 20, 0)
	for len(s.d.jams) == 0 && s.now < layoutTicks {
		s.run(1)
	}
	searches := len(s.d.jams)
	s.changed(apart)
	s.d.Repair(s.gone, s.near)
	if searches == 0 || len(s.d.jams) != searches {
		t.Fatalf("%d of %d searches are left", len(s.d.jams), searches)
	}
	s.changed(l.singles[0])
	s.d.Repair(s.gone, s.near)
	if len(s.d.jams) > 0 {
		t.Fatal("a search goes on over track that has gone")
	}
}

func TestNewCopperChangesTheWay(t *testing.T) {
	l := newSingleLine([2]float64{20, 24}, [2]float64{60, 100}, [2]float64{20, 24})
	s := newSimulator(t, l.railway)
	train := s.add(out(l.a), 15, 3, "B", "A")
	s.run(3000)
	long := l.loops[1][1]
	long.speed *= 4
	long.sections[0].Ticks /= 4
	s.near = long.sections
	s.run(1500)
	clear(train.ran)
	s.run(3000)
	if short := l.loops[1][0]; train.ran[run{short, 0}]+train.ran[run{short, 1}] > 0 || train.ran[run{long, 0}] == 0 {
		t.Fatal(s)
	}
}

// The slow branches at each end once had distances spread over most of a fast network.
func TestDistancesOfAShortTripStayNear(t *testing.T) {
	s := trunkNetwork(t, 14)
	for _, e := range s.edges {
		if e.length == 200 {
			e.speed *= 8
		}
	}
	middle := s.trains[7*14+9]
	for _, r := range slices.Clone(s.trains) {
		if r != middle {
			s.remove(r)
		}
	}
	s.run(2000)
	for _, f := range middle.train.distances {
		if middle.calls == 0 || len(f.entering) > maxExact/4 {
			t.Errorf("%d calls were made with distances of %d ways", middle.calls, len(f.entering))
		}
	}
}

func TestTrainsOnFamiliarTrackPlanWithoutAllocating(t *testing.T) {
	l := newSingleLine([2]float64{20, 44})
	s := newSimulator(t, l.railway)
	train := s.add(out(l.a), 15, 7, "B", "A")
	s.blind = true
	s.run(5000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	calls := train.calls
	s.run(10_000)
	runtime.ReadMemStats(&after)
	// The simulator and its Network allocate a little at each stop.
	if each := int(after.Mallocs-before.Mallocs) / (train.calls - calls); each > 5 {
		t.Errorf("%d allocations a call", each)
	}
}
