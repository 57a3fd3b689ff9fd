package testkit

import (
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/sim"
)

// Hurry makes a tick of w, which ticks by itself and has no cart in view, without waiting for the
// clock. It returns the number of the next tick, and how long this one took. It is for benchmarks,
// which cannot have a Bubble.
func (w *World) Hurry() (next int64, took time.Duration) {
	w.Do(func(tx *world.Tx) {
		start := time.Now()
		next = sim.ServerOf(w.World).Hurry(tx)
		took = time.Since(start)
	})
	return next, took
}

// Survey hurries w until it has found all the track that leads to its trains.
func (w *World) Survey() {
	for surveying := true; surveying; time.Sleep(time.Millisecond) {
		w.Hurry()
		w.Do(func(tx *world.Tx) { surveying = Surveying(tx) })
	}
}
