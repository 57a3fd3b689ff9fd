package dispatch

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
)

func TestLineThatCannotCarryItsTrains(t *testing.T) {
	r := newRailway()
	west, east := r.joint(), r.joint()
	a, middle, b := r.terminus("A", west, 30), r.edge(west, east, 100), r.terminus("B", east, 30)
	s := newSimulator(t, r)
	s.add(out(a), 15, 3, "B", "A")
	s.add(out(b), 15, 7, "A", "B")
	s.run(1500)
	for i, train := range s.trains {
		trouble := train.train.Trouble()
		if train.head != 0 || train.train.Blocker() != s.trains[i^1].id || trouble.Kind != Crowded || r.edgeOf[trouble.Loop.Way.Section] != middle {
			t.Fatalf("train %d reports %+v\n%v", train.id, trouble, s)
		}
	}

	r.changed(r.edge(west, east, 104))
	s.run(3000)
	for _, train := range s.trains {
		if train.calls < 4 {
			t.Fatal(s)
		}
	}
}

func TestMissingRailIsNamedAndMended(t *testing.T) {
	l := newSingleLine([2]float64{20, 24}, [2]float64{20, 24})
	s := newSimulator(t, l.railway)
	train := s.add(out(l.a), 15, 3, "B", "A")
	s.run(60)
	l.singles[0].cut = true
	s.changed(l.singles[0])
	s.run(1000)
	got := train.train.Trouble()
	if want := (Trouble{Kind: TrackEnds, End: l.singles[0].gap()[0]}); got != want || train.leg().edge == l.a {
		t.Fatalf("got %+v, want %+v from a loop\n%v", got, want, s)
	}
	l.singles[0].cut = false
	s.changed(l.singles[0])
	s.run(1000)
	if train.calls == 0 {
		t.Fatal(s)
	}
}

func TestTroubleOfUnreachableStops(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(points *joint, branch *edge)
		stop  string
		want  TroubleKind
	}{
		"no sign":       {func(*joint, *edge) {}, "Z", NoPlatform},
		"locked points": {func(j *joint, _ *edge) { j.locked = true }, "C", NoRoute},
		"one way": {func(_ *joint, e *edge) {
			e.joints[0].arms[2].from, e.joints[1].arms[0].from, e.oneWay = 1, 0, true
			e.joints, e.sides = [2]*joint{e.joints[1], e.joints[0]}, [2]cube.Direction{e.sides[1], e.sides[0]}
		}, "C", NoRoute},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRailway()
			fork := r.joint()
			a := r.terminus("A", fork, 30)
			r.terminus("B", fork, 30)
			c.spoil(fork, r.terminus("C", fork, 30))
			s := newSimulator(t, r)
			train := s.add(out(a), 15, 3, c.stop)
			s.run(1000)
			if train.train.Trouble().Kind != c.want || train.calls > 0 {
				t.Fatal(s)
			}
		})
	}
}
