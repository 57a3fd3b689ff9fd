//go:build unix

package plugin_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// dispatchMinutes is the game time for which the trains run, from a restart on.
	dispatchMinutes = 5
	// aloneEvery picks trains that are so far apart that they hardly ever meet.
	aloneEvery = 11
	// starveTime is how long a train may stand in one place before it counts as starved.
	starveTime = 2 * time.Minute
)

// BenchmarkDispatch runs full routed trains out of sight on one network, as fast as they will tick,
// and counts the whole process with a save a minute.
func BenchmarkDispatch(b *testing.B) {
	for _, trains := range []int{200, 2000} {
		b.Run(fmt.Sprint("network-", trains), func(b *testing.B) {
			for b.Loop() {
				benchmarkDispatch(b, trains)
			}
		})
	}
}

func benchmarkDispatch(b *testing.B, trains int) {
	n := testkit.NewNetwork(b, trains)
	busy := n.Surveyed(b, roomy)
	quiet := busy.Copy()
	quiet.Wrap = busy.Wrap
	n.Populate(busy, trains, 1, fullRake...)
	n.Populate(quiet, trains, aloneEvery, fullRake...)
	routed, alone := runOutOfSight(b, busy, dispatchMinutes), runOutOfSight(b, quiet, dispatchMinutes)
	plain := runOutOfSight(b, plainRings(b, trains), 1)

	starved := 0
	for _, stood := range routed.longestStand {
		if stood > starveTime {
			starved++
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(routed.perTrain(), "ns/train")
	b.ReportMetric(routed.perTrain()/plain.perTrain(), "x-plain")
	b.ReportMetric(routed.worstTick.Seconds()*1000, "worst-tick-ms")
	b.ReportMetric(100*routed.callsEach()/alone.callsEach(), "%calls")
	b.ReportMetric(slices.Max(routed.longestStand).Seconds(), "worst-stand-s")
	b.ReportMetric(float64(starved), "starved")
}

// plainRings returns a closed world of trains that each have a ring, with about as much copper and as
// much stone as a Network has for one.
func plainRings(tb testing.TB, trains int) *testkit.Folder {
	var start railphysics.Piece
	rings := testkit.NewTiling(tb, trains, world.ChunkPos{14, 1}, func(w *testkit.World) {
		start = w.LayAt(cube.Pos{2, testkit.Meadow, 2}, "copper E216 S8 W64 stone W152 N8")[12]
	})
	f := rings.Folder(tb, roomy)
	w := f.Open()
	for i := range trains {
		w.Train(railphysics.NewPiece(rings.At(i, start.Pos()), start.Shape, start.In(), start.Out()), fullRake...)
	}
	f.Unloading().Survey()
	f.Close()
	return f
}

// remoteRun is what the trains of a world have done with no land loaded.
type remoteRun struct {
	plugin.NopHandler
	cpu, worstTick time.Duration
	ticks          int64
	calls          int
	// longestStand holds the longest that each train has stood still.
	longestStand []time.Duration
}

func (r *remoteRun) HandleArrive(*world.Tx, *locomotive.Train, string, []*player.Player) { r.calls++ }

func (r *remoteRun) callsEach() float64 { return float64(r.calls) / float64(len(r.longestStand)) }

// perTrain returns the nanoseconds for a train and tick.
func (r *remoteRun) perTrain() float64 {
	return float64(r.cpu) / float64(r.ticks) / float64(len(r.longestStand))
}

// runOutOfSight opens f for some minutes of game time.
func runOutOfSight(tb testing.TB, f *testkit.Folder, minutes int) *remoteRun {
	w, r := f.Unloading(), &remoteRun{}
	defer f.Close()
	w.Trains.Handle(r)
	first, _ := w.Hurry()
	before := w.List()
	r.longestStand = make([]time.Duration, len(before))
	stand := slices.Clone(r.longestStand)
	runtime.GC()
	for second := 1; second <= 60*minutes; second++ {
		r.cpu += cpuOf(tb, func() {
			for r.ticks < int64(second*cart.TicksPerSecond) {
				next, took := w.Hurry()
				r.ticks, r.worstTick = next-first, max(r.worstTick, took)
			}
			if second%60 == 0 {
				f.Must(w.Trains.Flush())
			}
		})
		now := w.List()
		for i, s := range now {
			if s.Trailers != len(fullRake) || s.Status == locomotive.Derailed || s.Status == locomotive.Blocked {
				tb.Fatalf("a train is %+v", s)
			}
			stand[i] += time.Second
			if s.Position != before[i].Position {
				stand[i] = 0
			}
			r.longestStand[i] = max(r.longestStand[i], stand[i])
		}
		before = now
	}
	if chunks := w.ChunksLoaded(); chunks > 0 {
		tb.Fatalf("%d chunks are loaded", chunks)
	}
	return r
}
