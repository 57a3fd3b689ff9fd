package sim

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// clock ticks a world's carts while Dragonfly does not, which is whenever none is in view.
type clock struct {
	// wanted is set, from any goroutine, while there is something to tick for.
	wanted atomic.Bool
	// owed is the ticks that are due, by the clock, and have not been made.
	owed int
}

// wake has w ticked soon. Any goroutine may call it. A synchronous world has no clock, and
// ticks only with its carts.
func (w *World) wake() { w.clock.wanted.Store(true) }

// runClock returns when closing is done.
func (w *World) runClock(closing <-chan struct{}) {
	ticker := time.NewTicker(time.Second / vehicle.TicksPerSecond)
	defer ticker.Stop()
	for {
		select {
		case <-closing:
			return
		case <-ticker.C:
			if w.clock.wanted.Load() {
				// Like Dragonfly's own ticker, it waits, and so slows with a world that is overloaded.
				_ = w.carts.World().Do(w.strike).Wait(context.Background())
			}
		}
	}
}

// strike ticks w if it is a whole tick behind. Dragonfly's ticks and the clock's drift past
// each other, and any less would count some twice.
func (w *World) strike(tx *world.Tx) {
	w.clock.owed++
	if w.clock.owed > 1 {
		w.tick(tx)
	}
}

func (c *clock) ticked() { c.owed = max(c.owed-1, -1) }
