package driving_test

import (
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

var forward, back, left, right, centred = mgl64.Vec2{0, 1}, mgl64.Vec2{0, -1}, mgl64.Vec2{1, 0}, mgl64.Vec2{-1, 0}, mgl64.Vec2{}

// drive is a train of three carts with a driver in the last.
type drive struct {
	*testkit.World
	t      *testing.T
	train  *locomotive.Train
	driver testkit.Player
}

func newDrive(t *testing.T, w *testkit.World, on railphysics.Piece) drive {
	d := drive{World: w, t: t, train: w.Train(on, testkit.Minecarts(2)...)}
	d.driver = testkit.Seat(t, w, d.train.Trailers()[1])
	if err := d.take(d.driver); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d drive) take(who testkit.Player) (err error) {
	who.Do(func(tx *world.Tx, p *player.Player) { err = testkit.Cab(d.train).Controls.Take(vehicle.Enter(tx), p) })
	return err
}

// hold holds the stick for some ticks, and fails if the train comes apart or leaves the rails.
func (d drive) hold(stick mgl64.Vec2, ticks int) {
	d.t.Helper()
	testkit.Vehicle(d.train.Trailers()[1]).Seat().SetStick(stick)
	for range ticks {
		d.Step(1)
		if len(d.train.Trailers()) != 2 || !testkit.Body(d.train.Locomotive()).OnRails {
			d.t.Fatalf("the train is %+v", d.train.Summary())
		}
	}
}

func (d drive) speed() float64 { return d.train.Summary().Speed }

func (d drive) wantStanding(at cube.Pos) {
	d.t.Helper()
	if s := d.train.Summary(); s.Speed != 0 || cube.PosFromVec3(s.Position) != at {
		d.t.Errorf("the train is %+v, want it standing at %v", s, at)
	}
}

func (d drive) shape(pos cube.Pos) railphysics.Shape { return d.Block(pos).(rail.Block).Track().Shape }

func TestThrottleAndBrake(t *testing.T) {
	w := testkit.NewWorld(t)
	line := w.Lay("E200")
	w.OpenStation(line[12], "Passed\n600")
	d := newDrive(t, w, line[5])
	d.hold(centred, 20)
	d.wantStanding(line[5].Pos())

	d.hold(forward, 10)
	half := d.speed()
	d.hold(centred, 100)
	if half < 2 || half > 4 || !testkit.Near(d.speed(), half) {
		t.Errorf("it reached %v blocks a second, and then ran at %v", half, d.speed())
	}
	d.hold(forward, 100)
	if !testkit.Near(d.speed(), 8*0.85) {
		t.Errorf("its top speed is %v", d.speed())
	}
	d.hold(back, 15)
	if s := d.train.Summary(); s.Speed != 0 || s.Status != locomotive.Driven {
		t.Errorf("after braking it is %+v", s)
	}
}

func TestDriverTakesEachBranchOfAY(t *testing.T) {
	north, south, east := testkit.At(30, 0, -15), testkit.At(30, 0, 15), testkit.At(45, 0, 0)
	for name, c := range map[string]struct {
		arm   string
		lies  railphysics.Shape
		stick mgl64.Vec2
		end   cube.Pos
	}{
		"left against the points":  {"N15", railphysics.SouthWest, left, north},
		"right against the points": {"N15", railphysics.NorthWest, right, south},
		"left as they lie":         {"N15", railphysics.NorthWest, left, north},
		"no choice":                {"N15", railphysics.SouthWest, centred, south},
		"off a straight line":      {"E15", railphysics.EastWest, right, south},
		"straight on is left":      {"E15", railphysics.SouthWest, left, east},
	} {
		t.Run(name, func(t *testing.T) {
			w, points := testkit.NewWorld(t), testkit.At(30, 0, 0)
			stem := w.Lay("E31")
			w.LayAt(points.Side(cube.FaceSouth), "S15")
			w.LayAt(points.Side(map[string]cube.Face{"N15": cube.FaceNorth, "E15": cube.FaceEast}[c.arm]), c.arm)
			w.Set(points, rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: c.lies}))
			d := newDrive(t, w, stem[5])
			d.hold(c.stick, 3)
			d.hold(centred, 20)
			if d.shape(points) != c.lies {
				t.Error("the points were set long before the train needed them")
			}
			d.hold(forward, 200)
			d.wantStanding(c.end)
			if d.shape(points) != c.lies {
				t.Errorf("the points were left as %v", d.shape(points))
			}
		})
	}
}

func TestChoiceIsGoodForOneSetOfPoints(t *testing.T) {
	w := testkit.NewWorld(t)
	line := w.Lay("E60")
	for _, x := range []int{20, 40} {
		w.LayAt(testkit.At(x, 0, 1), "S8")
		w.SetPoints(testkit.At(x, 0, 0), cube.South, cube.West)
	}
	d := newDrive(t, w, line[5])
	d.hold(left, 3)
	d.hold(forward, 250)
	d.wantStanding(testkit.At(40, 0, 8))
}

func TestDriverCannotRunOffTheEnd(t *testing.T) {
	for _, bed := range []world.Block{block.Stone{}, block.Copper{}} {
		w := testkit.NewWorld(t)
		line := w.Lay("E120")
		w.Fill(testkit.At(0, -1, 0), testkit.At(119, -1, 0), bed)
		d := newDrive(t, w, line[5])
		d.hold(forward, 400)
		d.wantStanding(line[119].Pos())

		w.Do(func(tx *world.Tx) { d.train.Turn(tx) })
		d.hold(forward, 420)
		d.wantStanding(line[0].Pos())
	}
}

func TestDriverCannotHitAnotherTrain(t *testing.T) {
	for _, oncoming := range []bool{false, true} {
		w := testkit.NewWorld(t)
		line := w.Wall(w.Lay("E120"))
		w.Fill(testkit.At(0, -1, 0), testkit.At(119, -1, 0), block.Copper{})
		other := w.Train(line[110].Reverse(), testkit.Minecarts(1)...)
		if !oncoming {
			w.Do(other.Stop)
		}
		d := newDrive(t, w, line[5])
		gap := func() float64 { return other.Locomotive().Position().X() - d.train.Locomotive().Position().X() }
		for range 300 {
			d.hold(forward, 1)
			if gap() < 1.5 {
				t.Fatalf("the trains are %v apart", gap())
			}
		}
		if s := d.train.Summary(); s.Speed != 0 || s.WaitingFor != other.ID() || gap() > 6 {
			t.Errorf("%v from the other, the train is %+v", gap(), s)
		}
	}
}

func TestTrainStopsWithoutItsDriver(t *testing.T) {
	for name, end := range map[string]func(d drive, p *player.Player){
		"gets out": func(d drive, p *player.Player) { testkit.Leave(d.train.Trailers()[1], p) },
		"is locked out": func(d drive, _ *player.Player) {
			if err := testkit.Vehicle(d.train.Locomotive()).SetLocked(owner.Actor{ID: uuid.New()}, true); err != nil {
				d.t.Error(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorld(t)
			d := newDrive(t, w, w.Lay("E60")[5])
			d.hold(forward, 40)
			d.driver.Do(func(_ *world.Tx, p *player.Player) { end(d, p) })
			w.Step(20)
			if s := d.train.Summary(); s.Status != locomotive.Stopped || s.Speed != 0 {
				t.Errorf("the train is %+v", s)
			}
		})
	}
}

func TestOnlyOneRiderDrives(t *testing.T) {
	w := testkit.NewWorld(t)
	d := newDrive(t, w, w.Lay("E20")[5])
	for want, who := range map[string]testkit.Player{
		"Someone else": testkit.Seat(t, w, d.train.Trailers()[0]),
		"Take a seat":  w.Player(testkit.Spawn.Vec3(), world.GameModeSurvival),
	} {
		if err := d.take(who); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTimetableWaitsForTheDriver(t *testing.T) {
	w := testkit.NewWorld(t)
	line := w.Lay("E80")
	w.OpenStation(line[15], "Town\n600")
	d := newDrive(t, w, line[5])
	w.Do(func(tx *world.Tx) {
		if err := w.Trains.SetTimetable(tx, d.train.ID(), "Town"); err != nil {
			t.Error(err)
		}
	})
	d.hold(forward, 300)
	d.wantStanding(line[79].Pos())
	testkit.Cab(d.train).Controls.Release()
	w.Until(400, func() bool { return d.train.Summary().Station == "Town" })
}

func TestDrivenTrainIsStoppedAfterARestart(t *testing.T) {
	f := testkit.NewFolder(t)
	w := f.Open()
	d := newDrive(t, w, w.Lay("E60")[5])
	d.hold(forward, 40)
	w = f.Restart()
	w.Step(40)
	if list := w.List(); len(list) != 1 || list[0].Status != locomotive.Stopped {
		t.Errorf("the trains are %+v", list)
	}
}
