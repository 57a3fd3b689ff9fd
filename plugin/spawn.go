package plugin

import (
	"errors"
	"fmt"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// ErrShortTrack is returned for a train that does not fit on the track given.
var ErrShortTrack = errors.New("there is not enough track behind the locomotive")

// SpawnCart places a cart on the rail at pos, facing along it the way nearer to
// facing. The errors of package cart say why it may fail.
func (t *Trains) SpawnCart(tx *world.Tx, kind cart.Kind, pos cube.Pos, facing cube.Direction) (*cart.Cart, error) {
	_, carts, err := t.spawn(tx, kind, pos, facing, nil)
	if err != nil {
		return nil, err
	}
	return carts[0], nil
}

// SpawnTrain places a furnace cart as SpawnCart does, with a trailer of each kind
// given coupled behind it. It places all of them or none, though the Handler may
// keep them from coupling. The train has no fuel.
func (t *Trains) SpawnTrain(tx *world.Tx, pos cube.Pos, facing cube.Direction, trailers ...cart.Kind) (*locomotive.Train, error) {
	r, carts, err := t.spawn(tx, cart.Furnace, pos, facing, trailers)
	if err != nil {
		return nil, err
	}
	s := r.serviceOf(carts[0])
	if s == nil {
		return nil, errors.New("the locomotive was removed as it spawned")
	}
	s.train.Assemble(len(trailers))
	return s.train, nil
}

func (t *Trains) spawn(tx *world.Tx, first cart.Kind, pos cube.Pos, facing cube.Direction, trailers []cart.Kind) (*realm, []*cart.Cart, error) {
	r := t.enter(tx)
	switch kinds := cart.Kinds(); {
	case r == nil:
		return nil, nil, cart.ErrNoYard
	case !slices.Contains(cube.Directions(), facing):
		return nil, nil, fmt.Errorf("%d is not a direction", facing)
	case !slices.Contains(kinds, first) || slices.ContainsFunc(trailers, func(k cart.Kind) bool { return !slices.Contains(kinds, k) }):
		return nil, nil, errors.New("there is no such kind of cart")
	case len(trailers) > r.trainRules.MaxTrailers:
		return nil, nil, fmt.Errorf("a train can have %d trailers at most", r.trainRules.MaxTrailers)
	case slices.Contains(trailers, cart.Furnace):
		return nil, nil, errors.New("a furnace cart cannot be a trailer")
	}
	site, err := r.yard.SiteAt(first, pos, cube.Pos{}.Side(facing.Face()).Vec3())
	if err != nil {
		return nil, nil, err
	}
	sites := []cart.Site{site}
	trail := railphysics.Trail{Spans: []railphysics.Span{{Piece: site.Piece, Start: -site.Along}}}
	tail := -railphysics.Spacing * float64(len(trailers))
	trail.Reach(r.yard.Loading(), tail)
	probe := trail.Probe()
	for i, kind := range trailers {
		at := -railphysics.Spacing * float64(i+1)
		s := probe.Seek(at)
		if s == nil {
			return nil, nil, ErrShortTrack
		}
		sites = append(sites, cart.Site{Kind: kind, Piece: s.Piece, Along: at - s.Start})
	}
	// Loading that track may have brought back carts that are in the way.
	if r.wake(tx); r.fouled(&trail, tail) {
		return nil, nil, cart.ErrOccupied
	}
	carts, err := r.yard.Spawn(tx, sites...)
	return r, carts, err
}

// fouled reports whether a cart stands on trail between the reading tail and its head.
// At a junction, one can fit between two carts of a train without touching either.
func (r *realm) fouled(trail *railphysics.Trail, tail float64) bool {
	for _, s := range trail.Spans {
		for _, c := range r.yard.On(s.Pos()) {
			if at := s.Start + s.Project(c.Position()); at > tail && at <= trail.Head {
				return true
			}
		}
	}
	return false
}
