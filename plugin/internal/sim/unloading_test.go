package sim_test

import (
	"bytes"
	"context"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

// slowDisk is a provider that loads one chunk only once it is let through.
type slowDisk struct {
	world.Provider
	pos     world.ChunkPos
	through chan struct{}
}

func (d slowDisk) LoadColumn(pos world.ChunkPos, dim world.Dimension) (*chunk.Column, error) {
	if pos == d.pos {
		<-d.through
	}
	return d.Provider.LoadColumn(pos, dim)
}

func TestTrainHaltsWholeAtTheEdgeAndResumes(t *testing.T) {
	testkit.SkipShort(t)
	for _, unattended := range []bool{false, true} {
		t.Run(map[bool]string{false: "nobody beyond", true: "a chunk that will not load"}[unattended], func(t *testing.T) {
			// A fake clock would stand still while anything waits for a lock that the slow disk holds.
			t.Parallel()
			f := testkit.NewFolder(t, testkit.NoUnattended)
			w := f.Open()
			train := w.MailTrain(w.Lay("E14 brake E2")[5])
			members, id := testkit.CartIDs(train), train.ID()
			w.Do(train.Stop)
			f.Close()

			through := make(chan struct{})
			letThrough := sync.OnceFunc(func() { close(through) })
			defer letThrough()
			f.Wrap = func(p world.Provider) world.Provider { return slowDisk{p, world.ChunkPos{1, 0}, through} }
			if unattended {
				f.Options = nil
			}
			w = f.Start(world.Config{ChunkUnloadInterval: time.Hour})
			w.WatchLand(testkit.Origin, 0)
			w.Do(func(tx *world.Tx) {
				train, _ = w.Trains.Train(tx, id)
				train.Start(tx)
			})
			// It may also halt at the very start, while the track is looked at.
			w.AwaitTicks(20)
			w.Await("the train to halt", func(*world.Tx) bool { return train.Summary().Status == locomotive.Halted })
			// That is longer than a trailer lasts without its locomotive.
			halted := w.Manifest()
			w.AwaitTicks(65)
			w.WantManifest(halted)

			letThrough()
			if !unattended {
				w.WatchLand(cube.Pos{16, 64, 8}, 0)
			}
			w.Await("the train to park beyond", func(*world.Tx) bool { return train.Fire().Parked })
			w.Do(func(*world.Tx) {
				if got := testkit.CartIDs(train); !slices.Equal(got, members) {
					t.Errorf("the train is %v, want %v", got, members)
				}
			})
		})
	}
}

func TestTrainAcrossTwoChunksLoadsWholeInEitherOrder(t *testing.T) {
	t.Parallel()
	testkit.Bubble(t, func(t *testing.T) {
		halves := []cube.Pos{{15, 64, 8}, {16, 64, 8}}
		unsaved := testkit.NewFolder(t)
		unsaved.Provider = world.NopProvider{}
		for name, f := range map[string]*testkit.Folder{"saved": testkit.NewFolder(t, testkit.NoUnattended), "unsaved": unsaved} {
			w := f.Start(world.Config{ChunkUnloadInterval: testkit.UnloadInterval})
			leave := []func(){w.WatchLand(halves[0], 0), w.WatchLand(halves[1], 0)}
			train := w.MailTrain(w.Lay("E9 brake E3")[10])
			w.Await("the train to park", func(*world.Tx) bool { return train.Fire().Parked && train.Locomotive().Speed() == 0 })
			want := w.Manifest()
			if name == "unsaved" {
				// Its track goes with its chunks, so only the numbers can be compared.
				leave[0]()
				w.AwaitCarts(0, 4)
				w.WatchLand(halves[0], 0)
				w.AwaitCarts(4, 0)
				continue
			}
			for first := range 2 {
				leave[first]()
				w.AwaitCarts(0, 4)
				leave[1-first]()
				w.Await("the other chunk to unload", func(tx *world.Tx) bool {
					_, loaded := tx.BlockLoaded(halves[1-first])
					return !loaded
				})

				leave[first] = w.WatchLand(halves[first], 0)
				w.AwaitTicks(3)
				w.AwaitCarts(0, 4)
				leave[1-first] = w.WatchLand(halves[1-first], 0)
				// No call of the plugin's may be needed to bring it back.
				w.Await("the carts", func(tx *world.Tx) bool { return len(slices.Collect(tx.Entities())) == 4 })
				w.WantManifest(want)
			}
		}
	})
}

// onDespawn is a world handler that calls a function when any entity goes.
type onDespawn struct {
	world.NopHandler
	f func(tx *world.Tx)
}

func (h onDespawn) HandleEntityDespawn(tx *world.Tx, _ world.Entity) { h.f(tx) }

func TestChunkThatLosesItsViewerMidUnloadKeepsItsCarts(t *testing.T) {
	t.Parallel()
	testkit.Bubble(t, func(t *testing.T) {
		w := testkit.NewFolder(t).Start(world.Config{ChunkUnloadInterval: testkit.UnloadInterval})
		viewer := world.NewLoader(3, w.World, world.NopViewer{})
		w.Handle(onDespawn{f: viewer.Close})
		w.Do(func(tx *world.Tx) {
			for i := range 26 {
				// The last of them is out of view.
				pos := cube.Pos{i%5*16 - 32, 64, i/5*16 - 32 + i/25*64}
				_, _ = layout.Lay(tx, pos, "E1")
				if _, err := w.Trains.SpawnCart(tx, cart.Minecart, pos, cube.East); err != nil {
					t.Error(err)
				}
			}
			viewer.Load(tx, 49)
		})
		w.Await("the carts to go", func(tx *world.Tx) bool { return w.Trains.Stats(tx).Carts == 0 })
		if n := w.Stats().Unloaded; n != 26 {
			t.Errorf("%d of 26 carts were kept", n)
		}
	})
}

func TestBusyHostDoesNotMakeAChunkLoseItsCarts(t *testing.T) {
	t.Parallel()
	f := testkit.NewFolder(t)
	w := f.Open()
	w.Cart(cart.Minecart, w.Lay("E1")[0])
	f.Close()

	read := make(chan struct{})
	f.Wrap = func(p world.Provider) world.Provider { return slowDisk{p, world.ChunkPos{1, 0}, read} }
	w = f.Start(world.Config{})
	w.Do(func(tx *world.Tx) {
		for _, x := range []float64{0, 16} {
			l := world.NewLoader(0, w.World, world.NopViewer{})
			l.Move(tx, mgl64.Vec3{x, 0, 0})
			l.Load(tx, 1)
		}
		// The first chunk has now been read, but the world cannot take it in yet.
		read <- struct{}{}
		for range 1000 {
			w.Trains.Stats(tx)
		}
	})
	w.AwaitCarts(1, 0)
}

func TestUnloadingAndClosingLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	testkit.Bubble(t, func(t *testing.T) {
		trains, clock := testkit.NewTrains(t), testkit.NewWorld(t)
		clock.SetTickRange(0)
		pprof.Do(t.Context(), pprof.Labels("test", "closing"), func(context.Context) {
			f := testkit.NewFolder(t)
			f.Trains = trains
			w := f.Start(world.Config{ChunkUnloadInterval: testkit.UnloadInterval})
			leave := w.WatchLand(testkit.Origin, 1)
			const loop = "E12 S4 W12 N4"
			first := w.MailTrain(w.Lay(loop)[6])
			var chest weak.Pointer[world.EntityHandle]
			w.Do(func(*world.Tx) { chest = weak.Make(first.Carts()[2].H()) })
			w.AwaitTicks(5)
			w.Do(first.Stop)
			leave()
			w.AwaitCarts(0, 4)
			w.Await("the entity to be collected and the land to unload", func(tx *world.Tx) bool {
				runtime.GC()
				_, loaded := tx.BlockLoaded(testkit.Origin)
				return chest.Value() == nil && !loaded && trains.Stats(tx).Unattended == 0
			})
			id, removed := first.ID(), weak.Make(first.Carts()[2])
			w.Do(func(tx *world.Tx) {
				train, _ := trains.Train(tx, id)
				for _, c := range train.Carts() {
					c.Remove(tx)
				}
			})
			w.Await("the cart to be collected", func(tx *world.Tx) bool {
				runtime.GC()
				return removed.Value() == nil && testkit.Claims(tx) == 0
			})

			w.WatchLand(testkit.Origin, 1)
			w.MailTrain(w.LayAt(testkit.Origin.Sub(cube.Pos{0, 0, 7}), loop)[6])
			f.Close()
		})
		if n := len(trains.Worlds()); n != 0 {
			t.Errorf("%d worlds are still known", n)
		}
		clock.Await("the world's goroutines to end", func(*world.Tx) bool {
			var stacks bytes.Buffer
			_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1)
			return !bytes.Contains(stacks.Bytes(), []byte(`"test":"closing"`))
		})
	})
}

func TestThreeTrainsKeepTheirCartsLapAfterLap(t *testing.T) {
	t.Parallel()
	w := testkit.NewWorld(t)
	w.SetTickRange(0)
	track := w.Lay("copper E40 S20 W40 N20")
	w.Signpost(track[30], "[station]\nNorth\n1")
	w.Signpost(track[90], "[station]\nSouth\n2")
	var want [][]int64
	for i, trailers := range []int{7, 1, 4} {
		want = append(want, testkit.CartIDs(w.Train(track[15+40*i], testkit.Minecarts(trailers)...)))
	}
	for round := range testkit.Length(3, 20, 100) {
		var heads []float64
		w.Do(func(tx *world.Tx) {
			for _, train := range w.Trains.Loaded(tx) {
				train.SetFuel(tx, locomotive.MaxFuel)
				heads = append(heads, testkit.Engine(train).Trail().Head)
			}
		})
		w.Step(1000)
		w.Do(testkit.DetachAll)
		w.Do(func(tx *world.Tx) {
			var got [][]int64
			for i, train := range w.Trains.Loaded(tx) {
				got = append(got, testkit.CartIDs(train))
				if testkit.Engine(train).Trail().Head < heads[i]+120 {
					t.Errorf("train %d did not finish a lap in round %d", train.ID(), round)
				}
			}
			if !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("after round %d the trains are %v, want %v", round, got, want)
			}
		})
		if t.Failed() {
			return
		}
	}
}
