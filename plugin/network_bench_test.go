//go:build unix

package plugin_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

// BenchmarkNetwork times what people do on a network of a hundred thousand rails, and on one of a
// million. All but the first route are done while a train runs from each station.
func BenchmarkNetwork(b *testing.B) {
	for _, stations := range []int{230, 2300} {
		b.Run(fmt.Sprint("stations-", stations), func(b *testing.B) {
			n := testkit.NewNetwork(b, stations)
			f := n.Surveyed(b, roomy)
			b.Run("route", func(b *testing.B) { benchmarkRoute(b, n, f) })

			ids := n.Populate(f, stations, 1, fullRake...)
			w := f.Unloading()
			defer f.Close()
			hurry(w, time.Minute)
			b.Run("map", func(b *testing.B) { benchmarkFirstMap(b, w) })
			b.Run("rail", func(b *testing.B) { benchmarkRailEdit(b, n, w) })
			b.Run("timetable", func(b *testing.B) {
				w.Do(func(tx *world.Tx) {
					for i := 0; b.Loop(); i = (i + 1) % stations {
						if err := w.Trains.SetTimetable(tx, ids[i], n.Timetable(i)); err != nil {
							b.Error(err)
						}
					}
				})
			})
		})
	}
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
	var ticks int64
	var worst time.Duration
	for b.Loop() {
		b.StopTimer()
		f := empty.Copy()
		f.Wrap = empty.Wrap
		id := f.Open().Train(n.Platform(0), fullRake...).ID()
		w := f.Unloading()
		var err error
		w.Do(func(tx *world.Tx) {
			b.StartTimer()
			err = w.Trains.SetTimetable(tx, id, n.Station(n.Stations()-1)+"; "+n.Station(0))
		})
		f.Must(err)
		first, _ := w.Hurry()
		for start := w.List()[0].Position; w.List()[0].Position == start; {
			next, took := w.Hurry()
			ticks, worst = next-first, max(worst, took)
			if ticks > 60*cart.TicksPerSecond {
				b.Fatalf("the train is %+v", w.List()[0])
			}
		}
		b.StopTimer()
		f.Close()
		b.StartTimer()
	}
	b.ReportMetric(float64(ticks)/cart.TicksPerSecond, "leaves-s")
	b.ReportMetric(worst.Seconds()*1000, "worst-tick-ms")
}

// benchmarkFirstMap asks for the whole railway, which nobody has done before.
func benchmarkFirstMap(b *testing.B, w *testkit.World) {
	answer, answered := httptest.NewRecorder(), make(chan time.Duration, 1)
	go func() {
		answered <- timed(func() { w.Trains.Map().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/railway.json", nil)) })
	}()
	var worst time.Duration
	for len(answered) == 0 {
		worst = max(worst, hurry(w, time.Second/cart.TicksPerSecond))
	}
	if answer.Code != http.StatusOK {
		b.Fatal(answer.Body)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric((<-answered).Seconds()*1000, "answer-ms")
	b.ReportMetric(worst.Seconds()*1000, "worst-tick-ms")
}

// benchmarkRailEdit breaks a rail of a trunk line or lays it again, once a second, and compares the whole
// process with as long a time in which nobody does.
func benchmarkRailEdit(b *testing.B, n testkit.Network, w *testkit.World) {
	const edits = 20
	var steady, edited, worst time.Duration
	for b.Loop() {
		steady += cpuOf(b, func() { hurry(w, edits*time.Second) })
		edited += cpuOf(b, func() {
			for i := range edits / 2 {
				pos := n.Trunk(i * n.Side * n.Side / edits)
				for _, put := range []world.Block{block.Air{}, w.Block(pos)} {
					w.Set(pos, put)
					worst = max(worst, hurry(w, time.Second))
				}
			}
		})
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(edited)/float64(steady), "x-steady")
	b.ReportMetric(worst.Seconds()*1000, "worst-tick-ms")
}
