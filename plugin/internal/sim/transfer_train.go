package sim

import (
	"errors"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/portal"
	"github.com/dragonfly-trains/trains/plugin/internal/station"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
	"github.com/go-gl/mathgl/mgl64"
)

// goesWhole reports whether t is to go whole through a portal that it has ahead.
func (t *train) goesWhole(tx *vehicle.Tx) bool {
	if t.journey.Leaving() {
		return false
	}
	if t.journey.Routed() {
		return t.journey.AtPortal()
	}
	return tx.Rules.Railway.WholeThroughPortals && !t.call.Standing && !t.journey.Driven()
}

// servePortal has t go through the portal that it stands at, or say why it cannot.
func (t *train) servePortal(tx *vehicle.Tx) {
	if t.passage.Idle() || t.Locomotive().Dead() {
		return
	}
	known := t.passage.Problem()
	t.passage.Serve(tx, &t.world.portals, &t.Engine, t)
	if p := t.passage.Problem(); p != known && p.Kind != locomotive.NoProblem {
		t.journey.TellStuck(tx, p)
	}
}

// describePortal adds to s why t is stuck at a portal, if it is.
func (t *train) describePortal(s *locomotive.Summary) {
	if p := t.passage.Problem(); p.Kind != locomotive.NoProblem {
		s.Problem = p
	}
}

// Aim implements portal.Traveller.
func (t *train) Aim(last railphysics.Piece) portal.Aim { return t.journey.Aim(last) }

// Cross implements portal.Traveller. The train changes worlds as one record, so no save can
// have it in both, in neither or in part.
func (t *train) Cross(tx *vehicle.Tx, to *portal.Gateway, trail railphysics.Trail) {
	w, dest := t.world, t.world.server.behind(to)
	if dest == nil {
		return
	}
	var riders []passenger
	for i, c := range t.Carts() {
		if p, ok := c.TakeRider(tx); ok {
			riders = append(riders, passenger{p.H(), i, c.Exit(tx)})
		}
	}
	rec := record(t.Locomotive())
	lineUp(&rec, trail)
	permit := t.journey.HandOver(dest.routing)
	w.takeSmelteries(t)
	t.Discard(tx)
	w.ledger.Transfer(&rec, dest.ledger)
	dest.carts.World().Do(func(tx *world.Tx) {
		dest.catchUp(tx)
		dest.routing.TakeOver(permit, rec.ID())
	})
	for _, r := range riders {
		// Until the tick is over, its lists may hold the player.
		tx.Defer(func(tx *world.Tx) { r.follow(tx, &rec, dest) })
	}
}

// lineUp stands the train of rec at the head of trail, with nothing that ties it to its old place.
func lineUp(rec *store.Record, trail railphysics.Trail) {
	rec.Train.Call, rec.Train.Journey.Points = station.State{}, nil
	rec.Train.Rake = trailer.State{Trail: trail}
	for i := range rec.Carts {
		rec.Carts[i].Body, rec.Carts[i].Unplaced = portal.BodyOn(&trail, i), 0
		if i > 0 {
			rec.Train.Rake.Links = append(rec.Train.Rake.Links, trailer.Link{At: trail.Head - railphysics.Spacing*float64(i), OnTrail: true})
		}
	}
}

// passenger is the rider of a train that has just crossed.
type passenger struct {
	player *world.EntityHandle
	// cart is the index of theirs, and exit where they could have got off it.
	cart int
	exit mgl64.Vec3
}

// follow takes r from the world of tx to the train of rec in dest, or leaves them by the
// track if that has closed.
func (r passenger) follow(tx *world.Tx, rec *store.Record, dest *World) {
	e, ok := r.player.Entity(tx)
	if !ok {
		return
	}
	from := tx.World()
	tx.RemoveEntity(e)
	dest.carts.World().Do(func(tx *world.Tx) { r.arrive(dest.enter(tx), rec, dest) }).OnDone(func(err error) {
		if errors.Is(err, world.ErrWorldClosed) {
			from.Do(func(tx *world.Tx) { portal.Stand(tx, r.player, r.exit) })
		}
	})
}

func (r passenger) arrive(tx *vehicle.Tx, rec *store.Record, dest *World) {
	t := dest.byID[rec.ID()]
	if t == nil || r.cart >= len(t.Carts()) {
		portal.Stand(tx.Tx, r.player, rec.Carts[r.cart].Body.Pos)
		return
	}
	c := t.Carts()[r.cart]
	tx.LoadLand(t.Carts())
	portal.Stand(tx.Tx, r.player, c.Exit(tx))
	t.passage.Await(tx, r.player, c)
	t.Wake(tx)
}
