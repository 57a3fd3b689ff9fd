package portal_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// shortcut lays a single line from West through the Nether to East. The portals are at 60 and
// 860 in the Overworld, and at 0 and 100 in the Nether.
func (r *realm) shortcut() {
	for _, x := range []int{0, 100} {
		r.nether.Portal(at(x, 0), cube.Z)
		r.overworld.Portal(at(60+8*x, 0), cube.Z)
	}
	r.overworld.LayAt(at(0, 0), "E60")
	r.nether.LayAt(at(1, 0), "E99")
	r.overworld.LayAt(at(861, 0), "E60")
	station(r.overworld, 3, "West")
	station(r.overworld, 917, "East")
}

func station(w *testkit.World, x int, name string) {
	w.StandSign(at(x, -1), testkit.Sign("[station]\n"+name+"\n2"))
}

// loop lays a passing loop south of the line, between two points.
func loop(w *testkit.World, from, to int) {
	w.LayAt(at(from, 1), fmt.Sprintf("S2 E%d N3", to-from))
	w.SetPoints(at(from, 0), cube.East, cube.West)
	w.SetPoints(at(to, 0), cube.East, cube.West)
}

// mail places a mail train on the line in w.
func mail(w *testkit.World, x int, facing cube.Direction) *locomotive.Train {
	return w.MailTrain(railphysics.NewPiece(at(x, 0), railphysics.EastWest, facing.Opposite(), facing))
}

// survey has the worlds remember their track, as they do once players have built it.
func (r *realm) survey() {
	r.overworld.Save()
	r.nether.Save()
}

func (r *realm) route(w *testkit.World, train *locomotive.Train, timetable string) {
	r.t.Helper()
	var err error
	w.Do(func(tx *world.Tx) { err = w.Trains.SetTimetable(tx, train.ID(), timetable) })
	r.folder.Must(err)
}

// served reports whether a train has made some calls, and fails unless those were stops in turn.
func (r *realm) served(train *locomotive.Train, calls int, stops ...string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, station := range r.calls[train.ID()] {
		if station != stops[i%len(stops)] {
			r.t.Fatalf("train %d called at %v", train.ID(), r.calls[train.ID()])
		}
	}
	return len(r.calls[train.ID()]) >= calls
}

func TestRouteLeadsThroughTheNether(t *testing.T) {
	r := newRealm(t)
	r.shortcut()
	station(r.nether, 50, "Fortress")
	r.survey()
	train := mail(r.overworld, 20, cube.West)
	r.route(r.overworld, train, "East; Fortress; West; Fortress; West")
	r.until(9000, "it has been round", func() bool { return r.served(train, 6, "East", "Fortress", "West", "Fortress", "West") })
	if len(r.problems) > 0 || r.partings > 0 {
		t.Errorf("it had the problems %v, and %d partings", r.problems, r.partings)
	}
}

func TestTrackBeyondAPortalIsFound(t *testing.T) {
	r := newRealm(t)
	r.shortcut()
	r.overworld.Save()
	train := mail(r.overworld, 20, cube.East)
	r.route(r.overworld, train, "East; West")
	r.until(3000, "it gets there", func() bool { return r.served(train, 1, "East") })
}

func TestFurnacesWorkOnOnceTheirTrainHasCrossed(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		r := newRealm(t)
		r.overworld.Lay("E60")
		r.overworld.Portal(at(60, 0), cube.Z)
		r.nether.Portal(at(0, 0), cube.Z)
		r.nether.LayAt(at(1, 0), "E40")
		station(r.overworld, 20, "Smelter")
		station(r.nether, 30, "Fortress")
		furnace := at(20, 0).Add(cube.Pos{0, -2})
		r.overworld.Container(furnace.Side(cube.FaceUp), testkit.Hopper(cube.FaceDown))
		r.overworld.Container(furnace, block.NewFurnace(cube.North), item.Stack{}, testkit.Coal(1))
		r.survey()
		train := r.overworld.Train(railphysics.NewPiece(at(12, 0), railphysics.EastWest, cube.West, cube.East), cart.Chest)
		r.overworld.Stock(train.Trailers()[0], item.NewStack(item.RawIron{}, 6))
		r.route(r.overworld, train, "Smelter: unload; Fortress: 3600")

		r.unloading()
		r.overworld.SetTickRange(6)
		time.Sleep(30 * time.Second)
		if len(r.nether.List()) != 1 {
			t.Fatalf("the train is %+v", r.overworld.List())
		}
		time.Sleep(70 * time.Second)
		if n := r.overworld.ChunksLoaded(); n > 0 || r.overworld.Stats().Unattended > 0 {
			t.Errorf("%d chunks are loaded after the furnace has gone out", n)
		}
		r.overworld.Do(func(tx *world.Tx) {
			if got := tx.Block(furnace).(block.Furnace).Inventory(tx, furnace).Items(); testkit.Count(got, item.IronIngot{}) != 6 {
				t.Errorf("the furnace holds %v", got)
			}
		})
	})
}

func TestRouteTakesPortalsOnlyWhereTheyAreQuicker(t *testing.T) {
	r := newRealm(t)
	r.shortcut()
	// A line overland leaves the shortcut before one portal, and joins it after the other.
	r.overworld.LayAt(at(30, 1), "S5 E860 N6")
	r.overworld.SetPoints(at(30, 0), cube.East, cube.West)
	r.overworld.SetPoints(at(890, 0), cube.East, cube.West)
	r.overworld.StandSign(at(120, 7), testkit.Sign("[station]\nFarm\n2"))
	r.survey()
	train := mail(r.overworld, 20, cube.East)
	r.route(r.overworld, train, "Farm; West; East")
	r.until(3000, "it has been to the farm", func() bool { return train.Locomotive().Dead() || r.served(train, 2, "Farm", "West", "East") })
	if train.Locomotive().Dead() {
		t.Fatal("it went to the farm through the Nether")
	}
	r.awaitCrossing(train.ID())
}

func TestRoutedTrainWaitsForItsPortalToBeLitAgain(t *testing.T) {
	for name, far := range map[string]bool{"near": false, "far": true} {
		t.Run(name, func(t *testing.T) {
			r := newRealm(t)
			r.shortcut()
			station(r.nether, 50, "Fortress")
			r.survey()
			train := mail(r.overworld, 20, cube.East)
			r.route(r.overworld, train, "Fortress; West")
			r.until(600, "it is near", func() bool { return train.Summary().Position.X() > float64(at(55, 0).X()) })
			w, pos := r.overworld, at(60, 0)
			if far {
				w, pos = r.nether, at(0, 0)
			}
			// The other portal of the Nether is near enough to take the place of either.
			r.nether.Fill(at(100, 0), at(100, 1).Add(cube.Pos{0, 2}), block.Air{})
			w.Fill(pos, pos.Add(cube.Pos{0, 2, 1}), block.Air{})
			want := locomotive.Problem{Kind: locomotive.NoPortal, Station: "Fortress"}
			r.until(1500, "it says why", func() bool { return train.Summary().Problem == want })
			w.Portal(pos, cube.Z)
			r.until(2500, "it gets there", func() bool { return r.served(train, 1, "Fortress") })
			if r.partings > 0 {
				t.Error("it came apart")
			}
		})
	}
}

// layouts add passing places to the shortcut.
var layouts = map[string]func(r *realm){
	"a loop at each end": func(r *realm) { loop(r.overworld, 25, 45); loop(r.overworld, 875, 895) },
	"a loop at one end":  func(r *realm) { loop(r.overworld, 25, 45) },
	"a loop between":     func(r *realm) { loop(r.nether, 40, 60) },
	"only a branch between": func(r *realm) {
		loop(r.overworld, 25, 45)
		loop(r.overworld, 875, 895)
		r.nether.LayAt(at(50, 1), "S20")
		r.nether.SetPoints(at(50, 0), cube.East, cube.West)
	},
}

// opposite places a train at each end of the shortcut, bound for the other.
func (r *realm) opposite() (up, down *locomotive.Train) {
	r.survey()
	up, down = mail(r.overworld, 10, cube.East), mail(r.overworld, 910, cube.West)
	r.route(r.overworld, up, "East; West")
	r.route(r.overworld, down, "West; East")
	return up, down
}

func TestTwoTrainsShareASingleLineThroughPortals(t *testing.T) {
	calls := testkit.Length(1, 3, 12)
	for name, build := range layouts {
		t.Run(name, func(t *testing.T) {
			r := newRealm(t)
			r.shortcut()
			build(r)
			up, down := r.opposite()
			r.until(calls*2200, "both have shuttled", func() bool {
				return r.served(up, calls, "East", "West") && r.served(down, calls, "West", "East")
			})
			if len(r.problems) > 0 || r.partings > 0 {
				t.Errorf("they had the problems %v, and %d partings", r.problems, r.partings)
			}
		})
	}
}

func TestDoubleLineKeepsItsLanes(t *testing.T) {
	r := newRealm(t, whole)
	r.overworld.Portal(at(60, 0), cube.Z)
	r.nether.Portal(at(0, 0), cube.Z)
	var trains []*locomotive.Train
	for z := range 2 {
		r.nether.Wall(r.nether.LayAt(at(1, z), "E60"))
		trains = append(trains, r.overworld.MailTrain(r.overworld.LayAt(at(0, z), "E60")[8+30*z]))
	}
	r.survey()
	// A world that is stepped by hand has ticks only while it has a cart.
	r.nether.Cart(cart.Minecart, r.nether.LayAt(at(1, 9), "E3")[1])
	for z, train := range slices.Backward(trains) {
		if got := cube.PosFromVec3(r.awaitCrossing(train.ID()).Summary().Position); got.Z() != at(0, z).Z() {
			t.Errorf("the train of lane %d came out at %v", z, got)
		}
	}
}

func TestRoutesCrossWithNobodyOnlineAndThroughKills(t *testing.T) {
	testkit.SkipShort(t)
	testkit.Bubble(t, func(t *testing.T) {
		r := newRealm(t, everySecond)
		r.shortcut()
		layouts["only a branch between"](r)
		up, down := r.opposite()
		kills := testkit.Length(2, 5, 200)
		r.killOften(kills, 20*time.Second, up, down)

		// A kill may have undone a call.
		clear(r.calls)
		r.folder.Options = nil
		r.unloading()
		for waited := time.Duration(0); ; waited += time.Second {
			time.Sleep(time.Second)
			r.mu.Lock()
			calls := []string{strings.Join(r.calls[up.ID()], " "), strings.Join(r.calls[down.ID()], " ")}
			r.mu.Unlock()
			if !slices.ContainsFunc(calls, func(c string) bool { return !strings.Contains(c, "East") || !strings.Contains(c, "West") }) {
				break
			}
			if waited > 6*time.Minute {
				t.Fatalf("calls %q\nOverworld: %+v\nNether: %+v", calls, r.overworld.List(), r.nether.List())
			}
		}
	})
}
