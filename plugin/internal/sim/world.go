package sim

import (
	"time"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/portal"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/internal/snapshot"
	"github.com/dragonfly-trains/trains/plugin/internal/station"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/google/uuid"
)

// World is the carts and trains of one world, and belongs to its goroutine.
type World struct {
	server *Server
	// forgetful is set if the world may lose the blocks of a chunk that unloads.
	synchronous, forgetful bool
	store                  *store.Store
	ledger                 *store.Ledger
	carts                  *vehicle.Registry
	track                  *track.Keeper
	routing                *routing.Control
	portals                portal.Gateway
	line                   headway.Line

	// trains is in order of arrival. It keeps any that have ended until the next load phase.
	trains []*train
	byID   map[int64]*train
	// awake holds, during a tick, the trains that take part in it.
	awake      []*train
	smelteries []*leftSmelteries
	// rules are those of the last tick.
	rules *vehicle.Rules

	arriving   arrivingChunks
	clock      clock
	timekeeper timekeeper
	board      snapshot.Board
	// cost is the time that a tick takes, averaged over about a second.
	cost time.Duration
}

// NewWorld returns the World for a world that is about to be made with the store st, or
// false if that has an open one of the dimension.
func (s *Server) NewWorld(st *store.Store, dim world.Dimension, synchronous bool) (w *World, ok bool) {
	w = &World{server: s, store: st, synchronous: synchronous, forgetful: !synchronous && !st.Writes(), byID: map[int64]*train{}}
	w.carts = vehicle.Config{
		Hub: s.Hub, Owners: s.Owners, Synchronous: synchronous, Rules: s.rules, NextID: st.NextID, NewTrain: w.newTrain, Tick: w.tick,
		Reserved: w.portals.Reserved,
		Entity:   func(c *vehicle.Cart) world.Entity { return (*cart.Cart)(c) },
	}.New()
	w.portals = portal.Gateway{Line: &w.line, Enter: w.enter, Destination: w.destination, Transfer: w.transferThrough, Survey: w.survey}
	w.ledger, ok = st.Ledger(dim, storeWorld{w}, synchronous)
	return w, ok
}

// Provider returns the provider that the world of w must be made with.
func (w *World) Provider() world.Provider { return w.ledger.Provider() }

// Start starts w in the world dw. first, if not nil, is the world that advances the
// tick count of dw.
func (w *World) Start(dw, first *world.World, saveInterval time.Duration) {
	w.track = w.ledger.Keep(w.carts.Bind(dw), station.Signal)
	w.routing = routing.NewControl(w.track, w.server.railwayHandler)
	w.ledger.KeepHoppers(&w.carts.Hoppers)
	w.routing.Link(routing.Abroad{Dimension: dw.Dimension(), Far: w.farRouting, Permits: &w.server.permits})
	w.portals.World = dw
	if first != dw {
		w.timekeeper.world = first
	}
	w.ledger.Start(dw, saveInterval)
	w.ledger.OnClose(w.close)
	w.server.replaceWorlds(func(old *World) bool {
		return old.store == w.store && old.carts.World().Dimension() == dw.Dimension()
	}, w)
	dw.Do(w.catchUp)
	if !w.synchronous {
		go w.runClock(w.ledger.Closed())
	}
}

func (w *World) catchUp(tx *world.Tx) {
	w.enter(tx)
	w.wake()
}

// close gives up what a world that has closed still holds.
func (w *World) close() {
	for _, t := range w.trains {
		w.server.places.Release(nil, &t.ticket)
	}
	for _, s := range w.smelteries {
		w.server.places.Release(nil, &s.ticket)
	}
	w.routing.Close()
	w.timekeeper.set(false)
}

// Standing returns a player who is leaving the world dw as they are to be saved, and frees
// any seat of theirs.
func (s *Server) Standing(id uuid.UUID, data player.Config, dw *world.World) player.Config {
	if w := s.worldOf(dw); w != nil {
		data = w.carts.Standing(id, data)
		w.carts.Quit(id)
	}
	return data
}
