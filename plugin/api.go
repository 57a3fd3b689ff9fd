package plugin

import (
	"cmp"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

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
