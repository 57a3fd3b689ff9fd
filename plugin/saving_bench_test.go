package plugin_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// A packed row has trains of five carts, each on a berth of so many blocks.
const packedTrains, packedBerth = 20, 10

// packedRows lays the rows for so many carts, with room to run for 2,000 ticks.
func packedRows(carts int) func(*testkit.World) [][]railphysics.Piece {
	return rows(carts/5/packedTrains, packedTrains*packedBerth+650, 2)
}

// packedFolder returns a saved world of lit trains, each with one full chest.
func packedFolder(b *testing.B, carts int) *testkit.Folder {
	f := testkit.NewFolder(b, roomy, testkit.NoUnattended)
	w := f.Open()
	for _, line := range packedRows(carts)(w) {
		for i := range packedTrains {
			train := w.Train(line[(i+1)*packedBerth], cart.Minecart, cart.Chest, cart.Minecart, cart.Minecart)
			w.Do(func(*world.Tx) { _, _ = train.Carts()[2].Inventory().AddItem(item.NewStack(item.Diamond{}, 27*64)) })
		}
	}
	f.Close()
	return f
}

// nativeCart is an entity that Dragonfly saves itself, with the data of a cart.
type nativeCart struct {
	idle
	vehicle.State
}

func (n *nativeCart) Apply(data *world.EntityData) { data.Data = n }
func (*nativeCart) EncodeEntity() string           { return "test:cart" }

func (*nativeCart) EncodeNBT(data *world.EntityData) map[string]any {
	s := &data.Data.(*nativeCart).State
	var tags []string
	for _, tag := range s.Tags {
		tags = append(tags, string(tag))
	}
	var items []map[string]any
	for slot, stack := range s.Cargo {
		items = append(items, item.WriteNBT(stack, true))
		items[slot]["Slot"] = byte(slot)
	}
	return map[string]any{"ID": s.ID, "Tags": tags, "Items": items}
}

// nativeTwin returns a world with the track and the carts of w, but no plugin.
func nativeTwin(b *testing.B, w *testkit.World, carts int) *world.World {
	f := testkit.NewFolder(b)
	packedRows(carts)(f.Open())
	f.Close()
	db, err := mcdb.Open(f.Dir)
	if err != nil {
		b.Fatal(err)
	}
	twin := world.Config{Provider: db, Synchronous: true, Log: testkit.Log(b)}.New()
	b.Cleanup(func() { _ = twin.Close() })
	var states []vehicle.State
	w.Do(func(tx *world.Tx) {
		for _, c := range w.Trains.Carts(tx) {
			states = append(states, testkit.Vehicle(c).State())
		}
	})
	twin.Do(func(tx *world.Tx) {
		for _, s := range states {
			n := &nativeCart{State: s}
			tx.AddEntity(world.EntitySpawnOpts{Position: s.Body.Pos}.New(n, n))
		}
	})
	return twin
}

// BenchmarkSave saves a world of 10,000 carts in which every chest has changed and hoppers
// trade. It reports the world's wait and the time until all is on disk, in the median, and
// each against Dragonfly's save of the same data as entities.
func BenchmarkSave(b *testing.B) {
	const carts = 10_000
	w := packedFolder(b, carts).Open()
	w.SetTickRange(0)
	twin := nativeTwin(b, w, carts)

	var waits, flushed, native []time.Duration
	for b.Loop() {
		w.Do(func(tx *world.Tx) {
			for _, c := range w.Trains.Carts(tx) {
				if c.Kind() != cart.Chest {
					continue
				}
				_ = c.Inventory().SetItem(0, item.NewStack(item.Diamond{}, 1+len(waits)%63))
				// One chest in twenty has a hopper to trade with.
				if c.ID()/5%packedTrains == 0 {
					tx.SetBlock(cube.PosFromVec3(c.Position()).Side(cube.FaceDown), block.NewHopper(), terrain.Quiet)
				}
			}
		})
		w.Step(1)
		wait := timed(w.Save)
		waits, flushed = append(waits, wait), append(flushed, wait+timed(func() {
			if err := w.Trains.Flush(); err != nil {
				b.Error(err)
			}
		}))
		native = append(native, timed(twin.Save))
	}
	w.Do(func(tx *world.Tx) {
		if list := w.Trains.List(tx); len(list) != carts/5 || slices.ContainsFunc(list, func(s locomotive.Summary) bool { return s.Trailers != 4 }) {
			b.Error("the carts were not all in trains")
		}
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(waits)*1000, "wait-ms")
	b.ReportMetric(median(flushed)*1000, "flushed-ms")
	b.ReportMetric(median(waits)/median(native), "x-native")
	b.ReportMetric(median(flushed)/median(native), "x-native-flushed")
}

// median returns the middle one of times, in seconds.
func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}

// BenchmarkStartUp reports the time to read and check a store, which is all that a
// server's start waits for, then to bring every cart back once Dragonfly has loaded
// their chunks, and then to close.
func BenchmarkStartUp(b *testing.B) {
	for _, carts := range []int{100, 10_000} {
		b.Run(fmt.Sprint("carts-", carts), func(b *testing.B) {
			f := packedFolder(b, carts)
			var opening, waking, closing time.Duration
			for b.Loop() {
				var w *testkit.World
				opening += timed(func() { w = f.Start(world.Config{}) })
				w.Do(func(tx *world.Tx) {
					for x := 0; x < (packedTrains+2)*packedBerth; x += 16 {
						for z := 0; z < carts/50; z += 16 {
							tx.Block(cube.Pos{x, 0, z})
						}
					}
					waking += timed(func() {
						if stats := w.Trains.Stats(tx); stats.Carts != carts {
							b.Errorf("the world has %+v", stats)
						}
					})
				})
				closing += timed(f.Close)
			}
			b.ReportMetric(0, "ns/op")
			for unit, total := range map[string]time.Duration{"open-ms": opening, "wake-ms": waking, "close-ms": closing} {
				b.ReportMetric(total.Seconds()*1000/float64(b.N), unit)
			}
		})
	}
}
