package plugin

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cab"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/keeper"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// realm is the trains of one world. It is the host of that world's cart.Yard, and
// belongs to its goroutine.
type realm struct {
	trains      *Trains
	w           atomic.Pointer[world.World]
	synchronous bool
	store       *store.Store
	ledger      *store.Ledger
	yard        *cart.Yard

	// policy is what the three sets of rules were made from.
	policy     *policy
	cartRules  cart.Rules
	trainRules locomotive.Rules
	railway    config.Railway

	// roster is the trains in order of arrival, with any that have just been withdrawn.
	roster []*service
	byID   map[int64]*service
	line   headway.Line
	cost   time.Duration

	// tickets holds the trains that keep their land loaded, by ID, loaded yet or not.
	tickets map[int64]*keeper.Ticket
	poked   atomic.Bool
	waking  bool
	clock   clock
}

// newRealm returns the realm for a world that is about to be made with s as its
// provider, or false if s has one of that dimension.
func (t *Trains) newRealm(s *store.Store, dim world.Dimension, synchronous bool) (r *realm, ok bool) {
	r = &realm{trains: t, store: s, synchronous: synchronous, byID: map[int64]*service{}, tickets: map[int64]*keeper.Ticket{}}
	r.yard = cart.NewYard(r, t.hub, synchronous)
	r.ledger, ok = s.Ledger(dim, r, synchronous)
	return r, ok
}

// bind starts r in the world w. timekeeper is the world that advances its clock.
func (r *realm) bind(w, timekeeper *world.World, saveInterval time.Duration) {
	r.yard.Bind(w)
	r.ledger.Start(w, saveInterval)
	if timekeeper != w {
		r.clock.world = timekeeper
	}
	r.w.Store(w)
	r.trains.add(r)
	r.ledger.OnClose(r.releaseAll)
	w.Do(func(tx *world.Tx) {
		if r.synchronous {
			// Such a world ticks every chunk and unloads none.
			r.load(tx, r.ledger.Shelved(func(*store.Record) bool { return true }))
		}
		r.settle(tx)
	})
}

func (r *realm) world() *world.World { return r.w.Load() }

// Rules brings the rules of r up to date, and returns those for carts.
func (r *realm) Rules() *cart.Rules {
	if p := r.trains.policy.Load(); p != r.policy {
		r.policy = p
		r.cartRules, r.trainRules, r.railway = cartRules(&p.settings), trainRules(&p.settings), railwayRules(&p.settings)
		r.cartRules.Handler, r.trainRules.Handler = p.handler, p.handler
		r.trainRules.Lit = r.lit
	}
	return &r.cartRules
}

// lit has land kept for a train that has just been lit, once the transaction is over.
func (r *realm) lit(tx *world.Tx, t *locomotive.Train) {
	tx.Defer(func(tx *world.Tx) {
		if s := r.byID[t.ID()]; s != nil {
			r.keep(tx, s)
		}
	})
}

func (r *realm) NextID() int64 { return r.store.NextID() }

// services returns the trains in service. Withdrawn ones are dropped here, all at
// once, and into a new slice because the tick may be ranging over the old one.
func (r *realm) services() []*service {
	if len(r.roster) != len(r.byID) {
		r.roster = slices.DeleteFunc(slices.Clone(r.roster), func(s *service) bool { return r.byID[s.train.ID()] != s })
	}
	return r.roster
}

func (r *realm) serviceOf(c *cart.Cart) *service {
	if loco := c.Locomotive(); loco != nil {
		if s := r.byID[loco.ID()]; s != nil && s.train.Locomotive() == loco {
			return s
		}
	}
	return nil
}

func (r *realm) Added(c *cart.Cart) {
	r.clock.start()
	if c.Kind() == cart.Furnace {
		s := &service{train: locomotive.New(c, &r.trainRules), ticket: r.tickets[c.ID()]}
		r.roster, r.byID[c.ID()] = append(r.roster, s), s
	}
}

func (r *realm) Removed(c *cart.Cart) (fuel time.Duration) {
	if s := r.serviceOf(c); s != nil {
		if c.Kind() == cart.Furnace {
			fuel = s.train.Fire().Fuel
			r.withdraw(s)
		}
		s.train.Lose(c)
	}
	if r.yard.Len() == 0 {
		r.clock.stop()
	}
	return fuel
}

// Detach parts c from the other carts of its train. A locomotive's are left standing.
func (r *realm) Detach(c *cart.Cart) {
	if s := r.serviceOf(c); s != nil && c.Kind() == cart.Furnace {
		s.train.Abandon()
	} else if s != nil {
		s.train.Uncouple(r.yard.Tx(), c)
	}
}

func (r *realm) Straddles(c *cart.Cart, pos cube.Pos) bool {
	s := r.serviceOf(c)
	return s != nil && slices.ContainsFunc(s.train.Trail().Spans, func(span railphysics.Span) bool {
		return span.Pos() == pos && span.Start > s.train.Tail()
	})
}

// withdraw takes a train out of service, leaving its carts as they are.
func (r *realm) withdraw(s *service) {
	if delete(r.byID, s.train.ID()); len(r.byID) == 0 {
		r.roster = nil
	}
	r.line.Release(&s.claims)
	r.release(r.yard.Tx(), s.train.ID())
	s.ticket = nil
}

func (r *realm) Click(c *cart.Cart, p *player.Player) {
	t := r.serviceOf(c).train
	if p.Sneaking() && r.railway.Cab {
		cab.Open(p, t, func() bool { return r.railway.Cab })
		return
	}
	t.Feed(p)
}
