package dispatch

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
)

var seeds = flag.Int("seeds", 8, "how many random railways of each kind to run")

func seedCount() int {
	if testing.Short() {
		return min(*seeds, 2)
	}
	return *seeds
}

// longest is the track that the longest train of these tests takes up.
const longest = 7*cartSpacing + 2*clearance

// scenario is a random railway and what is done to it.
type scenario struct {
	*simulator
	rng      *rand.Rand
	stations []string
}

func newScenario(tb failer, seed int) *scenario {
	return &scenario{simulator: newSimulator(tb, newRailway()), rng: rand.New(rand.NewPCG(uint64(seed), 13))}
}

func (s *scenario) length(from, to int) float64 { return float64(from + s.rng.IntN(to-from+1)) }

func (s *scenario) newStation() string {
	s.stations = append(s.stations, fmt.Sprintf("S%d", len(s.stations)))
	return s.stations[len(s.stations)-1]
}

// line lays an edge, which may be copper and may have a halt.
func (s *scenario) line(a, b *joint, length float64) *edge {
	e := s.edge(a, b, length)
	if s.rng.IntN(5) == 0 {
		e.speed *= 4
	}
	if length > 2*longest && s.rng.IntN(4) == 0 {
		s.station(s.newStation(), e, length/2+3)
	}
	return e
}

// grow lays a tree of single track from j, with some forks and loops. Every branch ends at a terminus.
func (s *scenario) grow(j *joint, forks, loops int, shortest int) {
	if forks+loops == 0 {
		s.terminus(s.newStation(), j, s.length(14, 50))
		return
	}
	next := s.joint()
	s.line(j, next, s.length(2, 70))
	if s.rng.IntN(forks+loops) < forks {
		left, leftLoops := s.rng.IntN(forks), s.rng.IntN(loops+1)
		s.grow(next, left, leftLoops, shortest)
		s.grow(next, forks-1-left, loops-leftLoops, shortest)
		return
	}
	end := s.joint()
	s.line(next, end, s.length(shortest, 30))
	s.line(next, end, s.length(shortest, 40))
	s.grow(end, forks, loops-1, shortest)
}

// tree lays a tree whose loops have legs of at least a length.
func (s *scenario) tree(forks, loops, shortest int) {
	root := s.joint()
	s.terminus(s.newStation(), root, s.length(14, 50))
	s.grow(root, forks, loops, shortest)
}

// grid lays single track in a pattern of bricks, so that every joint inside is points.
func (s *scenario) grid(width, height int) {
	joints := make([]*joint, width*height)
	for i := range joints {
		joints[i] = s.joint()
		x, y := i%width, i/width
		if x > 0 {
			s.line(joints[i-1], joints[i], s.length(4, 60))
		}
		if y > 0 && (x+y)%2 == 1 {
			s.line(joints[i-width], joints[i], s.length(4, 60))
		}
	}
	for i, j := range joints {
		if len(j.arms) == 1 || len(j.arms) == 2 && (i < 2 || s.rng.IntN(2) == 0) {
			s.terminus(s.newStation(), j, s.length(14, 30))
		}
	}
}

// addTrain puts a train on free track, if it finds any.
func (s *scenario) addTrain(plain bool) {
	for range 50 {
		on, trailers := run{s.edges[s.rng.IntN(len(s.edges))], uint8(s.rng.IntN(2))}, s.rng.IntN(8)
		span := cartSpacing * float64(trailers)
		at := span + clearance + s.rng.Float64()*(on.length-span-2*clearance)
		from, to := min(on.along(at), on.along(at-span)), max(on.along(at), on.along(at-span))
		if on.cut || on.length < span+2*clearance || s.occupied(on.edge, from, to) {
			continue
		}
		var stops []string
		for _, i := range s.rng.Perm(len(s.stations))[:min(2+s.rng.IntN(2), len(s.stations))] {
			stops = append(stops, s.stations[i])
		}
		if plain {
			stops = nil
		}
		s.add(on, at, trailers, stops...)
		return
	}
}

func (s *scenario) occupied(e *edge, from, to float64) bool {
	return slices.ContainsFunc(s.trains, func(t *runner) bool { return t.near(e, from, to, 2) })
}

// meddle does one thing that players do, and keeps to a number of trains.
func (s *scenario) meddle(most int, plain bool) {
	e := s.edges[s.rng.IntN(len(s.edges))]
	switch action := s.rng.IntN(7); {
	case action == 0 && len(s.trains) < most:
		s.addTrain(plain && s.rng.IntN(2) == 0)
	case action == 1 && len(s.trains) > 1:
		s.remove(s.trains[s.rng.IntN(len(s.trains))])
	case action == 2 && len(s.trains) > 0:
		s.trains[s.rng.IntN(len(s.trains))].extra = s.rng.IntN(3000)
	case action == 3 && e.length > 2*longest && len(e.platforms) == 0 && !s.occupied(e, e.half(), e.half()+1):
		e.cut = !e.cut
		s.changed(e)
	case action == 4:
		s.changed(e)
	case action == 5:
		s.restart()
	}
}

// calm mends the track and ends the long stops.
func (s *scenario) calm() {
	for _, e := range s.edges {
		if e.cut {
			e.cut = false
			s.changed(e)
		}
	}
	for _, t := range s.trains {
		t.wait, t.extra = 0, 0
	}
}

// sidings lists the trains on each edge, in order from its start, as their indices.
type sidings []string

// canCall searches every order of moves for one that gets a train alone to its next platform. Trains
// move one at a time, may turn anywhere, and stand only clear of joints.
func (s *scenario) canCall(who int) bool {
	start := make(sidings, len(s.edges))
	byPlace := slices.Clone(s.trains)
	place := func(t *runner) float64 { return t.leg().along(t.head - t.leg().start) }
	slices.SortFunc(byPlace, func(a, b *runner) int { return int(16 * (place(a) - place(b))) })
	for _, t := range byPlace {
		start[slices.Index(s.edges, t.leg().edge)] += string(rune(slices.Index(s.trains, t)))
	}
	fits := func(e *edge, trains string) bool {
		room := e.length
		for _, i := range trains {
			room -= s.trains[i].span + 2*clearance
		}
		return room >= 0
	}
	index := map[*edge]int{}
	for i, e := range s.edges {
		index[e] = i
	}
	t := s.trains[who]
	goals := s.signs[t.stops[t.next].Station]

	seen := map[string]bool{}
	for todo := []sidings{start}; len(todo) > 0; todo = todo[1:] {
		state := todo[0]
		if slices.ContainsFunc(goals, func(e *edge) bool { return state[index[e]] == string(rune(who)) }) {
			return true
		}
		var leave func(state sidings, train string, from run, passed []*edge)
		leave = func(state sidings, train string, from run, passed []*edge) {
			for side, to := range from.far().arms {
				_, _, open := turning(from, cube.Direction(side))
				if !open || to == from.reverse() || slices.Contains(passed, to.edge) {
					continue
				}
				next, i := slices.Clone(state), index[to.edge]
				next[i] = [2]string{train + state[i], state[i] + train}[to.from]
				if key := strings.Join(next, ","); fits(to.edge, next[i]) && !seen[key] {
					seen[key], todo = true, append(todo, next)
				} else if state[i] == "" && !fits(to.edge, train) {
					leave(state, train, to, append(passed, to.edge))
				}
			}
		}
		for i, trains := range state {
			if n := len(trains); n > 0 {
				rest := slices.Clone(state)
				rest[i] = trains[:n-1]
				leave(rest, trains[n-1:], run{s.edges[i], 0}, nil)
				rest[i] = trains[1:]
				leave(rest, trains[:1], run{s.edges[i], 1}, nil)
			}
		}
	}
	return false
}

// kinds are the random railways. Some loops are too short for some trains, and some railways have too few.
var kinds = map[string]func(*scenario){
	"tree": func(s *scenario) { s.tree(s.rng.IntN(3), s.rng.IntN(4), 5) },
	"grid": func(s *scenario) { s.grid(3+s.rng.IntN(2), 2+s.rng.IntN(2)) },
}

func eachScenario(t *testing.T, f func(*testing.T, *scenario)) {
	for name, lay := range kinds {
		for seed := range seedCount() {
			t.Run(fmt.Sprintf("%s %d", name, seed), func(t *testing.T) {
				s := newScenario(t, seed)
				lay(s)
				f(t, s)
			})
		}
	}
}

func TestNoJamLastsThatMovesWouldClear(t *testing.T) {
	const most, patience = 5, 30_000
	eachScenario(t, func(t *testing.T, s *scenario) {
		for range 2 + s.rng.IntN(most-1) {
			s.addTrain(false)
		}
		for range 30 {
			s.run(s.rng.IntN(400))
			s.meddle(most, false)
		}
		s.calm()
		for range 2 {
			since := s.now
			starved := func(r *runner) bool { return r.calledAt <= since }
			for slices.ContainsFunc(s.trains, starved) && s.now < since+patience {
				s.run(500)
			}
			for i, r := range s.trains {
				if starved(r) && s.canCall(i) {
					t.Fatalf("train %d has not called since tick %d, but could\n%v", r.id, since, s)
				}
			}
		}
	})
}

func TestPlainAndRoutedTrainsNeverTouch(t *testing.T) {
	eachScenario(t, func(t *testing.T, s *scenario) {
		for i := range 4 {
			s.addTrain(i%2 == 0)
		}
		for range 40 {
			s.run(s.rng.IntN(300))
			s.meddle(7, true)
		}
		for len(s.trains) > 0 {
			s.remove(s.trains[0])
		}
		for _, l := range s.d.lines {
			if len(l.claims) > 0 {
				t.Fatalf("claims are left behind: %v", l.claims)
			}
		}
	})
}

func TestTrainForEachLoopNeverStarves(t *testing.T) {
	calls, backOuts := 0, 0
	for seed := range seedCount() {
		s := newScenario(t, seed)
		loops := 2 + s.rng.IntN(6)
		s.tree(s.rng.IntN(4), loops, 14)
		for range loops {
			s.addTrain(false)
		}
		s.run(30_000)
		for _, r := range s.trains {
			calls, backOuts = calls+r.calls, backOuts+r.backOuts
			if gap := max(r.longestGap, s.now-r.calledAt); gap > starveTicks {
				t.Errorf("seed %d: train %d went %d ticks without a call\n%v", seed, r.id, gap, s)
			}
		}
	}
	t.Logf("%d calls, %d back-outs", calls, backOuts)
	if backOuts*100 > calls {
		t.Errorf("%d back-outs in %d calls", backOuts, calls)
	}
}

func TestSameCallsGiveSameRun(t *testing.T) {
	play := func() string {
		s := newScenario(t, 1)
		s.grid(5, 4)
		for i := range 8 {
			s.addTrain(i == 0)
		}
		for range 20 {
			s.run(300)
			s.meddle(8, true)
		}
		return s.String()
	}
	if a, b := play(), play(); a != b {
		t.Fatalf("%s\n%s", a, b)
	}
}
