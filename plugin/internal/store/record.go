package store

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/station"
)

// Record is what loads and unloads as one: a loose cart, or a train.
type Record struct {
	// Carts holds one loose cart, or a locomotive and then its trailers.
	Carts []cart.State
	// Train is set if the first cart is a furnace cart.
	Train *Train
}

// Train is the state of a train besides its carts.
type Train struct {
	locomotive.State
	Call station.State
}

// ID returns the ID of the first cart of r.
func (r *Record) ID() int64 { return r.Carts[0].ID }

// Chunks returns the chunks that the carts of r are in.
func (r *Record) Chunks() []world.ChunkPos {
	var chunks []world.ChunkPos
	for i := range r.Carts {
		if pos := terrain.ChunkOf(cube.PosFromVec3(r.Carts[i].Body.Pos)); !slices.Contains(chunks, pos) {
			chunks = append(chunks, pos)
		}
	}
	return chunks
}
