package dispatch

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// How the simulator's trains move, in blocks and ticks.
const (
	thrust, braking = 0.025, 0.08
	cartSpacing     = 1.5
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// simulator runs trains that do nothing but obey their Orders, and fails if two touch.
type simulator struct {
	*railway
	tb     failer
	d      *Dispatcher
	trains []*runner
	now    int
	ids    int64
	// blind turns the check for touching off, for benchmarks.
	blind bool
	// planning is the time that the dispatcher took over the last Tick.
	planning time.Duration
}

// runner is a train in the simulator.
type runner struct {
	id    int64
	train *Train
	span  float64
	stops []Stop
	next  int
	// path ends with the run that the locomotive is on.
	path        []leg
	head, speed float64
	// calling is set while it is at a stop, with wait ticks to go. extra is added to its next wait.
	calling     bool
	wait, extra int
	// mayTurn is set until it has first moved.
	mayTurn bool

	calls, backOuts      int
	calledAt, longestGap int
	// ran counts the times that it has entered each run since the last restart.
	ran map[run]int
}

// leg is a run that starts at a reading.
type leg struct {
	run
	start float64
}

func newSimulator(tb failer, r *railway) *simulator { return &simulator{railway: r, tb: tb, d: New(r)} }

// add puts a train with some trailers on a run. It is plain if it has no stops.
func (s *simulator) add(on run, at float64, trailers int, stops ...string) *runner {
	s.ids++
	t := &runner{id: s.ids, span: cartSpacing * float64(trailers), path: []leg{{on, -at}}, mayTurn: true, calledAt: s.now, ran: map[run]int{}}
	for _, name := range stops {
		t.stops = append(t.stops, Stop{Station: stationID(name)})
	}
	s.trains = append(s.trains, t)
	s.enrol(t)
	return t
}

func (s *simulator) enrol(t *runner) {
	t.train = s.d.Add(t.id)
	t.train.SetStops(t.stops, t.next, t.mayTurn)
}

func (s *simulator) remove(t *runner) {
	s.d.Remove(t.train)
	s.trains = slices.DeleteFunc(s.trains, func(other *runner) bool { return other == t })
}

// restart replaces the dispatcher with one that knows nothing.
func (s *simulator) restart() {
	s.d = New(s.railway)
	for _, t := range s.trains {
		s.enrol(t)
		clear(t.ran)
	}
}

func (t *runner) leg() leg { return t.path[len(t.path)-1] }

func (s *simulator) place(t *runner) {
	p := Position{Spot: s.spot(t.leg().run, t.head-t.leg().start), Head: t.head, Span: t.span, Calling: t.calling}
	for _, l := range slices.Backward(t.path[:len(t.path)-1]) {
		p.Behind = append(p.Behind, s.spot(l.run, l.length).Way)
	}
	s.d.Place(t.train, p)
}

func (s *simulator) run(ticks int) {
	s.tb.Helper()
	for range ticks {
		s.now++
		s.d.Repair(s.gone, s.near)
		s.gone, s.near = nil, nil
		for _, t := range s.trains {
			if !t.train.Placed() {
				s.place(t)
			}
			s.d.Advance(t.train, t.head, false)
		}
		start := time.Now()
		s.d.Tick()
		s.planning = time.Since(start)
		if s.d.work < -2*workPerRequest {
			s.tb.Fatalf("a tick has run %d units of work into debt\n%v", -s.d.work, s)
		}
		for _, t := range s.trains {
			s.obey(t)
		}
		if !s.blind {
			s.checkOutlooks()
			s.checkApart()
		}
	}
}

// mark returns the reading of the next sign on the run of a plain train.
func (t *runner) mark() float64 {
	mark, l := math.Inf(1), t.leg()
	for _, p := range l.platforms {
		if at := l.start + l.along(p.At); t.stops == nil && at > t.head+touching {
			mark = min(mark, at)
		}
	}
	return mark
}

// sign returns the platform that the locomotive of t is beside, or if loosely is set, any of its carts.
func (t *runner) sign(loosely bool) *track.Platform {
	l := t.leg()
	for i, p := range l.platforms {
		past := t.head - l.start - l.along(p.At)
		if math.Abs(past) < touching || loosely && past > -1 && past < t.span+1+touching && slices.Contains(t.stops, Stop{Station: p.Station}) {
			return &l.platforms[i]
		}
	}
	return nil
}

func (s *simulator) obey(t *runner) {
	reach := t.head
	if v := t.speed + thrust; !t.calling {
		reach = min(t.head+v*v/(2*braking)+v/2+2, t.mark())
	}
	o := s.d.Request(t.train, reach)
	switch {
	case t.calling && t.wait > 0:
		t.wait--
	case t.calling && t.stops != nil:
		t.calling, t.next = false, (t.next+1)%len(t.stops)
		s.d.Depart(t.train)
	case t.calling:
		t.calling = false
		if t.sign(false).Turn {
			s.turn(t)
		}
	case o.Arrived && o.Then == Call:
		p, ok := t.train.Platform()
		if past := t.head - t.leg().start - t.leg().along(p.At); !ok || p.Station != t.stops[t.next].Station || !t.leg().cut && (past < -1 || past > t.span+1+touching) {
			s.tb.Fatalf("train %d calls %.2f past %+v, not at %v\n%v", t.id, past, p, t.stops[t.next], s)
		}
		s.call(t, p)
	case o.Arrived && o.Then == Turn && t.stops != nil:
		if !t.mayTurn && t.sign(true) == nil {
			t.backOuts++
		}
		s.turn(t)
	default:
		s.drive(t, o)
	}
}

func (s *simulator) call(t *runner, p track.Platform) {
	t.calling, t.wait, t.extra, t.speed = true, int(p.Wait/tick)+t.extra, 0, 0
	t.calls, t.longestGap, t.calledAt = t.calls+1, max(t.longestGap, s.now-t.calledAt), s.now
}

func (s *simulator) drive(t *runner, o Order) {
	l, mark := t.leg(), t.mark()
	room := min(o.Limit, mark) - t.head
	t.speed = min(t.speed+thrust, l.speed, room, math.Sqrt(2*braking*max(room, 0)+braking*braking/4)-braking/2)
	if room < touching/10 {
		t.speed = 0
		return
	}
	before := t.head - l.start
	t.head, t.mayTurn = t.head+t.speed, false
	if l.cut && before < l.half() && t.head-l.start > l.half() {
		s.tb.Fatalf("train %d ran over a gap\n%v", t.id, s)
	}
	for ; t.head > l.start+l.length+touching; l = t.leg() {
		i := slices.IndexFunc(o.Crossings, func(c Crossing) bool { return math.Abs(c.Reading-l.start-l.length) < touching })
		if i < 0 || o.Crossings[i].Pos != l.far().pos || o.Crossings[i].In != l.sides[l.from^1] {
			s.tb.Fatalf("train %d has no way on at reading %.2f: %+v\n%v", t.id, l.start+l.length, o, s)
		}
		to := l.far().arms[o.Crossings[i].Out]
		gap, lies, open := turning(l.run, o.Crossings[i].Out)
		if t.stops == nil && !lies || t.stops != nil && (!open || to.oneWay && to.from == 1) {
			s.tb.Fatalf("train %d is sent a forbidden way\n%v", t.id, s)
		}
		t.path = append(t.path, leg{to, l.start + l.length + gap})
		t.ran[to]++
	}
	for len(t.path) > 1 && t.path[1].start < t.head-t.span+touching {
		t.path = slices.Delete(t.path, 0, 1)
	}
	if mark-t.head < touching {
		s.call(t, *t.sign(false))
	}
}

func (s *simulator) turn(t *runner) {
	slices.Reverse(t.path)
	for i, l := range t.path {
		t.path[i] = leg{l.reverse(), 2*t.head - t.span - l.start - l.length}
	}
	t.speed = 0
	s.d.Turned(t.train)
}

// covers yields the parts of edges that the carts of t are on, and the joints.
func (t *runner) covers(edge func(e *edge, from, to float64), joint func(*joint)) {
	nose, rear := t.head+0.49, t.head-t.span-0.49
	for _, l := range t.path {
		from, to := rear-l.start, nose-l.start
		if from < 0 {
			joint(l.joints[l.from])
		}
		if to > l.length {
			joint(l.far())
		}
		from, to = max(from, 0), min(to, l.length)
		if from < to {
			edge(l.edge, min(l.along(from), l.along(to)), max(l.along(from), l.along(to)))
		}
	}
}

// near reports whether t is within a distance of part of an edge.
func (t *runner) near(on *edge, from, to, dist float64) (near bool) {
	t.covers(func(e *edge, a, b float64) { near = near || e == on && a < to+dist && from < b+dist }, func(*joint) {})
	return near
}

// checkOutlooks fails if a plan has changed under an outlook or a route that has been kept.
func (s *simulator) checkOutlooks() {
	for _, r := range s.trains {
		if t, kept := r.train, r.train.outlook; t.Placed() && kept.current {
			t.gotOn()
			t.look()
			if t.outlook != kept {
				s.tb.Fatalf("train %d has the outlook %+v, want %+v", r.id, kept, t.outlook)
			}
		}
		if t := r.train; t.Placed() && s.now%50 == 0 {
			crossings, end := t.Ahead()
			same := func(a, b Crossing) bool { return a.Pos == b.Pos && a.Out == b.Out }
			if want := t.traceRoute(); end != want.end || !slices.EqualFunc(crossings, want.crossings, same) {
				s.tb.Fatalf("train %d has the route %v to %v, want %+v", r.id, crossings, end, want)
			}
		}
	}
}

func (s *simulator) checkApart() {
	for i, a := range s.trains {
		for _, b := range s.trains[:i] {
			touch := false
			a.covers(func(e *edge, from, to float64) { touch = touch || b.near(e, from, to, 0.9) }, func(j *joint) {
				b.covers(func(*edge, float64, float64) {}, func(k *joint) { touch = touch || j == k })
			})
			if touch {
				s.tb.Fatalf("trains %d and %d touch\n%v", a.id, b.id, s)
			}
		}
	}
}

// String draws the railway and the trains, for a test that has failed.
func (s *simulator) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "tick %d\n", s.now)
	name := func(pos cube.Pos) int { return pos[0] / 1000 }
	for i, e := range s.edges {
		fmt.Fprintf(&b, "edge %d: %d-%d, %g long, cut %v, one way %v", i, name(e.joints[0].pos), name(e.joints[1].pos), e.length, e.cut, e.oneWay)
		for _, p := range e.platforms {
			fmt.Fprintf(&b, ", %s at %g", p.Station.Key, p.At)
		}
		b.WriteByte('\n')
	}
	for _, t := range s.trains {
		l := t.leg()
		fmt.Fprintf(&b, "train %d, %g long: %.1f along edge %d towards %d, %d calls, the last at %d, waits for %d, trouble %d, %d steps, stops",
			t.id, t.span+2, t.head-l.start, slices.Index(s.edges, l.edge), name(l.far().pos), t.calls, t.calledAt, t.train.Blocker(), t.train.Trouble().Kind, len(t.train.plan))
		for i := range t.stops {
			b.WriteString(" " + t.stops[(t.next+i)%len(t.stops)].Station.Key)
		}
		b.WriteByte('\n')
	}
	return b.String()
}
