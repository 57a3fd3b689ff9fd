package sim

import (
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// ServerOf returns the Server whose carts w has registered, or nil. Tests reach by it
// what plugin.Trains hides.
func ServerOf(w *world.World) *Server {
	t, _ := w.EntityRegistry().Lookup(vehicle.Minecart.Identifier())
	if t, ok := t.(*entityType); ok {
		return t.server
	}
	return nil
}
