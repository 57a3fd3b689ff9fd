//go:build unix

package plugin_test

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// remoteSpell is how long the trains are measured. It holds one save at the default interval.
const remoteSpell = time.Minute

// BenchmarkRemote reopens a saved world of full trains, each on its own 800-rail ring, with
// nobody online, and counts the whole process in real time.
func BenchmarkRemote(b *testing.B) {
	for _, trains := range []int{250, 5000} {
		b.Run(fmt.Sprint("trains-", trains), func(b *testing.B) {
			f := buildRings(b, trains)
			for b.Loop() {
				benchmarkRemote(b, f, trains)
			}
		})
	}
}

func benchmarkRemote(b *testing.B, f *testkit.Folder, trains int) {
	idle, empty := idleCost(b), emptyWorldHeap(b)
	var w *testkit.World
	start := timed(func() {
		w = f.Start(world.Config{})
		w.Await("the trains", func(tx *world.Tx) bool { return len(w.Trains.List(tx)) == trains })
	})
	defer f.Close()
	time.Sleep(3 * time.Second)

	fuel := w.List()[0].Fuel
	cpu := cpuDuring(b, remoteSpell)
	list := w.List()
	ticks := (fuel - list[0].Fuel).Seconds() * cart.TicksPerSecond
	for _, s := range list {
		if s.Status != locomotive.Running || s.Trailers != len(fullRake) || s.Speed < 20 {
			b.Fatalf("a train is %+v", s)
		}
	}
	perTrain := float64(cpu) / ticks / float64(trains)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(perTrain, "ns/train")
	b.ReportMetric(perTrain/(8*idle), "x-idle")
	b.ReportMetric(ticks/remoteSpell.Seconds(), "ticks/s")
	b.ReportMetric(float64(heapInUse()-empty)/1000/float64(trains), "kB/train")
	b.ReportMetric(float64(w.ChunksLoaded()), "chunks")
	b.ReportMetric(start.Seconds()*1000, "start-ms")
}

// buildRings saves n rings, none of which shares a chunk with another, and a train on each.
func buildRings(tb testing.TB, n int) *testkit.Folder {
	var ring []railphysics.Piece
	rings := testkit.NewTiling(tb, n, world.ChunkPos{26, 1}, func(w *testkit.World) {
		ring = w.LayAt(cube.Pos{2, testkit.Meadow, 2}, "copper E390 S10 W390 N10")
	})
	f := rings.Folder(tb, roomy)
	w := f.Open()
	for i := range n {
		start := ring[18+i*7%350]
		// They stand until their rings are known, or each tick of the survey would move them all.
		w.Do(w.Train(railphysics.NewPiece(rings.At(i, start.Pos()), start.Shape, start.In(), start.Out()), fullRake...).Stop)
	}
	w = f.Unloading()
	w.Survey()
	w.Do(func(tx *world.Tx) {
		for _, s := range w.Trains.List(tx) {
			train, _ := w.Trains.Train(tx, s.ID)
			train.Start(tx)
		}
	})
	f.Close()
	return f
}

// emptyWorldHeap returns the heap in use with a saved world open that has no track.
func emptyWorldHeap(b *testing.B) int64 {
	f := testkit.NewFolder(b)
	defer f.Close()
	before := heapInUse()
	f.Start(world.Config{})
	opened := heapInUse() - before
	f.Close()
	return heapInUse() + opened
}

// idleCost returns the nanoseconds that the process spends on an idle entity in a tick, in a
// world that ticks by itself, beyond what the same land costs when empty.
func idleCost(b *testing.B) float64 {
	const entities, spell = 2000, 5 * time.Second
	w := testkit.Open(b, testkit.NewTrains(b), world.Config{}, "")
	defer w.Close()
	w.WatchLand(cube.Pos{}, 6)
	time.Sleep(time.Second)
	empty := cpuDuring(b, spell)
	w.Do(func(tx *world.Tx) {
		for i := range entities {
			tx.AddEntity(world.EntitySpawnOpts{Position: mgl64.Vec3{float64(i%50*2 - 50), 64, float64(i/50*2 - 40)}}.New(idle{}, idle{}))
		}
	})
	return float64(cpuDuring(b, spell)-empty) / (spell.Seconds() * cart.TicksPerSecond) / entities
}

// cpuDuring waits for d, and returns the processor time that the process has used meanwhile.
func cpuDuring(tb testing.TB, d time.Duration) time.Duration {
	return cpuOf(tb, func() { time.Sleep(d) })
}

// cpuOf returns the processor time that the process uses while f runs.
func cpuOf(tb testing.TB, f func()) time.Duration {
	used := func() time.Duration {
		var u syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &u); err != nil {
			tb.Fatal(err)
		}
		return time.Duration(u.Utime.Nano() + u.Stime.Nano())
	}
	before := used()
	f()
	return used() - before
}
