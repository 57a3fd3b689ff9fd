package routing_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

func TestHostHoldsDepartures(t *testing.T) {
	for _, stops := range []string{"", "Halt; B"} {
		r := newRailway(t)
		r.wye()
		s := r.add(15, 0, east, 1, stops)
		r.held = true
		r.run(400)
		if s.Summary().Station != "Halt" || s.Summary().Status != locomotive.AtStation {
			t.Fatal(r)
		}
		r.held = false
		r.awaitCalls(s, 2)
	}
}

func TestHoldOutlastsACallThatIsCutShort(t *testing.T) {
	for name, cut := range map[string]func(r *railway, s *service){
		"new stops":        func(r *railway, s *service) { r.route(s, "C; A") },
		"this stop afresh": func(r *railway, s *service) { r.route(s, "Halt; C") },
		"no stops":         func(r *railway, s *service) { r.route(s, "") },
		"turning round":    func(r *railway, s *service) { r.Do(func(tx *world.Tx) { s.Turn(tx) }) },
		"a driver": func(r *railway, s *service) {
			testkit.Seat(r.t, r.World, s.Trailers()[0]).Do(func(tx *world.Tx, p *player.Player) {
				r.folder.Must(testkit.Cab(s.Train).Controls.Take(vehicle.Enter(tx), p))
			})
			testkit.Vehicle(s.Trailers()[0]).Seat().SetStick(mgl64.Vec2{0, 1})
		},
	} {
		for _, stops := range []string{"", "Halt; B"} {
			t.Run(name+" after "+stops, func(t *testing.T) {
				r := newRailway(t)
				r.wye()
				s := r.add(15, 0, east, 1, stops)
				r.held = true
				r.awaitCalls(s, 1)
				stop := s.Summary().Position
				away := func() bool { return s.Summary().Position.Sub(stop).Len() > 2 }
				cut(r, s)
				r.run(100)
				if away() || s.Summary().Station != "Halt" {
					t.Fatal(r)
				}
				r.held = false
				r.until(200, "it has left", away)
			})
		}
	}
}

func TestArrivalNamesTheRiders(t *testing.T) {
	r := newRailway(t)
	r.wye()
	s := r.add(15, 0, east, 2, "C")
	r.Player(at(14, 1).Vec3Middle(), world.GameModeSurvival).Do(func(_ *world.Tx, p *player.Player) { s.Trailers()[1].Board(p) })
	r.awaitCalls(s, 1)
	if s.riders != 1 {
		t.Errorf("it arrived with %d riders", s.riders)
	}
}

// meddler gives a train another timetable, or breaks it up, from within an event.
type meddler struct {
	plugin.NopHandler
	do func(tx *world.Tx, t *locomotive.Train)
	on string
}

func (m meddler) HandleArrive(tx *world.Tx, t *locomotive.Train, _ string, _ []*player.Player) {
	if m.on == "arrive" {
		m.do(tx, t)
	}
}

func (m meddler) HandleDepart(ctx *world.Context, t *locomotive.Train, _ string) {
	if m.on == "depart" {
		m.do(ctx.Tx, t)
	}
}

func TestHandlersMayChangeTheTrain(t *testing.T) {
	for _, on := range []string{"arrive", "depart"} {
		for _, stops := range []string{"", "Halt; B"} {
			r := newRailway(t)
			r.wye()
			s := r.add(15, 0, east, 1, stops)
			r.Trains.Handle(meddler{on: on, do: func(tx *world.Tx, train *locomotive.Train) {
				if train.Summary().Station == "Halt" {
					r.folder.Must(r.Trains.Go(tx, train.ID(), "C"))
				}
			}})
			r.until(600, "it has gone where it was sent", func() bool { return s.Summary().Station == "C" })

			r.route(s, "A; B")
			r.Trains.Handle(meddler{on: on, do: func(tx *world.Tx, train *locomotive.Train) { train.Locomotive().Remove(tx) }})
			r.Until(600, s.Locomotive().Dead)
			r.Step(5)
		}
	}
}

func TestProblemThatComesAndGoesIsToldOnce(t *testing.T) {
	r := newRailway(t)
	r.wye()
	s := r.add(15, 0, east, 1, "C; A")
	missing := r.Block(at(40, 20))
	// The train has no way to go, whether or not the rail is there.
	r.add(28, 0, east, 1, "Halt")
	r.run(200)
	for range 5 {
		r.Set(at(40, 20), nil)
		r.until(600, "the gap is known", func() bool { return s.Summary().Problem.Kind == locomotive.TrackEnds })
		r.Set(at(40, 20), missing)
		r.until(100, "it is mended", func() bool { return s.Summary().Problem.Kind == locomotive.NoProblem })
	}
	if len(s.problems) != 1 {
		t.Errorf("it was stuck %d times without moving", len(s.problems))
	}
}
