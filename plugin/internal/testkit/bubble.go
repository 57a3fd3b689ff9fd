package testkit

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/world"
)

// levelDBLinger is longer than the goroutines of a LevelDB outlive its Close.
const levelDBLinger = 2 * time.Second

// Bubble runs test on the fake clock of package synctest, where worlds that tick by
// themselves do so at full speed. They are closed inside the bubble. The test may start
// no listener and no subtest, and a call of t.Parallel must come before Bubble.
func Bubble(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		// As the first clean-up, this runs once every world has closed.
		t.Cleanup(func() { time.Sleep(levelDBLinger) })
		test(t)
	})
}

// closeWhenIdle closes w, in a bubble only once any save that is due has ended. Closing one world
// has the others saved at that same instant, and World.Save never returns if it loses to Close.
func closeWhenIdle(w *world.World) {
	const fakeClockYear = 2000
	if time.Now().UTC().Year() == fakeClockYear {
		synctest.Wait()
	}
	_ = w.Close()
}
