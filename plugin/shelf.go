package plugin

import (
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/go-gl/mathgl/mgl64"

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
func (r *realm) Stored()                        { r.yard.ChunkStored() }

func (r *realm) Saving(tx *world.Tx) {
	r.yard.Enter(tx)
	for _, c := range r.yard.Carts() {
		c.Verify()
	}
}

func (r *realm) Standing(data player.Config) player.Config {
	if exit, riding := r.yard.Exit(data.UUID, data.Position); riding {
		data.Position, data.Velocity, data.FallDistance = exit, mgl64.Vec3{}, 0
	}
	return data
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
	for _, s := range r.services() {
		records = appendOpen(records, r.record(s.train.Locomotive()), s.train.Carts())
	}
	for i, c := range loose {
		records = appendOpen(records, r.record(c), loose[i:i+1])
	}
	return records
}

// appendOpen appends rec, the record of carts, without those whose handles the host has
// closed since the last tick. Any behind such a cart are saved loose.
func appendOpen(records []store.Record, rec store.Record, carts []*cart.Cart) []store.Record {
	gap := slices.IndexFunc(carts, func(c *cart.Cart) bool { return c.H().Closed() })
	if gap < 0 {
		return append(records, rec)
	}
	for i := gap + 1; i < len(carts); i++ {
		if s := rec.Carts[i]; !carts[i].H().Closed() {
			s.Tags = withoutTrainTags(s.Tags)
			records = append(records, store.Record{Carts: []cart.State{s}})
		}
	}
	if gap == 0 {
		return records
	}
	rec.Carts, rec.Train.Links = rec.Carts[:gap], rec.Train.Links[:gap-1]
	return append(records, rec)
}

func withoutTrainTags(tags []cart.Tag) []cart.Tag {
	return slices.DeleteFunc(tags, func(t cart.Tag) bool { return t == cart.TagTrain || t == cart.TagTrainMove })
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
	if s := r.serviceOf(c); s != nil {
		for _, member := range s.train.Carts() {
			member.Verify()
		}
	}
	if c.Dead() {
		return
	}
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
	var rec *store.Record
	if c.Dead() {
		// The host took it out of the world, and a tick has found it gone.
		rec = r.revive(c)
	} else {
		r.Detach(c)
		c.Eject(r.yard.Tx())
		if c.Dead() {
			return
		}
		rec = r.shelve(c)
	}
	rec.Carts[0].Body = body
	if rec.Train != nil {
		rec.Train = &store.Train{State: locomotive.State{Fire: rec.Train.Fire}}
	}
	r.ledger.Send(rec, dest.ledger)
	to.Do(dest.settle)
}

// revive returns the record of a new cart with all that c held when it left the yard.
func (r *realm) revive(c *cart.Cart) *store.Record {
	s := c.State()
	s.ID, s.Tags = r.NextID(), withoutTrainTags(s.Tags)
	rec := &store.Record{Carts: []cart.State{s}}
	if fuel := c.FuelLeft(); c.Kind() == cart.Furnace {
		rec.Train = &store.Train{State: locomotive.State{Fire: locomotive.Fire{Fuel: fuel, Lit: fuel > 0}}}
	}
	return rec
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
