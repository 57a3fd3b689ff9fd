package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// ErrShortTrack is returned for a train that does not fit on the track given.
var ErrShortTrack = errors.New("there is not enough track behind the locomotive")

// SpawnCart places a cart on the rail at pos, facing along it the way nearer to facing.
func (s *Server) SpawnCart(tx *world.Tx, kind cart.Kind, pos cube.Pos, facing cube.Direction) (*cart.Cart, error) {
	_, in := s.enter(tx)
	c, err := spawn(in, kind, pos, facing, nil)
	return (*cart.Cart)(c), err
}

// SpawnTrain places a furnace cart as SpawnCart does, with the trailers given behind it.
func (s *Server) SpawnTrain(tx *world.Tx, pos cube.Pos, facing cube.Direction, trailers ...cart.Kind) (*locomotive.Train, error) {
	_, in := s.enter(tx)
	loco, err := spawn(in, cart.Furnace, pos, facing, trailers)
	if err != nil {
		return nil, err
	}
	if loco.Dead() {
		return nil, errors.New("the locomotive was removed as it spawned")
	}
	t := trainOf(loco)
	t.Assemble(in, len(trailers))
	return t.Train(), nil
}

// spawn places a line of carts, and returns the first.
func spawn(tx *vehicle.Tx, first cart.Kind, pos cube.Pos, facing cube.Direction, trailers []cart.Kind) (*vehicle.Cart, error) {
	unknown := func(k cart.Kind) bool { return !slices.Contains(cart.Kinds(), k) }
	switch {
	case tx == nil:
		return nil, vehicle.ErrNoCarts
	case !slices.Contains(cube.Directions(), facing):
		return nil, fmt.Errorf("%d is not a direction", facing)
	case unknown(first) || slices.ContainsFunc(trailers, unknown):
		return nil, errors.New("there is no such kind of cart")
	case len(trailers) > tx.Rules.Trains.MaxTrailers:
		return nil, fmt.Errorf("a train can have %d trailers at most", tx.Rules.Trains.MaxTrailers)
	case slices.Contains(trailers, cart.Furnace):
		return nil, errors.New("a furnace cart cannot be a trailer")
	}
	head, err := tx.NewOnRail(vehicle.Kind(first), pos, cube.Pos{}.Side(facing.Face()).Vec3())
	if err != nil {
		return nil, err
	}
	states := []vehicle.State{head}
	var trail railphysics.Trail
	trail.Sync(&head.Body)
	tail := -railphysics.Spacing * float64(len(trailers))
	trail.Reach(tx.AnyLand(), tail)
	probe := trail.Probe()
	for i, kind := range trailers {
		at := -railphysics.Spacing * float64(i+1)
		span := probe.Seek(at)
		if span == nil {
			return nil, ErrShortTrack
		}
		s := vehicle.State{Kind: vehicle.Kind(kind)}
		s.Body.Place(span.Piece, at-span.Start)
		states = append(states, s)
	}
	if fouled(tx.Carts, &trail, tail) {
		return nil, vehicle.ErrOccupied
	}
	carts, err := tx.Spawn(states...)
	if err != nil {
		return nil, err
	}
	return carts[0], nil
}

// fouled reports whether a cart stands on trail between the reading tail and its head.
// At a junction, one can fit between two carts of a train without touching either.
func fouled(carts *vehicle.Registry, trail *railphysics.Trail, tail float64) bool {
	for _, s := range trail.Spans {
		for _, c := range carts.On(s.Pos()) {
			if at := s.Start + s.Project(c.Position()); at > tail && at <= trail.Head {
				return true
			}
		}
	}
	return false
}
