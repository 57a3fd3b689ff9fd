package routing_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/timetable"
)

// wye lays a stem from A past Halt to points at x = 40, and branches to B straight on and C to the south.
func (r *railway) wye() {
	r.singleLine(80)
	r.line(40, 1, "S30")
	r.points(40, 0, railphysics.SouthEast)
	r.station(25, -1, "Halt")
	r.station(41, 28, "C")
}

func (r *railway) awaitCalls(s *service, n int) {
	r.t.Helper()
	r.until(600*n, "the calls are made", func() bool { return len(s.calls) >= n })
}

func TestTrainServesEachBranchAndPointsArePutBack(t *testing.T) {
	for _, trailers := range []int{0, 7} {
		r := newRailway(t)
		r.wye()
		s := r.add(15, 0, west, trailers, "C; B; A; B")
		var seen []railphysics.Shape
		r.until(2000, "it has been round", func() bool {
			if shape := r.shape(40, 0); len(seen) == 0 || seen[len(seen)-1] != shape {
				seen = append(seen, shape)
			}
			return len(s.calls) == 4
		})
		rest, left, straight := railphysics.SouthEast, railphysics.SouthWest, railphysics.EastWest
		if want := []railphysics.Shape{rest, left, rest, straight, rest, straight, rest}; !slices.Equal(seen, want) {
			t.Errorf("the points lay %v, not %v", seen, want)
		}
		r.noBackOuts()
	}
}

func TestPointsArePutBackAfterAKillAndForATrainThatHasGone(t *testing.T) {
	r := newRailway(t)
	r.wye()
	s := r.add(15, 0, east, 7, "C; A")
	set := func() bool { return r.shape(40, 0) == railphysics.SouthWest && s.cell().Z() > 2 }
	r.until(200, "it is on the points", set)
	r.Save()
	r.folder = r.folder.Copy()
	r.reopen(r.folder.Open())
	r.awaitCalls(s, 1)
	if r.shape(40, 0) != railphysics.SouthEast {
		t.Fatal("the points stayed set after the kill")
	}

	r.until(400, "they are set for its return", func() bool { return r.shape(40, 0) == railphysics.SouthWest })
	r.Do(func(tx *world.Tx) { s.Locomotive().Remove(tx) })
	r.Step(2)
	if r.shape(40, 0) != railphysics.SouthEast {
		t.Fatal("the points stayed set for a train that has gone")
	}
}

func TestStepsAreDoneInOrderThroughARestart(t *testing.T) {
	r := newRailway(t)
	r.wye()
	s := r.add(15, 0, east, 1, "Halt: 10, signal, 3; B")
	r.awaitCalls(s, 1)
	standing := func() bool { return s.Summary().Status == locomotive.AtStation }
	if got := s.Summary(); s.cell().X() != 25 || got.Station != "Halt" || got.Destination != "B" {
		t.Fatal(r)
	}
	r.Set(at(25, -2), block.RedstoneBlock{})
	r.run(100)
	r.Set(at(25, -2), nil)
	r.run(10)
	r.restart()
	fuel := s.Summary().Fuel
	r.run(1000)
	if !standing() || s.Summary().Fuel != fuel {
		t.Fatalf("it did not wait for a signal, for free\n%v", r)
	}
	// A signal is read only once all the land that it could come from is loaded.
	r.Block(at(20, 0))
	r.Set(at(25, -2), block.RedstoneBlock{})
	start := r.now
	r.until(100, "it leaves", func() bool { return !standing() })
	if took := r.now - start; took < 60 || took > 65 {
		t.Errorf("the last step took %d ticks", took)
	}
	r.awaitCalls(s, 2)
}

func TestGoMakesOneTrip(t *testing.T) {
	r := newRailway(t)
	r.wye()
	s := r.add(15, 0, east, 3, "")
	r.Do(func(tx *world.Tx) { r.folder.Must(r.Trains.Go(tx, s.id, " c")) })
	r.run(500)
	r.restart()
	r.run(1500)
	if got := s.Summary(); !slices.Equal(s.calls, []string{"C"}) || got.Status != locomotive.AtStation || got.Station != "C" || got.Destination != "" {
		t.Fatal(s.calls, r)
	}
	r.route(s, "A; B")
	r.awaitCalls(s, 2)
}

func TestBlankTimetableMakesTrainPlain(t *testing.T) {
	r := newRailway(t)
	r.wye()
	s := r.add(15, 0, east, 1, "C; A")
	r.run(5)
	r.route(s, " ")
	r.awaitCalls(s, 2)
	if !slices.Equal(s.calls, []string{"Halt", "B"}) {
		t.Fatal(s.calls)
	}
}

func TestMistakesChangeNothing(t *testing.T) {
	r := newRailway(t)
	r.wye()
	s := r.add(15, 0, east, 1, "C; A")
	r.Do(func(tx *world.Tx) {
		mistake, _ := errors.AsType[*timetable.Error](r.Trains.SetTimetable(tx, s.id, "A; Hlat"))
		if mistake == nil || mistake.Stop != 2 || mistake.Suggestion != "Halt" {
			t.Errorf("got %v", mistake)
		}
		if r.Trains.SetTimetable(tx, 99, "A") == nil || r.Trains.Go(tx, s.id, "") == nil || r.Trains.Go(tx, s.id, "A; B") == nil {
			t.Error("a train or a station that does not exist was accepted")
		}
		if got := r.Trains.Timetable(tx, s.id).String(); got != "C; A" {
			t.Errorf("the timetable is now %q", got)
		}
	})
}

func TestTimetablesCanBeTurnedOff(t *testing.T) {
	r := newRailway(t)
	r.wye()
	s := r.add(15, 0, east, 1, "C; A")
	turn := func(on bool) {
		r.folder.Must(r.Trains.Apply(testkit.Settings(func(s *config.Settings) { s.Railway.Timetables = on })))
	}
	turn(false)
	s.stops = nil
	r.Do(func(tx *world.Tx) {
		if r.Trains.SetTimetable(tx, s.id, "B") == nil {
			t.Error("a timetable was accepted")
		}
	})
	r.awaitCalls(s, 1)
	turn(true)
	r.awaitCalls(s, 2)
	if !slices.Equal(s.calls, []string{"Halt", "C"}) {
		t.Fatal(s.calls)
	}
}

func TestMissingRailIsNamedAndMended(t *testing.T) {
	r := newRailway(t)
	r.wye()
	s := r.add(15, 0, east, 3, "C; A")
	r.run(10)
	missing := r.Block(at(40, 20))
	r.Set(at(40, 20), nil)
	r.run(900)
	want := locomotive.Problem{Kind: locomotive.TrackEnds, Station: "C", Pos: at(40, 19)}
	if got := s.Summary(); got.Status != locomotive.Stuck || got.Problem != want || !slices.Equal(s.problems, []locomotive.Problem{want}) || got.Waited < 20*time.Second {
		t.Fatal(s.problems, r)
	}
	r.Set(at(40, 20), missing)
	r.awaitCalls(s, 2)
}

func TestOtherPlatformIsUsed(t *testing.T) {
	for name, spoil := range map[string]func(*railway){
		"taken":   func(r *railway) { r.add(138, 0, east, 1, "B: 3600") },
		"cut off": func(r *railway) { r.Set(at(128, 0), nil) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRailway(t)
			r.twoPlatforms()
			s := r.add(15, 0, east, 3, "B; A")
			r.run(50)
			spoil(r)
			r.awaitCalls(s, 1)
			if s.cell() != (cube.Pos{138, 0, 2}) {
				t.Fatal(r)
			}
			r.awaitCalls(s, 3)
		})
	}
}

func TestSignalLocksPoints(t *testing.T) {
	r := newRailway(t)
	r.wye()
	r.Set(at(40, -1), block.RedstoneBlock{})
	r.Step(5)
	r.points(40, 0, railphysics.SouthWest)
	s := r.add(15, 0, east, 1, "B; A")
	r.run(600)
	if len(s.calls) > 0 || s.Summary().Problem.Kind != locomotive.NoRoute || r.shape(40, 0) != railphysics.SouthWest {
		t.Fatal(r)
	}
	r.Set(at(40, -1), nil)
	r.awaitCalls(s, 2)
}

func TestOneWaySignChoosesTheLeg(t *testing.T) {
	r := newRailway(t)
	r.singleLine(100)
	r.loop(40, 60, 10)
	r.StandSign(at(50, -1), block.Sign{Wood: block.OakWood(), Attach: block.StandingAttachment(12), Front: block.SignText{Text: "[one way]"}})
	s := r.add(15, 0, east, 1, "B; A")
	r.until(400, "it is half way", func() bool { return s.cell().X() == 50 })
	if s.cell().Z() != 10 {
		t.Fatalf("it ran against the sign\n%v", r)
	}
	r.awaitCalls(s, 1)
	r.until(400, "it is half way back", func() bool { return s.cell().X() == 50 })
	if s.cell().Z() != 0 {
		t.Fatalf("it went the long way\n%v", r)
	}
}

func TestTrainsOnARingWithoutPoints(t *testing.T) {
	r := newRailway(t)
	r.LayAt(at(0, 0), "E40 S20 W40 N20")
	r.station(30, -1, "A")
	r.station(10, 21, "B")
	r.add(20, 0, east, 7, "A; B")
	r.add(20, 20, west, 2, "")
	r.serve(5000)
}

func TestTrainKeepsItsTimetableAsCartsComeAndGo(t *testing.T) {
	r := newRailway(t)
	r.wye()
	s := r.add(15, 0, east, 3, "C; B")
	r.until(200, "it is on the points", func() bool { return s.cell().Z() == 1 })
	r.Do(func(tx *world.Tx) { s.Trailers()[2].Remove(tx) })
	s.carts--
	r.awaitCalls(s, 1)
	r.Do(func(tx *world.Tx) { s.Turn(tx) })
	r.awaitCalls(s, 4)
}

func TestEditsAreNoticedAtOnce(t *testing.T) {
	r := newRailway(t)
	r.singleLine(600)
	s := r.add(15, 0, east, 1, "B; A")
	r.run(20)
	missing := r.Block(at(500, 0))
	for range 3 {
		r.Set(at(500, 0), nil)
		r.until(5, "the gap is known", func() bool { return s.Summary().Problem.Kind == locomotive.TrackEnds })
		r.Set(at(500, 0), missing)
		r.until(15, "it is on its way", func() bool { return s.Summary().Problem.Kind == locomotive.NoProblem })
	}
}

func TestCallEndsWhileTimetablesAreOff(t *testing.T) {
	r := newRailway(t)
	r.wye()
	s := r.add(15, 0, east, 1, "Halt: 3600; C")
	r.awaitCalls(s, 1)
	r.folder.Must(r.Trains.Apply(testkit.Settings(func(s *config.Settings) { s.Railway.Timetables = false })))
	r.until(200, "it has left", func() bool { return s.cell().X() > 50 })
	r.folder.Must(r.Trains.Apply(testkit.Settings()))
	r.run(2)
	if s.Summary().Station != "" || s.Summary().Destination != "Halt" {
		t.Fatal(r)
	}
}

// write has p write on the sign at a place.
func (r *railway) write(p testkit.Player, x, z int, text string) {
	p.Edit(wire.Edit{Kind: wire.Write, Pos: at(x, z)}, func() { r.station(x, z, text) })
}

func TestStopKeepsToTheStationThatWasMeant(t *testing.T) {
	r := newRailway(t)
	r.wye()
	owner, stranger := r.Player(at(0, 5).Vec3Middle(), world.GameModeCreative), r.Player(at(2, 5).Vec3Middle(), world.GameModeCreative)
	s := r.add(15, 0, east, 1, "C; A")
	r.awaitCalls(s, 2)
	// The station had no known writer, and stays the same one when it is given one.
	r.write(owner, 41, 28, "§lC")
	r.write(stranger, 30, -1, "C")
	for range 2 {
		r.awaitCalls(s, len(s.calls)+1)
		if s.cell().Z() != 28 {
			t.Fatal(r)
		}
		r.awaitCalls(s, len(s.calls)+1)
		r.restart()
	}
	r.Set(at(41, 28), nil)
	r.run(600)
	if s.Summary().Problem.Kind != locomotive.NoPlatform {
		t.Fatal(r)
	}
}

func TestTrainCallsAsNearAsItCanGet(t *testing.T) {
	r := newRailway(t)
	r.singleLine(60)
	r.Cart(cart.Minecart, railphysics.NewPiece(at(59, 0), railphysics.EastWest, west, east))
	r.Cart(cart.Minecart, railphysics.NewPiece(at(58, 0), railphysics.EastWest, west, east))
	s := r.add(15, 0, east, 7, "B; A")
	r.awaitCalls(s, 4)
}

func TestTrainWithOneStationStaysThere(t *testing.T) {
	for _, stops := range []string{"Halt", "Halt: 0; Halt: 1"} {
		r := newRailway(t)
		r.wye()
		s := r.add(15, 0, east, 1, stops)
		r.awaitCalls(s, 1)
		fuel := s.Summary().Fuel
		r.run(200)
		if len(s.calls) != 1 || s.Summary().Fuel != fuel || s.Summary().Destination != "" {
			t.Fatalf("%q: %d calls, and %v of fuel burnt\n%v", stops, len(s.calls), fuel-s.Summary().Fuel, r)
		}
		r.Set(at(25, -1), nil)
		r.station(60, -1, "Halt")
		r.awaitCalls(s, 2)
		if s.cell().X() != 60 {
			t.Fatalf("it did not follow the sign\n%v", r)
		}
	}
}
