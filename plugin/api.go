package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

// ErrShortTrack is returned for a train that does not fit on the track given.
var ErrShortTrack = errors.New("there is not enough track behind the locomotive")

// Carts returns the loaded carts of the world of tx, oldest first.
func (t *Trains) Carts(tx *world.Tx) []*cart.Cart {
	if r := t.census(tx); r != nil {
		return slices.Clone(r.yard.Carts())
	}
	return nil
}

// Loaded returns the loaded trains of the world of tx. A furnace cart with no
// trailers counts as one.
func (t *Trains) Loaded(tx *world.Tx) []*locomotive.Train {
	var trains []*locomotive.Train
	if r := t.census(tx); r != nil {
		for _, s := range r.services() {
			trains = append(trains, s.train)
		}
	}
	return trains
}

// List describes every train of the world of tx, loaded or not, in order of ID.
func (t *Trains) List(tx *world.Tx) []locomotive.Summary {
	r := t.census(tx)
	if r == nil {
		return nil
	}
	shelved := r.ledger.Shelved(func(rec *store.Record) bool { return rec.Train != nil })
	list := make([]locomotive.Summary, 0, len(r.services())+len(shelved))
	for _, s := range r.services() {
		list = append(list, s.train.Summary())
	}
	for _, rec := range shelved {
		list = append(list, rec.Train.Summary(rec.Carts[0]))
	}
	slices.SortFunc(list, func(a, b locomotive.Summary) int { return cmp.Compare(a.ID, b.ID) })
	return list
}

// Train returns the train with the ID given, if it is in the world of tx. One that
// is not loaded is loaded first, which waits for its chunks.
func (t *Trains) Train(tx *world.Tx, id int64) (*locomotive.Train, bool) {
	r := t.enter(tx)
	if r == nil {
		return nil, false
	}
	if r.byID[id] == nil {
		r.load(tx, r.ledger.Shelved(func(rec *store.Record) bool { return rec.Train != nil && rec.ID() == id }))
	}
	if s := r.byID[id]; s != nil {
		return s.train, true
	}
	return nil, false
}

// TrainOf returns the train that c is part of, if any.
func (t *Trains) TrainOf(tx *world.Tx, c *cart.Cart) (*locomotive.Train, bool) {
	if r := t.enter(tx); r != nil && c.Yard() == r.yard {
		if s := r.serviceOf(c); s != nil {
			return s.train, true
		}
	}
	return nil, false
}

// Riding returns the cart that p is in, if any.
func (t *Trains) Riding(p *player.Player) (*cart.Cart, bool) {
	r := t.enter(p.Tx())
	if r == nil {
		return nil, false
	}
	c := r.yard.Ridden(p.UUID())
	return c, c != nil
}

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
	trail.Reach(r.yard.Loading(), -trailer.Spacing*float64(len(trailers)))
	probe := trail.Probe()
	for i, kind := range trailers {
		at := -trailer.Spacing * float64(i+1)
		s := probe.Seek(at)
		if s == nil {
			return nil, nil, ErrShortTrack
		}
		sites = append(sites, cart.Site{Kind: kind, Piece: s.Piece, Along: at - s.Start})
	}
	// Loading that track may have brought back carts that are in the way.
	r.wake(tx)
	carts, err := r.yard.Spawn(tx, sites...)
	return r, carts, err
}

// Stats are the counts and the cost of the trains in one world.
type Stats struct {
	// Carts and Trains are those loaded. Unloaded counts the other carts.
	Carts, Trains, Unloaded int
	// Unattended is the trains that keep their land loaded.
	Unattended int
	// Tick is the time that the plugin takes in a tick, averaged over about a second.
	Tick time.Duration
}

// Stats returns the Stats of the world of tx.
func (t *Trains) Stats(tx *world.Tx) Stats {
	r := t.census(tx)
	if r == nil {
		return Stats{}
	}
	s := Stats{Carts: r.yard.Len(), Trains: len(r.services()), Unloaded: r.ledger.Len(), Unattended: len(r.tickets)}
	if s.Carts > 0 {
		s.Tick = r.cost
	}
	return s
}

// load brings records back at once, waiting for their chunks.
func (r *realm) load(tx *world.Tx, records []*store.Record) {
	for _, rec := range records {
		for _, pos := range rec.Chunks() {
			tx.Block(terrain.Corner(tx, pos))
		}
	}
	r.wake(tx)
}
