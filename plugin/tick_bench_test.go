package plugin_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// idle is the cheapest entity that can be built on entity.Ent. It has a cart's size.
type idle struct{}

func (idle) Open(tx *world.Tx, h *world.EntityHandle, data *world.EntityData) world.Entity {
	return entity.Open(tx, h, data)
}
func (idle) EncodeEntity() string                         { return "test:idle" }
func (idle) BBox(world.Entity) cube.BBox                  { return railphysics.Box(mgl64.Vec3{}) }
func (idle) DecodeNBT(map[string]any, *world.EntityData)  {}
func (idle) EncodeNBT(*world.EntityData) map[string]any   { return nil }
func (i idle) Apply(data *world.EntityData)               { data.Data = i }
func (idle) Tick(*entity.Ent, *world.Tx) *entity.Movement { return nil }

func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

func BenchmarkTick(b *testing.B) {
	for _, bench := range []struct {
		name  string
		scene func(carts int) scene
		carts int
	}{
		{"railway-8000", func(carts int) scene { return railwayScene(b, carts) }, 8000},
		{"trains-80", trainsScene, 80},
		{"trains-8000", trainsScene, 8000},
		{"trains-80000", trainsScene, 80000},
		{"loose-8000", looseScene, 8000},
		{"parked-8000", parkedScene, 8000},
		{"hoppers-2000", hoppersScene, 2000},
		{"yard-2000", yardScene, 2000},
	} {
		b.Run(bench.name, func(b *testing.B) { benchmarkTick(b, bench.scene(bench.carts), bench.carts) })
	}
}

// benchmarkTick ticks the scene, its twin of idle entities and the bare land in turns, so that all
// meet the same weather on the machine. An op is one tick of the scene.
func benchmarkTick(b *testing.B, s scene, carts int) {
	w := s.build(b)
	twin, _ := s.bare(b)
	bare, _ := s.bare(b)
	w.Do(func(tx *world.Tx) {
		all := w.Trains.Carts(tx)
		if len(all) != carts {
			b.Errorf("the scene has %d carts, want %d", len(all), carts)
		}
		twin.Do(func(tx *world.Tx) {
			for _, c := range all {
				tx.AddEntity(world.EntitySpawnOpts{Position: c.Position()}.New(idle{}, idle{}))
			}
		})
	})

	// A first tick, which is not timed, leaves each world's memory as warm as the others'.
	round := func(w *testkit.World) time.Duration {
		w.Step(1)
		return timed(func() { w.Step(roundTicks - 1) }) * roundTicks / (roundTicks - 1)
	}
	var ours, theirs, empty, own time.Duration
	ticks, moving := 0.0, 0.0
	for b.Loop() {
		s.round(b, w, func() { ours += round(w) })
		theirs += round(twin)
		empty += round(bare)
		moving += roundTicks * movingShare(w)
		w.Do(func(tx *world.Tx) { own += roundTicks * w.Trains.Stats(tx).Tick })
		ticks += roundTicks
	}
	b.ReportMetric(float64(ours)/ticks, "ns/op")
	ours, theirs = ours-empty, theirs-empty
	b.ReportMetric(moving/ticks, "moving")
	b.ReportMetric(float64(ours)/float64(theirs), "x-idle")
	b.ReportMetric(float64(ours)/ticks/float64(carts), "ns/cart")
	b.ReportMetric(float64(own)/ticks/float64(carts), "own-ns/cart")
	s.round(b, w, func() {
		b.ReportMetric(float64(ownAllocs(func() { w.Step(roundTicks) }))/roundTicks, "own-allocs/op")
	})
}

// ownAllocs returns how often this module's own code allocates during f.
func ownAllocs(f func()) int64 {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	before := profiledAllocs()
	f()
	return profiledAllocs() - before
}

func profiledAllocs() (count int64) {
	// The profile is as of the collection before last.
	runtime.GC()
	runtime.GC()
	n, _ := runtime.MemProfile(nil, true)
	records := make([]runtime.MemProfileRecord, 2*n+100)
	n, _ = runtime.MemProfile(records, true)
	for _, r := range records[:n] {
		frames := runtime.CallersFrames(r.Stack())
		for frame, more := frames.Next(); more; frame, more = frames.Next() {
			// The first caller outside the standard library is the one to blame.
			if strings.HasPrefix(frame.Function, "github.com/") {
				if strings.Contains(frame.Function, "dragonfly-trains") && !strings.Contains(frame.Function, "test") {
					count += r.AllocObjects
				}
				break
			}
		}
	}
	return count
}

func TestSteadyTickAllocatesNothing(t *testing.T) {
	for name, s := range map[string]scene{"trains": trainsScene(240), "loose": looseScene(240), "parked": parkedScene(240)} {
		w := s.build(t)
		s.round(t, w, func() {
			if n := ownAllocs(func() { w.Step(roundTicks) }); n > 0 {
				t.Errorf("%s: %d allocations in %d ticks", name, n, roundTicks)
			}
		})
	}
}

func heapInUse() int64 {
	runtime.GC()
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

// BenchmarkMemory weighs full trains of plain carts, with their entities, at first and
// again after 100,000 ticks.
func BenchmarkMemory(b *testing.B) {
	const carts, ticks = 800, 100_000
	s := trainsScene(carts)
	for b.Loop() {
		w := testkit.NewWorld(b, func(s *config.Settings) { s.Railway.Unattended = false })
		w.SetTickRange(0)
		lines := s.lay(w)
		bare := heapInUse()
		for _, line := range lines {
			w.Train(line[12], testkit.Minecarts(7)...)
		}
		w.Step(1000)
		fresh := heapInUse()
		for range ticks / 1000 {
			s.round(b, w, func() { w.Step(roundTicks) })
			w.Step(1000 - roundTicks)
		}
		b.ReportMetric(float64(fresh-bare)/carts, "B/cart")
		b.ReportMetric(float64(heapInUse()-bare)/carts, "B/cart-after")
		runtime.KeepAlive(lines)
	}
}
