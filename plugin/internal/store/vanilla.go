package store

import (
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// vanillaRecord returns the cart that the game saved as data in the chunk at pos,
// without an ID, or false if data is some other entity.
func vanillaRecord(data map[string]any, pos world.ChunkPos) (*Record, bool) {
	identifier, _ := data["identifier"].(string)
	kind, ok := vehicle.KindOf(identifier)
	if !ok {
		return nil, false
	}
	s := vehicle.State{Kind: kind}
	s.Name, _ = data["CustomName"].(string)
	for _, tag := range list[string](data["Tags"]) {
		s.Tags = append(s.Tags, vehicle.Tag(tag))
	}
	s.Cargo, s.Sealed = decodeStacks(list[map[string]any](data["Items"]), kind.Slots())

	// It starts off the rails, and settles on the one that it stands on in its first tick.
	var d decoder
	s.Body.Pos = d.vector(floats(data["Pos"]), maxCoordinate)
	if d.err != nil {
		s.Body.Pos = mgl64.Vec3{float64(pos[0])*16 + 8, 256, float64(pos[1])*16 + 8}
	}
	d = decoder{}
	if vel := d.vector(floats(data["Motion"]), 2*railphysics.TopSpeed); d.err == nil {
		s.Body.Vel = vel
	}
	s.Body.Heading = mgl64.Vec3{1, 0, 0}

	r := &Record{Carts: []vehicle.State{s}}
	if kind == vehicle.Furnace {
		r.Train = &Train{}
	}
	return r, true
}

// list returns the elements of an NBT list that are of type T.
func list[T any](tag any) []T {
	if typed, ok := tag.([]T); ok {
		return typed
	}
	var found []T
	elements, _ := tag.([]any)
	for _, e := range elements {
		if v, ok := e.(T); ok {
			found = append(found, v)
		}
	}
	return found
}

func floats(tag any) (v []float64) {
	for _, f := range list[float32](tag) {
		v = append(v, float64(f))
	}
	return v
}
