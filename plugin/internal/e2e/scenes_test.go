package e2e_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

// act is a named scene.
type act struct {
	name string
	play func(*site)
}

// TestPlay plays scenes side by side on one server, each on its own site. They mostly
// wait for ticks, so more run at once than parallel tests would.
func TestPlay(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	s.Trains.Handle(gaoler{})
	playSideBySide(t, s, slices.Concat(ridingScenes, featureScenes, windowScenes, lookScenes, speedScenes, badPacketScenes))
}

func playSideBySide(t *testing.T, first *site, scenes []act) {
	const apart, atOnce = 2048, 12
	var wg sync.WaitGroup
	turns, next := make(chan struct{}, atOnce), *first
	for _, scene := range scenes {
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
