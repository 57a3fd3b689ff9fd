package plugin

import (
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/headway"
	"github.com/dragonfly-trains/trains/plugin/keeper"
	"github.com/dragonfly-trains/trains/plugin/leash"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/route"
	"github.com/dragonfly-trains/trains/plugin/station"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

// service is a train with what the railway keeps for it.
type service struct {
	train  *locomotive.Train
	route  route.Route
	call   station.Call
	claims headway.Claims
	// ticket is nil unless the train keeps its land loaded.
	ticket *keeper.Ticket
}

// Tick is the world tick handler. Trains and carts go in the order that they came,
// so the same world gives the same result every time.
func (r *realm) Tick(tx *world.Tx) {
	start := time.Now()
	r.yard.Enter(tx)
	r.wake(tx)
	r.yard.Survey(tx)

	for _, s := range r.services() {
		r.run(s)
		r.keep(tx, s)
	}
	loose := r.yard.Loose()
	for i, c := range loose {
		roll(c)
		r.yard.Show(loose[i : i+1])
	}
	r.yard.Contact()
	r.yard.Upkeep()
	r.yard.Send()

	r.cost += (time.Since(start) - r.cost) / cart.TicksPerSecond
}

// run takes one train through the tick. Each is finished before the next begins,
// while its carts are still in the processor's cache.
func (r *realm) run(s *service) {
	t := s.train
	if t.Ready() {
		t.Stoke()
		t.Move(r.plan(s))
		s.call.Serve(t)
		t.Shed()
		t.Couple()
	}
	t.Rope()
	r.yard.Show(t.Carts())
}

// plan looks ahead of a train for stations and for other trains.
func (r *realm) plan(s *service) (o locomotive.Orders) {
	if s.train.Locomotive().Dead() {
		return o
	}
	if r.railway.Stations || r.railway.KeepDistance {
		s.route.Update(s.train)
	}
	if r.railway.Stations {
		s.call.Plan(s.train, &s.route, &o)
	} else {
		s.call = station.Call{}
	}
	if r.railway.KeepDistance {
		r.line.Keep(&s.claims, s.train, &s.route, &o)
	} else {
		r.line.Release(&s.claims)
	}
	return o
}

// roll takes a cart that is in no train through the tick.
func roll(c *cart.Cart) {
	if !c.Ready() || c.Locomotive() != nil {
		return
	}
	trailer.Expire(c)
	leash.Expire(c)
	if !c.HasTag(cart.TagTrainMove) {
		c.Step(c.Drive())
	}
}
