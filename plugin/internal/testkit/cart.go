package testkit

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

// Carts returns the loaded carts of w.
func (w *World) Carts() (carts []*cart.Cart) {
	w.Do(func(tx *world.Tx) { carts = w.Trains.Carts(tx) })
	return carts
}

// Teleport moves c to pos.
func (w *World) Teleport(c *cart.Cart, pos mgl64.Vec3) {
	w.Do(func(tx *world.Tx) { c.Teleport(tx, pos) })
}

// Seat adds a survival player who rides c.
func Seat(t *testing.T, w *World, c *cart.Cart) Player {
	t.Helper()
	rider := w.Player(c.Position(), world.GameModeSurvival)
	rider.Do(func(_ *world.Tx, p *player.Player) { Click(c, p) })
	if c.Rider() == nil {
		t.Fatal("the player did not get in")
	}
	return rider
}

// WantSpaced checks the number of trailers of train, and their spacing.
func WantSpaced(t *testing.T, train *locomotive.Train, trailers int) {
	t.Helper()
	carts := train.Carts()
	if len(carts) != trailers+1 {
		t.Fatalf("%d trailers, want %d", len(carts)-1, trailers)
	}
	for i, c := range carts[1:] {
		if gap := c.Position().Sub(carts[i].Position()).Len(); !Near(gap, 1.5) {
			t.Errorf("trailer %d is %.3f behind, want 1.5", i+1, gap)
		}
	}
}

// Calling reports whether train waits at a station.
func Calling(train *locomotive.Train) bool { return train.Summary().Status == locomotive.AtStation }

// Heading returns the way that the locomotive of train faces.
func Heading(train *locomotive.Train) cube.Direction {
	return train.Locomotive().Rotation().Direction()
}

// Derailed reports whether train has left the rails.
func Derailed(train *locomotive.Train) bool { return train.Summary().Status == locomotive.Derailed }
