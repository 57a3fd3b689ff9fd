package plugin

import (
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// This file moves carts between a world and its store.

// pokeDelay is about the time that a chunk takes to load.
const pokeDelay = time.Second / cart.TicksPerSecond

func (r *realm) Unloaded() int                  { return r.ledger.Len() }
func (r *realm) Closed(pos world.ChunkPos) bool { return r.ledger.Has(pos) }
func (r *realm) Entangle(pos world.ChunkPos)    { r.ledger.Entangle(pos) }
func (r *realm) Stored() bool                   { return r.yard.ChunkStored() }

func (r *realm) SaveSoon() {
	// Save waits for the world, and never returns if that has closed.
	if w := r.world(); w != nil && !r.synchronous {
		w.Do(func(*world.Tx) { go w.Save() })
	}
}

func (r *realm) Loading(pos world.ChunkPos, carts bool) {
	r.yard.Land().Reloaded(pos)
	if carts {
		r.poke()
	}
}

func (r *realm) Records() []store.Record {
	loose := r.yard.Loose()
	records := make([]store.Record, 0, len(r.services())+len(loose))
	// A host may have closed the handle of a cart since the last tick.
	add := func(c *cart.Cart) {
		if !c.H().Closed() {
			records = append(records, r.record(c))
		}
	}
	for _, s := range r.services() {
		add(s.train.Locomotive())
	}
	for _, c := range loose {
		add(c)
	}
	return records
}

// record returns the record of c, or of its train if it is in one.
func (r *realm) record(c *cart.Cart) store.Record {
	s := r.serviceOf(c)
	if s == nil {
		return store.Record{Carts: []cart.State{c.State()}}
	}
	carts := s.train.Carts()
	rec := store.Record{Carts: make([]cart.State, len(carts)), Train: &store.Train{State: s.train.State(), Call: s.call.State}}
	for i, c := range carts {
		rec.Carts[i] = c.State()
	}
	return rec
}

func (r *realm) Unload(c *cart.Cart) {
	r.ledger.Put(r.shelve(c))
	// The chunk may turn out to be staying.
	r.poke()
}

// shelve takes c out of the world, with its train, and returns their record.
func (r *realm) shelve(c *cart.Cart) *store.Record {
	rec, carts := r.record(c), []*cart.Cart{c}
	if s := r.serviceOf(c); s != nil {
		carts = s.train.Carts()
		r.withdraw(s)
	}
	r.yard.Shelve(carts...)
	return &rec
}

func (r *realm) Destination(portal world.Dimension) *world.World {
	if dest := r.world().PortalDestination(portal); dest != r.world() && r.trains.realmOf(dest) != nil {
		return dest
	}
	return nil
}

func (r *realm) Send(c *cart.Cart, to *world.World, body railphysics.Body) {
	dest := r.trains.realmOf(to)
	if dest == nil {
		return
	}
	r.Detach(c)
	c.Eject(r.yard.Tx())
	if c.Dead() {
		return
	}
	rec := r.shelve(c)
	if rec.Carts[0].Body = body; rec.Train != nil {
		rec.Train = &store.Train{State: locomotive.State{Fire: rec.Train.Fire}}
	}
	r.ledger.Send(rec, dest.ledger)
	to.Do(dest.settle)
}

// poke has settle called soon. It may be called from any goroutine. A synchronous
// world cannot be reached that way, and settles in its next tick instead.
func (r *realm) poke() {
	if w := r.world(); w != nil && !r.synchronous && !r.poked.Swap(true) {
		w.DoAfter(pokeDelay, func(tx *world.Tx) {
			r.poked.Store(false)
			r.ledger.Lapse()
			r.settle(tx)
		})
	}
}

// settle does what cannot wait for a tick, since none comes until a cart is in view.
func (r *realm) settle(tx *world.Tx) {
	r.yard.Enter(tx)
	r.wake(tx)
	r.keepAll(tx)
	if r.ledger.Expecting() {
		r.poke()
	}
}

// wake brings back the carts whose chunks have loaded.
func (r *realm) wake(tx *world.Tx) {
	// A handler that is told of one of them may well call back into the plugin.
	if r.waking || !r.ledger.Expecting() {
		return
	}
	r.waking = true
	defer func() { r.waking = false }()

	due := r.ledger.Due(func(pos world.ChunkPos) bool {
		_, loaded := tx.BlockLoaded(terrain.Corner(tx, pos))
		return loaded
	})
	restored := make([][]*cart.Cart, len(due))
	for i, rec := range due {
		for _, state := range rec.Carts {
			restored[i] = append(restored[i], r.yard.Restore(tx, state))
		}
	}
	var woken []*service
	for i, carts := range restored {
		// Only now can an arrival tell what is in its way.
		carts[0].Emerge()
		if rec, s := due[i], r.serviceOf(carts[0]); s != nil {
			s.train.Restore(rec.Train.State, carts[1:])
			s.call.State = rec.Train.Call
			r.keep(tx, s)
			woken = append(woken, s)
		}
	}
	r.yard.Land().Recheck()
	// Claims are not saved. Without them, a train would run blind at the next for a tick.
	for _, s := range woken {
		r.plan(s)
	}
}
