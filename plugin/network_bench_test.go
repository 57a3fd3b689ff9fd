//go:build unix

package plugin_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

// BenchmarkNetwork times what people do on a network of a hundred thousand rails, and on one of a
// million. All but the first route are done while a train runs from each station. A metric that ends
// in tick-ms is the longest tick meanwhile, and steady-tick-ms that of a second in which nobody does anything.
func BenchmarkNetwork(b *testing.B) {
	for _, stations := range []int{230, 2300} {
		b.Run(fmt.Sprint("stations-", stations), func(b *testing.B) {
			for b.Loop() {
				n := testkit.NewNetwork(b, stations)
				f := n.Surveyed(b, roomy)
				benchmarkRoute(b, n, f)
				ids := n.Populate(f, stations, 1, fullRake...)
				w := f.Unloading()
				hurry(w, time.Minute)
				benchmarkFirstMap(b, w)
				benchmarkRailEdits(b, n, w)
				benchmarkTimetables(b, n, w, ids)
				f.Close()
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func reportMillis(b *testing.B, d time.Duration, name string) {
	b.ReportMetric(d.Seconds()*1000, name+"-ms")
}

// hurry runs w for some game time, and returns its longest tick.
func hurry(w *testkit.World, d time.Duration) (worst time.Duration) {
	for range d * cart.TicksPerSecond / time.Second {
		_, took := w.Hurry()
		worst = max(worst, took)
	}
	return worst
}

// benchmarkRoute sends a train from one corner of n to the other, in a world that has just opened.
func benchmarkRoute(b *testing.B, n testkit.Network, empty *testkit.Folder) {
	f := empty.Copy()
	f.Wrap = empty.Wrap
	id := f.Open().Train(n.Platform(0), fullRake...).ID()
	w := f.Unloading()
	defer f.Close()
	var err error
	w.Do(func(tx *world.Tx) { err = w.Trains.SetTimetable(tx, id, n.Station(n.Stations()-1)+"; "+n.Station(0)) })
	f.Must(err)
	first, worst := w.Hurry()
	next := first
	for start := w.List()[0].Position; w.List()[0].Position == start; {
		var took time.Duration
		next, took = w.Hurry()
		worst = max(worst, took)
		if next-first > 60*cart.TicksPerSecond {
			b.Fatalf("the train is %+v", w.List()[0])
		}
	}
	b.ReportMetric(float64(next-first)/cart.TicksPerSecond, "route-s")
	reportMillis(b, worst, "route-tick")
}

// benchmarkFirstMap asks for the whole railway, which nobody has done before.
func benchmarkFirstMap(b *testing.B, w *testkit.World) {
	answer, answered := httptest.NewRecorder(), make(chan time.Duration)
	go func() {
		answered <- timed(func() { w.Trains.Map().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/railway.json", nil)) })
	}()
	reportMillis(b, hurry(w, time.Second), "map-tick")
	reportMillis(b, <-answered, "map")
	if answer.Code != http.StatusOK {
		b.Fatal(answer.Body)
	}
}

// benchmarkRailEdits breaks a rail of a trunk line and lays it again, in one town after another.
func benchmarkRailEdits(b *testing.B, n testkit.Network, w *testkit.World) {
	const towns = 9
	var steady, broken, laid []time.Duration
	for i := range towns {
		pos := n.Trunk((i + 1) * n.Side * n.Side / (towns + 1))
		steady = append(steady, hurry(w, time.Second))
		rail := w.Block(pos)
		w.Set(pos, block.Air{})
		broken = append(broken, hurry(w, time.Second))
		w.Set(pos, rail)
		laid = append(laid, hurry(w, time.Second))
	}
	for name, ticks := range map[string][]time.Duration{"steady-tick": steady, "break-tick": broken, "lay-tick": laid} {
		slices.Sort(ticks)
		reportMillis(b, ticks[towns/2], name)
	}
}

func benchmarkTimetables(b *testing.B, n testkit.Network, w *testkit.World, ids []int64) {
	var took time.Duration
	w.Do(func(tx *world.Tx) {
		for i, id := range ids {
			text := n.Timetable(i)
			took += timed(func() {
				if err := w.Trains.SetTimetable(tx, id, text); err != nil {
					b.Error(err)
				}
			})
		}
	})
	reportMillis(b, took/time.Duration(len(ids)), "timetable")
}
