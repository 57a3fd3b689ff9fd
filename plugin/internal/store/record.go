package store

import (
	"github.com/dragonfly-trains/trains/plugin/trailer"

	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/internal/station"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// Record is what is saved as one: a loose cart, or a train.
type Record struct {
	// Carts holds one loose cart, or a locomotive and then its trailers.
	Carts []vehicle.State
	// Train is set if the first cart is a furnace cart.
	Train *Train
}

// Train is the state of a train besides its carts.
type Train struct {
	locomotive.Fire
	Rake    trailer.State
	Call    station.State
	Journey routing.State
}

// ID returns the ID of the first cart of r.
func (r *Record) ID() int64 { return r.Carts[0].ID }
