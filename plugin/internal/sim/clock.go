package sim

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// burstTicks is how many ticks are made in one go while they have nothing to do with the
// world. A tick that finds the caches cold costs more than twice as much.
const burstTicks = vehicle.TicksPerSecond

// watchedTicks is how long after a snapshot there are no bursts, which the map would show as jerks.
const watchedTicks = 5 * vehicle.TicksPerSecond

// clock ticks a world's carts while Dragonfly does not, which is whenever none is in view.
type clock struct {
	// wanted is set, from any goroutine, while there is something to tick for.
	wanted atomic.Bool
	// secluded is set while no cart has an entity, and no train waits on anything outside the tick.
	secluded atomic.Bool
	// watched counts down from watchedTicks.
	watched int
	// owed is the ticks that are due, by the clock, and have not been made.
	owed int
}

// wake has w ticked soon. Any goroutine may call it. A synchronous world has no clock, and
// ticks only with its carts.
func (w *World) wake() { w.clock.wanted.Store(true) }

// runClock returns when closing is done.
func (w *World) runClock(closing <-chan struct{}) {
	const tick = time.Second / vehicle.TicksPerSecond
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	// struck is the time since start up to which ticks have been made. The ticker's own cannot be
	// counted, as it drops those that fall within a burst. The half ticks allow for its jitter, and
	// time that has been lost beyond that is not made up.
	start, struck := time.Now(), time.Duration(0)
	for {
		select {
		case <-closing:
			return
		case <-ticker.C:
		}
		if now := time.Since(start); now >= struck+tick/2 {
			struck = max(struck, now-tick*3/2) + time.Duration(w.burst())*tick
		} else if w.arriving.any.Load() {
			w.carts.World().Do(w.catchUp)
		}
	}
}

// burst strikes for the tick that is due and for those that may be made early, and returns
// how often.
func (w *World) burst() (n int) {
	for n < burstTicks && w.clock.wanted.Load() && (n == 0 || w.clock.secluded.Load()) {
		// Like Dragonfly's own ticker, it waits, and so slows with a world that is overloaded.
		_ = w.carts.World().Do(w.strike).Wait(context.Background())
		n++
	}
	return n
}

// strike ticks w if it is a whole tick behind. Dragonfly's ticks and the clock's drift past
// each other, and any less would count some twice.
func (w *World) strike(tx *world.Tx) {
	w.clock.owed++
	if w.clock.owed > 1 {
		w.tick(tx)
	}
}

func (c *clock) ticked() { c.owed, c.watched = max(c.owed-1, -1), max(c.watched-1, 0) }
