package wire_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

func TestPauseGivesUpOnAStalledClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := testkit.NewWorld(t)
		// The session never comes back from this packet.
		tapWorld(t, w, testkit.Spawn.Vec3()).read(&packet.ContainerClose{})
		start := time.Now()
		_, resume := w.Hub().PauseItems()
		resume()
		if waited := time.Since(start); waited != time.Second {
			t.Errorf("the pause waited %v for the client, want a second", waited)
		}
	})
}
