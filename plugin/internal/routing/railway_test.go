package routing_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

var runTicks = flag.Int("ticks", 8000, "how long to run each layout")

// starveTicks is the longest that a train may go between calls on these layouts.
const starveTicks = 3500

// railway is a saved world whose trains are watched in every tick.
type railway struct {
	plugin.NopHandler
	*testkit.World
	t      *testing.T
	folder *testkit.Folder
	trains []*service
	now    int
	// held has every train kept at its station.
	held bool
}

// service is a train and what it has done.
type service struct {
	*locomotive.Train
	id       int64
	carts    int
	stops    []string
	calls    []string
	calledAt int
	riders   int
	problems []locomotive.Problem
	// turns is its count when last looked at, and mayTurn is set until it has moved from a stop.
	turns, backOuts int
	mayTurn         bool
}

func newRailway(t *testing.T, opts ...testkit.Option) *railway {
	r := &railway{t: t, folder: testkit.NewFolder(t, opts...)}
	r.World = r.folder.Open()
	r.Trains.Handle(r)
	return r
}

func (r *railway) service(t *locomotive.Train) *service {
	for _, s := range r.trains {
		if s.id == t.ID() {
			return s
		}
	}
	return &service{}
}

func (r *railway) HandleArrive(_ *world.Tx, t *locomotive.Train, station string, riders []*player.Player) {
	s := r.service(t)
	s.riders = len(riders)
	if len(s.stops) > 0 && station != s.stops[len(s.calls)%len(s.stops)] {
		r.t.Errorf("train %d calls at %s after %v", s.id, station, s.calls)
	}
	s.calls, s.calledAt, s.mayTurn = append(s.calls, station), r.now, true
}

func (r *railway) HandleDepart(ctx *world.Context, _ *locomotive.Train, _ string) {
	if r.held {
		ctx.Cancel()
	}
}

func (r *railway) HandleStuck(_ *world.Tx, t *locomotive.Train, p locomotive.Problem) {
	s := r.service(t)
	s.problems = append(s.problems, p)
}

func at(x, z int) cube.Pos { return testkit.Origin.Add(cube.Pos{x, 0, z}) }

// line lays track from a place, and walls each end of it that meets no rail.
func (r *railway) line(x, z int, text string) {
	track := r.LayAt(at(x, z), text)
	for _, p := range []railphysics.Piece{track[0].Reverse(), track[len(track)-1]} {
		beyond := p.Pos().Side(p.Out().Face())
		if _, ok := r.Block(beyond).(rail.Block); !ok {
			r.Set(beyond, block.Stone{})
		}
	}
}

// loop lays a passing loop south of the line at z = 0, whose other leg runs between two points.
func (r *railway) loop(from, to, depth int) {
	r.line(from, 1, fmt.Sprintf("S%d E%d N%d", depth-1, to-from, depth))
	// Plain trains keep to the right.
	r.points(from, 0, railphysics.SouthWest)
	r.points(to, 0, railphysics.EastWest)
}

func (r *railway) points(x, z int, s railphysics.Shape) {
	r.Set(at(x, z), rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: s}))
}

func (r *railway) shape(x, z int) railphysics.Shape {
	return r.Block(at(x, z)).(rail.Block).Track().Shape
}

// station puts up a sign that goes on with text, and asks for a short wait.
func (r *railway) station(x, z int, text string) {
	r.StandSign(at(x, z), testkit.Sign("[station]\n"+text+"\n2"))
}

// add places a train, which is plain if timetable is empty.
func (r *railway) add(x, z int, facing cube.Direction, trailers int, timetable string) *service {
	r.t.Helper()
	t := r.Train(railphysics.NewPiece(at(x, z), railphysics.Straight(facing), facing.Opposite(), facing), testkit.Minecarts(trailers)...)
	s := &service{Train: t, id: t.ID(), carts: trailers + 1, calledAt: r.now}
	r.trains = append(r.trains, s)
	r.route(s, timetable)
	return s
}

func (r *railway) route(s *service, timetable string) {
	r.t.Helper()
	var err error
	r.Do(func(tx *world.Tx) {
		err = r.Trains.SetTimetable(tx, s.id, timetable)
		s.stops, s.calls, s.mayTurn = nil, nil, true
		for _, stop := range r.Trains.Timetable(tx, s.id) {
			s.stops = append(s.stops, stop.Station)
		}
	})
	if err != nil {
		r.t.Fatal(err)
	}
}

// run steps the world, and fails if a train touches another or loses a cart.
func (r *railway) run(ticks int) {
	r.t.Helper()
	for range ticks {
		r.now++
		r.Step(1)
		for i, s := range r.trains {
			r.watch(s, r.trains[:i])
		}
		if r.now%10_000 == 0 {
			r.Do(func(tx *world.Tx) {
				for _, s := range r.trains {
					s.SetFuel(tx, locomotive.MaxFuel)
				}
			})
		}
	}
}

func (r *railway) watch(s *service, others []*service) {
	e := testkit.Engine(s.Train)
	if len(e.Carts()) != s.carts || !e.Locomotive().OnRails() {
		r.t.Fatalf("train %d has come apart\n%v", s.id, r)
	}
	if e.Turns() != s.turns && !s.mayTurn {
		s.backOuts++
	}
	s.turns = e.Turns()
	s.mayTurn = s.mayTurn && (e.Locomotive().Speed() < 0.01 || s.calledAt == r.now)
	for _, other := range others {
		for _, a := range e.Carts() {
			for _, b := range testkit.Engine(other.Train).Carts() {
				if railphysics.Box(a.Position()).IntersectsWith(railphysics.Box(b.Position()).Grow(0.005)) {
					r.t.Fatalf("trains %d and %d touch\n%v", s.id, other.id, r)
				}
			}
		}
	}
}

// until runs until done is true, for at most some ticks.
func (r *railway) until(limit int, what string, done func() bool) {
	r.t.Helper()
	for start := r.now; !done(); r.run(1) {
		if r.now > start+limit {
			r.t.Fatalf("waited in vain until %s\n%v", what, r)
		}
	}
}

// serve runs for some ticks, and fails if a train starves.
func (r *railway) serve(ticks int) {
	r.t.Helper()
	for range ticks / 100 {
		r.run(100)
		for _, s := range r.trains {
			if r.now-s.calledAt > starveTicks {
				r.t.Fatalf("train %d starves\n%v", s.id, r)
			}
		}
	}
}

// restart closes the world and opens it again.
func (r *railway) restart() {
	r.reopen(r.folder.Restart())
}

func (r *railway) reopen(w *testkit.World) {
	r.World = w
	r.Trains.Handle(r)
	r.Do(func(tx *world.Tx) {
		for _, s := range r.trains {
			s.Train, _ = r.Trains.Train(tx, s.id)
			s.turns = 0
		}
	})
}

func (r *railway) noBackOuts() {
	r.t.Helper()
	for _, s := range r.trains {
		if s.backOuts > 0 {
			r.t.Errorf("train %d backed out %d times", s.id, s.backOuts)
		}
	}
}

func (s *service) cell() cube.Pos { return cube.PosFromVec3(s.Summary().Position).Sub(testkit.Origin) }

func (r *railway) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "tick %d\n", r.now)
	for _, s := range r.trains {
		m := s.Summary()
		fmt.Fprintf(&b, "train %d at %v: %v, for %q, waited %v for %d, %v; %d calls, the last at tick %d\n",
			s.id, s.cell(), m.Status, m.Destination, m.Waited, m.WaitingFor, m.Problem.Err(), len(s.calls), s.calledAt)
	}
	return b.String()
}

// soak runs a layout straight through, and again with a restart in the middle.
func soak(t *testing.T, build func(*railway), check func(*railway)) {
	testkit.SkipShort(t)
	for name, restart := range map[string]bool{"straight": false, "restart": true} {
		t.Run(name, func(t *testing.T) {
			if !restart && !testkit.Long() {
				t.Skip("the run with a restart covers it")
			}
			r := newRailway(t)
			build(r)
			r.serve(*runTicks / 2)
			if restart {
				r.restart()
			}
			r.serve(*runTicks / 2)
			t.Log(r)
			check(r)
		})
	}
}
