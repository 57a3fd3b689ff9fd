package plugin

import (
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/keeper"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// underWay reports whether a locomotive has any use for loaded land.
func underWay(lit bool, b *railphysics.Body) bool {
	return lit && (b.OnRails || !b.Grounded || b.HorizontalSpeed() > 0)
}

// keep holds the land around a train if it is under way, and lets go if not.
func (r *realm) keep(tx *world.Tx, s *service) {
	loco := s.train.Locomotive()
	if r.railway.Unattended && !loco.Dead() && underWay(s.train.Fire().Lit, loco.Body()) {
		s.ticket = r.hold(tx, loco.ID(), s.ticket, loco.Position(), len(s.train.Carts())-1)
	} else if s.ticket != nil {
		r.release(tx, loco.ID())
		s.ticket = nil
	}
}

// keepAll does what keep does for every train, those that are not loaded included.
func (r *realm) keepAll(tx *world.Tx) {
	for _, s := range r.services() {
		r.keep(tx, s)
	}
	for _, rec := range r.ledger.Shelved(func(rec *store.Record) bool {
		return rec.Train != nil && underWay(rec.Train.Lit, &rec.Carts[0].Body)
	}) {
		if id := rec.ID(); r.railway.Unattended {
			r.hold(tx, id, r.tickets[id], rec.Carts[0].Body.Pos, len(rec.Carts)-1)
		} else {
			r.release(tx, id)
		}
	}
}

// hold renews the ticket of a train, or gets it one. It returns nil if none is free.
func (r *realm) hold(tx *world.Tx, id int64, ticket *keeper.Ticket, pos mgl64.Vec3, trailers int) *keeper.Ticket {
	renewed := r.trains.pool.Keep(tx, ticket, r.railway.MaxUnattended, pos, trailers)
	switch renewed {
	case ticket:
	case nil:
		delete(r.tickets, id)
	default:
		r.tickets[id] = renewed
	}
	return renewed
}

func (r *realm) release(tx *world.Tx, id int64) {
	if ticket := r.tickets[id]; ticket != nil {
		delete(r.tickets, id)
		r.trains.pool.Release(tx, ticket)
	}
}

// releaseAll gives up what a world that has closed still holds.
func (r *realm) releaseAll() {
	for id := range r.tickets {
		r.release(nil, id)
	}
	r.clock.stop()
}

// clock keeps time going for a world with carts. Worlds that share a provider share
// the tick count of the first, which stands still while nobody views that one, and
// detector rails would then never turn off.
type clock struct {
	// world is nil if the realm's own world keeps its time.
	world  *world.World
	loader *world.Loader
}

// clockLinger lets the detector under the last cart turn off.
const clockLinger = 2 * time.Second

func (c *clock) start() {
	if c.world != nil && c.loader == nil {
		c.loader = world.NewLoader(0, c.world, world.NopViewer{})
	}
}

func (c *clock) stop() {
	if l := c.loader; l != nil {
		c.loader = nil
		// It has loaded no chunk, so closing it needs no transaction.
		time.AfterFunc(clockLinger, func() { l.Close(nil) })
	}
}
