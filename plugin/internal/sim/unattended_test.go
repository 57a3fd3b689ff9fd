package sim_test

import (
	"math"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/rail"
)

func unattendedLimit(n int) testkit.Option {
	return func(s *config.Settings) { s.Railway.MaxUnattended = n }
}

// emptyServer is the worlds of a server with nobody online. They tick by themselves
// and share one saved level, as a server's do.
type emptyServer struct{ overworld, nether, end *testkit.World }

func openEmptyServer(t *testing.T, folder string, opts ...testkit.Option) emptyServer {
	trains, level := testkit.NewTrains(t, opts...), testkit.OpenLevel(t, folder)
	open := func(dim world.Dimension) *testkit.World {
		return testkit.OpenSaved(t, trains, world.Config{Dim: dim, Provider: level, ChunkUnloadInterval: 300 * time.Millisecond}, folder)
	}
	return emptyServer{open(world.Overworld), open(world.Nether), open(world.End)}
}

func (s emptyServer) close() {
	for _, w := range []*testkit.World{s.end, s.nether, s.overworld} {
		_ = w.Close()
	}
}

// awaitTrain waits until the only train of w, loaded or not, is as described.
func awaitTrain(w *testkit.World, what string, is func(locomotive.Summary) bool) (s locomotive.Summary) {
	w.Await(what, func(tx *world.Tx) bool {
		s = w.Trains.List(tx)[0]
		return is(s)
	})
	return s
}

// awaitTravel waits until the only train of w has gone some blocks further east.
func awaitTravel(w *testkit.World, blocks float64) locomotive.Summary {
	from := awaitTrain(w, "a train", func(locomotive.Summary) bool { return true }).Position.X()
	return awaitPast(w, from+blocks)
}

// awaitPast waits until the only train of w is east of x. Unlike awaitTravel, it suits
// a train that may have gone as far as it can already.
func awaitPast(w *testkit.World, x float64) locomotive.Summary {
	return awaitTrain(w, "the train to travel", func(s locomotive.Summary) bool { return s.Position.X() > x })
}

// awaitShelved waits until the land under every cart of w has unloaded.
func awaitShelved(w *testkit.World) {
	w.Await("the carts to unload", func(tx *world.Tx) bool { return w.Trains.Stats(tx).Carts == 0 })
}

func TestUnattendedRunsInEveryDimension(t *testing.T) {
	for name, dimension := range map[string]func(emptyServer) *testkit.World{
		"overworld": func(s emptyServer) *testkit.World { return s.overworld },
		"nether":    func(s emptyServer) *testkit.World { return s.nether },
		"end":       func(s emptyServer) *testkit.World { return s.end },
	} {
		t.Run(name, func(t *testing.T) {
			remote(t, func(t *testing.T, f *testkit.Folder) {
				s := openEmptyServer(t, f.Dir)
				w := dimension(s)
				track := w.Lay("copper E8 detector E1 plain E900")
				detects := func(tx *world.Tx) bool { return tx.Block(track[8].Pos()).(rail.Block).Track().On }
				// A wall holds the train on the detector until that has been seen to be on.
				beyond := w.Block(track[9].Pos())
				w.Wall(track[:9])
				w.Train(track[4], cart.Chest, cart.Minecart)
				w.Await("the detector to go on", detects)
				w.Set(track[9].Pos(), beyond)
				w.Await("the detector to go off", func(tx *world.Tx) bool { return !detects(tx) })
				awaitTravel(w, 20)
				s.close()

				w = dimension(openEmptyServer(t, f.Dir))
				if got := awaitTravel(w, 70); got.Trailers != 2 {
					t.Errorf("after a restart the train is %+v", got)
				}
				w.Await("the land behind to unload", func(tx *world.Tx) bool {
					_, loaded := tx.BlockLoaded(track[0].Pos())
					return !loaded
				})
			})
		})
	}
}

func TestPlacesAreSharedByAllWorlds(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		s := openEmptyServer(t, f.Dir, unattendedLimit(1))
		first := s.overworld.Train(s.overworld.Lay("E400")[4], cart.Hopper)
		awaitTravel(s.overworld, 2)
		s.nether.Train(s.nether.Lay("E400")[4], cart.Hopper)
		awaitShelved(s.nether)
		awaitTrain(s.nether, "the second train to be halted where it was put", func(s locomotive.Summary) bool {
			return s.Status == locomotive.Halted && east(s) == 4
		})

		s.overworld.Do(first.Stop)
		awaitTravel(s.nether, 2)
		awaitShelved(s.overworld)
	})
}
func TestClosingWorldGivesUpItsPlacesAndTurns(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		s := openEmptyServer(t, f.Dir, unattendedLimit(1))
		for i := range 2 {
			s.nether.Train(s.nether.LayAt(testkit.At(0, 0, 200*i), "E400")[4], cart.Hopper)
		}
		awaitTravel(s.nether, 2)
		s.overworld.Train(s.overworld.Lay("E400")[4], cart.Hopper)
		f.Must(s.nether.Close())
		time.Sleep(3 * time.Second)
		if train := s.overworld.List()[0]; east(train) < 15 {
			t.Errorf("the train is %+v", train)
		}
	})
}

func TestUnattendedSettingsApplyAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		off     testkit.Option
		trailer cart.Kind
	}{
		"switch":     {testkit.NoUnattended, cart.Minecart},
		"limit":      {unattendedLimit(0), cart.Hopper},
		"all trains": {func(s *config.Settings) { s.Trains.Enabled = false }, cart.Minecart},
	} {
		t.Run(name, func(t *testing.T) {
			remote(t, func(t *testing.T, f *testkit.Folder) {
				w := f.Unloading()
				w.Train(w.Lay("E400")[4], c.trailer)
				awaitTravel(w, 20)
				f.Must(w.Trains.Apply(testkit.Settings(c.off)))
				awaitShelved(w)
				time.Sleep(time.Second)
				before := w.List()[0]
				time.Sleep(time.Second)
				if now := w.List()[0]; now != before || now.Status != locomotive.Halted {
					t.Errorf("the train has gone from %+v to %+v", before, now)
				}
				f.Must(w.Trains.Apply(testkit.Settings()))
				if got := awaitTravel(w, 2); got.Trailers != 1 {
					t.Errorf("the train is %+v", got)
				}
			})
		})
	}
}
func TestTrainThatMayNotRunUnattendedHaltsWhole(t *testing.T) {
	remote(t, haltsWhole, testkit.NoUnattended)
}

func haltsWhole(t *testing.T, f *testkit.Folder) {
	w := f.Unloading()
	track := w.Lay("copper E200")
	// It stands in for a player, who sees as far as x = 32.
	watcher := world.NewLoader(1, w.World, world.NopViewer{})
	w.Do(func(tx *world.Tx) { watcher.Load(tx, 9) })
	// Carts in land that it does not view yet could unload, and come back as others.
	w.Await("the land", func(tx *world.Tx) bool {
		return len(tx.Viewers(track[0].At(0))) > 0 && len(tx.Viewers(track[9].At(0))) > 0
	})
	train := w.Train(track[8], testkit.Minecarts(3)...)
	halted := awaitTrain(w, "the edge", func(s locomotive.Summary) bool { return s.Status == locomotive.Halted && s.Position.X() > 31 })
	w.Do(func(*world.Tx) {
		for i, c := range train.Carts() {
			if behind := halted.Position.X() - c.Position().X(); math.Abs(behind-1.5*float64(i)) > 0.001 || c.Position().X() > 32 {
				t.Errorf("cart %d is at %v, %.3f behind the locomotive", i, c.Position(), behind)
			}
		}
	})
	w.Do(func(tx *world.Tx) {
		watcher.ChangeRadius(tx, 3)
		watcher.Load(tx, 49)
	})
	if got := awaitPast(w, halted.Position.X()+10); got.Trailers != 3 {
		t.Errorf("the train is %+v", got)
	}
}

func TestCollectingTrainKeepsItsLandUntilItRests(t *testing.T) {
	for name, c := range map[string]struct {
		line   string
		then   func(tx *world.Tx, train *locomotive.Train)
		status locomotive.Status
		keeps  int
	}{
		"running": {line: "E90", status: locomotive.Running, keeps: 1},
		"calling": {line: "E90", status: locomotive.AtStation, keeps: 1, then: func(tx *world.Tx, _ *locomotive.Train) {
			tx.SetBlock(testkit.Origin.Add(cube.Pos{10, -1, 1}), block.Stone{}, nil)
			tx.SetBlock(testkit.Origin.Add(cube.Pos{10, 0, 1}), testkit.Sign("[station]\nHarbour"), nil)
		}},
		"parked":  {line: "E10 brake E2 plain E9", status: locomotive.Parked},
		"empty":   {line: "E90", status: locomotive.OutOfFuel, then: func(tx *world.Tx, train *locomotive.Train) { train.SetFuel(tx, time.Second) }},
		"stopped": {line: "E90", status: locomotive.Stopped, then: func(tx *world.Tx, train *locomotive.Train) { train.Stop(tx) }},
		"derailed": {line: "E8", status: locomotive.Derailed, then: func(tx *world.Tx, _ *locomotive.Train) {
			for x := 8; x < 14; x++ {
				tx.SetBlock(testkit.Origin.Add(cube.Pos{x, -1, 0}), block.Stone{}, nil)
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorld(t)
			train := w.Train(w.Lay(c.line)[4], cart.Hopper)
			w.Step(1)
			keeping := func() (n int) {
				w.Do(func(tx *world.Tx) { n = w.Trains.Stats(tx).Unattended })
				return n
			}
			if keeping() != 1 {
				t.Fatal("a train that has just been lit keeps no land")
			}
			if c.then != nil {
				w.Do(func(tx *world.Tx) { c.then(tx, train) })
			}
			w.Step(100)
			if train.Summary().Status != c.status || keeping() != c.keeps {
				t.Errorf("a train that is %v holds %d places, want %v and %d", train.Summary().Status, keeping(), c.status, c.keeps)
			}
			w.Do(train.Locomotive().Remove)
			w.Do(func(tx *world.Tx) {
				if viewers := tx.Viewers(train.Locomotive().Position()); len(viewers) > 0 {
					t.Errorf("%d loaders outlive the train", len(viewers))
				}
			})
		})
	}
}

func TestUnattendedLimitIsThirtyTwo(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E200")
	for i := range 34 {
		w.Train(track[2+5*i], cart.Hopper)
	}
	w.Step(5)
	w.Do(func(tx *world.Tx) {
		if n := w.Trains.Stats(tx).Unattended; n != 32 {
			t.Errorf("%d of 34 trains keep their land", n)
		}
	})
}

func TestUnattendedListsATrainThatNobodySees(t *testing.T) {
	t.Parallel()
	testkit.Bubble(t, func(t *testing.T) {
		w := testkit.Open(t, testkit.NewTrains(t, testkit.NoUnattended), world.Config{}, "")
		watcher := world.NewLoader(2, w.World, world.NopViewer{})
		w.Do(func(tx *world.Tx) { watcher.Load(tx, 25) })
		start := w.Lay("E200")[4]
		w.Train(start, cart.Minecart)
		awaitPast(w, start.Pos().Vec3Middle().X()+2)
		w.Do(func(tx *world.Tx) {
			watcher.Close(tx)
		})
		w.Do(func(tx *world.Tx) {
			if s := w.Trains.List(tx)[0]; s.Status != locomotive.Halted || s.Speed != 0 {
				t.Errorf("a train that stands still is listed as %+v", s)
			}
		})
	})
}
