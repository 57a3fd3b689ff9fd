package sim

import (
	"sync/atomic"
	"time"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/portal"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/google/uuid"
)

// World is the carts and trains of one world, and belongs to its goroutine.
type World struct {
	server      *Server
	synchronous bool
	store       *store.Store
	ledger      *store.Ledger
	carts       *vehicle.Registry
	portals     portal.Gateway
	line        headway.Line

	// trains is in order of arrival. It keeps any that have ended until the next load phase.
	trains []*train
	byID   map[int64]*train
	// running holds the trains that move in this tick, until it ends.
	running []*train

	arriving      arrivingChunks
	started       atomic.Bool
	syncScheduled atomic.Bool
	timekeeper    timekeeper
	// cost is the time that a tick takes, averaged over about a second.
	cost time.Duration
}

// NewWorld returns the World for a world that is about to be made with the store st, or
// false if that has an open one of the dimension.
func (s *Server) NewWorld(st *store.Store, dim world.Dimension, synchronous bool) (w *World, ok bool) {
	w = &World{server: s, store: st, synchronous: synchronous, byID: map[int64]*train{}}
	w.carts = vehicle.Config{
		Hub: s.Hub, Synchronous: synchronous, Rules: s.rules, NextID: st.NextID, NewTrain: w.newTrain, Tick: w.tick,
		Entity: func(c *vehicle.Cart) world.Entity { return (*cart.Cart)(c) },
	}.New()
	w.portals = portal.Gateway{Enter: w.enter, Destination: w.destination, Transfer: w.transferThrough}
	w.ledger, ok = st.Ledger(dim, storeWorld{w}, synchronous)
	return w, ok
}

// Provider returns the provider that the world of w must be made with.
func (w *World) Provider() world.Provider { return w.ledger.Provider() }

// Start starts w in the world dw. first, if not nil, is the world that advances the
// tick count of dw.
func (w *World) Start(dw, first *world.World, saveInterval time.Duration) {
	w.carts.Bind(dw)
	w.portals.World = dw
	if first != dw {
		w.timekeeper.world = first
	}
	w.ledger.Start(dw, saveInterval)
	w.ledger.OnClose(w.close)
	w.server.replaceWorlds(func(old *World) bool {
		return old.store == w.store && old.carts.World().Dimension() == dw.Dimension()
	}, w)
	w.started.Store(true)
	dw.Do(w.sync)
}

// close gives up what a world that has closed still holds.
func (w *World) close() {
	for _, t := range w.trains {
		t.releaseLand(nil)
	}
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
