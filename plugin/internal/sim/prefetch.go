package sim

import (
	"runtime"

	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// prefetchTrains is how many trains are fetched together. They fit in the processor's nearest caches.
const prefetchTrains = 16

// prefetch reads what trains are about to need, and changes nothing. With thousands of them, a move
// is mostly one wait for memory after another, and in short loops like these the waits overlap.
func prefetch(trains []*train) {
	var (
		carts [prefetchTrains][]*vehicle.Cart
		sum   float64
	)
	for i, t := range trains {
		carts[i] = t.Carts()
	}
	for _, t := range trains {
		sum += prefetchSpans(t.Trail().Spans) + prefetchSpans(t.ahead.Spans) + float64(t.claims.Prefetch())
	}
	runtime.KeepAlive(sum + float64(vehicle.Prefetch(carts[:len(trains)])))
}

func prefetchSpans(s []railphysics.Span) float64 {
	if len(s) == 0 {
		return 0
	}
	return s[0].Start + s[len(s)/2].Start + s[len(s)-1].Start
}
