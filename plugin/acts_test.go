package plugin_test

import (
	"slices"
	"sync"
	"testing"
)

// act is a named scene.
type act struct {
	name string
	play func(*site)
}

// TestPlay plays scenes side by side on one server, each on its own site. They mostly
// wait for ticks, so more run at once than parallel tests would.
//
// The name of this file has it run early. Each server that a process builds adds all of
// Dragonfly's recipes again, which makes every later login dearer.
func TestPlay(t *testing.T) {
	const apart, atOnce = 2048, 8
	var wg sync.WaitGroup
	turns, next := make(chan struct{}, atOnce), *newSite(t)
	next.Trains.Handle(gaoler{})
	for _, scene := range slices.Concat(ridingScenes, featureScenes, windowScenes, lookScenes, badPacketScenes) {
		next.origin[2] += apart
		s := next
		turns <- struct{}{}
		wg.Go(func() {
			defer func() { <-turns }()
			t.Run(scene.name, func(t *testing.T) {
				s.Server, s.t = s.In(t), t
				scene.play(&s)
			})
		})
	}
	wg.Wait()
}
