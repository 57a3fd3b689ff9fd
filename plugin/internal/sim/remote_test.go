package sim_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/sim"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
	"github.com/go-gl/mathgl/mgl64"
)

// remote runs test in a bubble, with a folder to build in. Time passes there in no time.
func remote(t *testing.T, test func(t *testing.T, f *testkit.Folder), opts ...testkit.Option) {
	t.Parallel()
	testkit.Bubble(t, func(t *testing.T) { test(t, testkit.NewFolder(t, opts...)) })
}

// runFor lets the clock of the bubble run, and returns the most chunks that w had meanwhile.
func runFor(w *testkit.World, d time.Duration) (chunks int) {
	for range d / testkit.UnloadInterval {
		time.Sleep(testkit.UnloadInterval)
		chunks = max(chunks, w.ChunksLoaded())
	}
	return chunks
}

func east(s locomotive.Summary) float64 { return s.Position.X() - testkit.Origin.Vec3Middle().X() }

func TestRemoteTrainsLoadNoLandAndKeepTime(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		for i := range 40 {
			w.Train(w.LayAt(testkit.At(0, 0, 3*i), "copper E700")[1])
		}
		w = f.Unloading()
		chunks := runFor(w, 5*time.Second)
		before := w.List()
		chunks = max(chunks, runFor(w, 10*time.Second))
		for i, s := range w.List() {
			// Ticks come in bursts, and so up to a second early.
			burnt := (before[i].Fuel - s.Fuel).Seconds()
			speed := (east(s) - east(before[i])) / burnt
			if s.Status != locomotive.Running || math.Abs(burnt-10) > 1 || speed < 35 || math.Abs(speed-s.Speed) > 0.01 {
				t.Errorf("in 10 s it burnt %.2f s and did %.2f blocks/s: %+v", burnt, speed, s)
			}
		}
		if stats := w.Stats(); chunks > 0 || stats.Unattended > 0 || stats.Carts > 0 {
			t.Errorf("up to %d chunks were loaded, and the stats are %+v", chunks, stats)
		}
	})
}

func TestRemoteTrainsKeepTimeWhenTicksAreSlow(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		w.Train(w.LayAt(testkit.At(0, 0, 0), "E400")[1])
		w = f.Unloading()
		runFor(w, 5*time.Second)
		before := w.List()[0].Fuel
		// Each tick waits for one of these, as it would for thousands of other trains.
		const slow, seconds = 30 * time.Millisecond, 30
		end := time.Now().Add(seconds * time.Second)
		var dawdle func(*world.Tx)
		dawdle = func(*world.Tx) {
			if time.Now().Before(end) {
				time.Sleep(slow)
				w.World.Do(dawdle)
			}
		}
		w.Do(dawdle)
		time.Sleep(time.Until(end))
		if burnt := (before - w.List()[0].Fuel).Seconds(); math.Abs(burnt-seconds) > 2 {
			t.Errorf("in %d s it burnt %.2f s", seconds, burnt)
		}
	})
}

func TestWaitingTrainsHoldNoPlace(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		for i := range 8 {
			track := w.LayAt(testkit.At(0, 0, 40+5*i), "E20")
			if i%2 == 0 {
				w.OpenStation(track[6], "Siding\n3600")
			} else {
				w.Set(w.OpenStation(track[6], "Siding\n1").Side(cube.FaceSouth), block.RedstoneBlock{})
			}
			w.Train(track[2])
		}
		w.Step(100)
		w.Train(w.Lay("E60 detector E1 plain E200")[2], cart.Minecart)

		w = f.Unloading()
		runFor(w, 25*time.Second)
		list := w.List()
		for _, s := range list[:8] {
			if s.Status != locomotive.AtStation {
				t.Errorf("a train that should wait is %+v", s)
			}
		}
		if public := list[8]; east(public) < 150 || w.Stats().Unattended > 0 || w.ChunksLoaded() > 0 {
			t.Errorf("the public train is %+v, with %d chunks loaded and %+v", public, w.ChunksLoaded(), w.Stats())
		}
	}, unattendedLimit(2))
}

func TestPlacesAreSharedInTurn(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		// These never stop wanting land.
		for i := range 4 {
			w.Train(w.LayAt(testkit.At(0, 0, 200*(i+1)), "E10 S10 W10 N10")[4], cart.Hopper)
		}
		w.Train(w.Lay("E60 detector E1 plain E900")[2])

		w = f.Unloading()
		moving := make([]int, 5)
		for range 120 {
			time.Sleep(time.Second)
			if n := w.Stats().Unattended; n > 1 {
				t.Fatalf("%d trains hold the one place", n)
			}
			for i, s := range w.List() {
				if s.Status == locomotive.Running {
					moving[i]++
				}
			}
		}
		if slices.Min(moving) < 5 || moving[4] < 80 {
			t.Errorf("of 120 seconds the trains ran for %v", moving)
		}
	}, unattendedLimit(1))
}

func TestTrainAtTheEdgeOfAViewGetsItsTurn(t *testing.T) {
	// One stands with its head in view, and the other runs to the edge.
	for _, start := range []int{9, 20} {
		t.Run(fmt.Sprint("from rail ", start), func(t *testing.T) {
			remote(t, func(t *testing.T, f *testkit.Folder) {
				w := f.Unloading()
				track := w.Lay("E400")
				w.Train(w.LayAt(testkit.At(0, 0, 200), "E10 S10 W10 N10")[4], cart.Hopper)
				time.Sleep(time.Second)
				w.WatchLand(track[start].Pos(), 0)
				w.Train(track[start], cart.Minecart, cart.Hopper)
				time.Sleep(15 * time.Second)
				if s := w.List()[1]; east(s) < 50 {
					t.Errorf("the train is %+v", s)
				}
			}, unattendedLimit(1))
		})
	}
}

func TestRemoteTrainLoadsLandOnlyWhereItActs(t *testing.T) {
	for name, c := range map[string]struct {
		line  string
		build func(w *testkit.World, at railphysics.Piece)
		// acted looks at the end, unless during is set.
		acted  func(tx *world.Tx, train *locomotive.Train, at cube.Pos) bool
		during bool
	}{
		"detector": {line: "detector E1 plain", during: true, acted: func(tx *world.Tx, _ *locomotive.Train, at cube.Pos) bool {
			b, _ := tx.BlockLoaded(at)
			r, ok := b.(rail.Block)
			return ok && r.Track().On
		}},
		"jump": {line: "U1 G2"},
		"hopper": {build: func(w *testkit.World, at railphysics.Piece) {
			w.Container(at.Pos().Side(cube.FaceUp), testkit.Hopper(cube.FaceDown), item.NewStack(item.Diamond{}, 9))
		}, acted: func(_ *world.Tx, train *locomotive.Train, _ cube.Pos) bool {
			return !train.Trailers()[1].Inventory().Empty()
		}},
	} {
		t.Run(name, func(t *testing.T) {
			remote(t, func(t *testing.T, f *testkit.Folder) {
				w := f.Open()
				track := w.Lay("copper E200 " + c.line + " E600")
				if c.build != nil {
					c.build(w, track[200])
				}
				id := w.Train(track[4], cart.Minecart, cart.Chest).ID()

				w = f.Unloading()
				acted, chunks := c.acted == nil, 0
				w.Await("the train to pass", func(tx *world.Tx) bool {
					s := w.Trains.List(tx)[0]
					if s.Status == locomotive.Halted && east(s) > 10 {
						t.Errorf("it has had to wait: %+v", s)
					}
					chunks = max(chunks, testkit.ChunksLoaded(tx))
					acted = acted || c.during && c.acted(tx, nil, track[200].Pos())
					return east(s) > 600
				})
				if left := w.ChunksLoaded(); chunks == 0 || chunks > 24 || left > 0 {
					t.Errorf("up to %d chunks were loaded, and %d still are", chunks, left)
				}
				w.Do(func(tx *world.Tx) {
					train, _ := w.Trains.Train(tx, id)
					testkit.WantSpaced(t, train, 2)
					if !acted && (c.during || !c.acted(tx, train, track[200].Pos())) {
						t.Error("the train passed without effect")
					}
					if tx.Block(track[200].Pos()).(rail.Block).Track().On {
						t.Error("the rail was left on")
					}
				})
			})
		})
	}
}

func TestRemoteTrainMeetsACartInItsWay(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Wall(w.Lay("E120"))
		w.Cart(cart.Chest, track[80])
		w.Train(track[4])

		w = f.Unloading()
		runFor(w, time.Minute)
		w.WatchLand(track[119].Pos(), 1)
		w.AwaitCarts(2, 0)
		if carts := w.Carts(); carts[0].Position().X() < 127 && carts[1].Position().X() < 127 || w.List()[0].Status != locomotive.Blocked {
			t.Errorf("the carts are at %v and %v, and the train is %+v", carts[0].Position(), carts[1].Position(), w.List()[0])
		}
	})
}

func TestRemoteTrainPushesAsideACartThatFoulsItsTrack(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Lay("E300")
		w.Fill(testkit.At(75, -1, -6), testkit.At(120, -1, 6), block.Stone{})
		w.Teleport(w.Cart(cart.Chest, track[80]), testkit.At(80, 0, 1).Vec3Middle().Sub(mgl64.Vec3{0, 0, 0.2}))
		w.Step(5)
		w.Train(track[4])

		w = f.Unloading()
		// It waits for a place for longer than it would stand before letting go of one.
		runFor(w, 40*time.Second)
		if s := w.List()[0]; east(s) > 80 {
			t.Fatalf("with no land, the train is %+v", s)
		}
		f.Must(w.Trains.Apply(testkit.Settings()))
		runFor(w, 20*time.Second)
		if s := w.List()[0]; east(s) < 130 || w.ChunksLoaded() > 0 {
			t.Errorf("the train is %+v, with %d chunks loaded", s, w.ChunksLoaded())
		}
	}, unattendedLimit(0))
}

func TestRemoteTrainPushesTrailersLeftInItsWay(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Lay("E600")
		w.Train(track[4])
		first := w.Train(track[40], cart.Minecart, cart.Chest)
		w.Stock(first.Trailers()[1], item.NewStack(item.Diamond{}, 9))

		w = f.Unloading()
		runFor(w, 5*time.Second)
		var left []*cart.Cart
		w.Do(func(tx *world.Tx) {
			train := sim.ServerOf(w.World).AllTrains(tx)[1]
			left = train.Trailers()
			train.Locomotive().Remove(tx)
		})
		runFor(w, 30*time.Second)
		s := w.List()[0]
		w.Do(func(*world.Tx) {
			if east(s) < 150 || left[1].Dead() || left[1].Position().X() < s.Position.X() || testkit.ItemTotal(left[1].Inventory().Items()) != 9 {
				t.Errorf("the train is %+v, and the chest cart is at %v with %v", s, left[1].Position(), left[1].Inventory())
			}
		})
	})
}

func TestRemoteWreckLeavesItsTrailersAndItsItem(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Lay("E60")
		end := track[59].Beyond()
		w.Fill(end.Add(cube.Pos{-6, -2, -5}), end.Add(cube.Pos{6, -2, 5}), block.Stone{})
		w.Set(end.Side(cube.FaceDown), block.Sand{})
		w.Set(end, block.Cactus{})
		w.Stock(w.Train(track[10], cart.Minecart, cart.Chest).Trailers()[1], item.NewStack(item.Diamond{}, 9))

		w = f.Unloading()
		runFor(w, 20*time.Second)
		if stats := w.Stats(); len(w.List()) > 0 || stats.Unloaded != 2 || stats.Unattended > 0 || w.ChunksLoaded() > 0 {
			t.Fatalf("the wreck has left %+v, with %d chunks loaded", stats, w.ChunksLoaded())
		}

		// The trailers roll on, into the cactus, only once their land has loaded.
		w = f.Unloading()
		w.WatchLand(end, 1)
		w.Await("the trailers to break", func(tx *world.Tx) bool {
			stats := w.Trains.Stats(tx)
			return stats.Carts+stats.Unloaded == 0
		})
		if got := w.Dropped(); testkit.Count(got, item.Diamond{}) != 9 || testkit.Count(got, cart.Furnace.Item()) != 1 {
			t.Errorf("on the ground are %v", got)
		}
	})
}

func TestRemoteTrainLoadsNoLandForAChest(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Lay("E200")
		w.Container(track[40].Pos().Side(cube.FaceSouth), block.NewChest(), testkit.Coal(1))
		w.Train(track[4], cart.Chest)

		w = f.Unloading()
		if chunks := runFor(w, 10*time.Second); chunks > 0 || east(w.List()[0]) < 50 {
			t.Errorf("up to %d chunks were loaded for %+v", chunks, w.List()[0])
		}
	})
}

func TestStragglerIsLeftBehind(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Unloading()
		track := w.Lay("copper E900")
		train := w.Train(track[14], testkit.Minecarts(7)...)
		w.Await("speed", func(tx *world.Tx) bool {
			if train.Summary().Speed < 22 {
				return false
			}
			tx.SetBlock(cube.PosFromVec3(train.Trailers()[6].Position()).Side(cube.FaceEast), block.Stone{}, nil)
			return true
		})
		got := awaitPast(w, 700)
		if stats := w.Stats(); got.Trailers >= 7 || got.Trailers < 5 || stats.Carts+stats.Unloaded != 8 || stats.Unattended > 0 {
			t.Errorf("the train is %+v, and the stats are %+v", got, stats)
		}
	})
}

func TestLongTrainPassesAStoppedOne(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		w.Train(w.Lay("E80 detector E1 plain E300")[4], cart.Hopper)
		w.Do(w.Train(w.LayAt(testkit.At(0, 0, 1), "E300")[120], testkit.Minecarts(23)...).Stop)
		w = f.Unloading()
		awaitPast(w, 100)
		awaitPast(w, 250)
		if list := w.List(); list[0].Trailers != 1 || list[1].Trailers != 23 {
			t.Errorf("the trains are %+v", list)
		}
	}, func(s *config.Settings) { s.Trains.MaxTrailers = 31 }, testkit.NoSpeedPenalty)
}

// eventLog is a handler that notes what it is told about trains.
type eventLog struct {
	plugin.NopHandler
	events []string
}

func (l *eventLog) note(what string, t *locomotive.Train) {
	l.events = append(l.events, fmt.Sprint(what, " ", len(t.Carts())))
}

func (l *eventLog) HandleRefuel(_ *world.Context, t *locomotive.Train, _ item.Stack) {
	l.note("refuel", t)
}
func (l *eventLog) HandlePark(_ *world.Tx, t *locomotive.Train) { l.note("park", t) }
func (l *eventLog) HandleUncouple(_ *world.Tx, t *locomotive.Train, _ *cart.Cart, _ trailer.Reason) {
	l.note("uncouple", t)
}

func TestRemoteTrainAnswersItsHost(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		train := w.Train(w.Lay("E100 brake E3 plain E20")[6], cart.Chest, cart.Minecart)
		w.Stock(train.Trailers()[0], testkit.Coal(1))
		w.Do(func(tx *world.Tx) { train.SetFuel(tx, 3*time.Second) })
		id, log := train.ID(), &eventLog{}

		w = f.Unloading()
		w.Trains.Handle(log)
		awaitPast(w, 50)
		w.Do(func(tx *world.Tx) {
			train, _ = w.Trains.Train(tx, id)
			train.Stop(tx)
		})
		w.Await("the train to stop and its land to unload", func(tx *world.Tx) bool {
			return train.Summary().Speed == 0 && testkit.ChunksLoaded(tx) == 0
		})
		// What a host has kept still stands for the train.
		w.Do(func(tx *world.Tx) {
			if !train.Uncouple(tx, train.Trailers()[1]) || !train.Start(tx) {
				t.Error("the train did not obey")
			}
		})
		awaitTrain(w, "the train to park", func(s locomotive.Summary) bool { return s.Status == locomotive.Parked })
		w.Do(func(*world.Tx) {
			if want := []string{"refuel 3", "uncouple 2", "park 2"}; !slices.Equal(log.events, want) {
				t.Errorf("the events were %q, want %q", log.events, want)
			}
		})
	})
}

func TestRemoteStationObeysItsLastSignal(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Lay("E400")
		lever := w.OpenStation(track[60], "Halt\n1").Side(cube.FaceSouth)
		w.Set(lever, block.RedstoneBlock{})
		w.Train(track[2])

		w = f.Unloading()
		runFor(w, 30*time.Second)
		if s := w.List()[0]; s.Status != locomotive.AtStation || w.ChunksLoaded() > 0 {
			t.Fatalf("the train is %+v, with %d chunks loaded", s, w.ChunksLoaded())
		}
		leave := w.WatchLand(lever, 2)
		w.Set(lever, block.Air{})
		awaitTravel(w, 1)
		leave()
		awaitTravel(w, 100)
	})
}

func TestTrainsOfFormat1CarryOn(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		f.Must(os.CopyFS(f.Dir, os.DirFS(filepath.Join("testdata", "format1-world"))))
		w := f.Unloading()
		before := w.List()
		runFor(w, 10*time.Second)
		chunks := runFor(w, 20*time.Second)
		after := w.List()
		if len(after) != 2 || chunks > 0 {
			t.Fatalf("the trains are %+v, with up to %d chunks loaded", after, chunks)
		}
		for i, s := range after {
			if burnt := before[i].Fuel - s.Fuel; s.Status != locomotive.Running || s.Trailers != 2 || burnt < 29*time.Second {
				t.Errorf("it has burnt %v, and is %+v", burnt, s)
			}
		}
	})
}
