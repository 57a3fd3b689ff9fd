// Package sim runs the carts and trains of a server's worlds. tick.go is its table of contents.
package sim

import (
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/chunkloader"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// Handler is the host's plugin.Handler.
type Handler interface {
	cart.Handler
	locomotive.Handler
}

// Server is what the worlds of one server share. Any goroutine may call its methods that
// take no transaction.
type Server struct {
	// Hub joins the server's connections to its carts.
	Hub     *wire.Hub
	Saver   *store.Saver
	Owners  *owner.Registry
	places  chunkloader.Pool
	permits routing.Permits
	log     *slog.Logger

	// mu is held to replace what the two pointers hold, which worlds read freely.
	mu     sync.Mutex
	policy atomic.Pointer[policy]
	worlds atomic.Pointer[[]*World]
}

// policy is what a host can change while the server runs.
type policy struct {
	settings config.Settings
	handler  Handler
	// railway is handler, if that handles calls at stations.
	railway locomotive.RailwayHandler
	rules   *vehicle.Rules
}

// NewServer returns a Server with no worlds.
func NewServer(settings config.Settings, h Handler, log *slog.Logger) *Server {
	s := &Server{Hub: wire.NewHub(), log: log}
	s.Saver = store.NewSaver(log, s.Hub)
	s.Owners = s.Saver.Owners
	s.Hub.Joined = s.joined
	s.worlds.Store(new([]*World))
	s.setPolicy(settings, h)
	s.Hub.BlockOpened = func(tx *world.Tx, pos cube.Pos) { terrain.MarkAround(tx, pos) }
	s.Hub.BlockClicked = s.blockClicked
	s.Hub.Editing = s.editing
	return s
}

// Settings returns the settings in force.
func (s *Server) Settings() config.Settings {
	settings := s.policy.Load().settings
	settings.Trains.Operators = slices.Clone(settings.Trains.Operators)
	return settings
}

// Apply puts settings in force from each world's next transaction on.
func (s *Server) Apply(settings config.Settings) {
	s.mu.Lock()
	s.setPolicy(settings, s.handler())
	s.mu.Unlock()
	for _, w := range *s.worlds.Load() {
		w.wake()
	}
}

// Handle makes h the handler from each world's next transaction on.
func (s *Server) Handle(h Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.setPolicy(s.Settings(), h)
}

func (s *Server) setPolicy(settings config.Settings, h Handler) {
	settings.Trains.Operators = slices.Clone(settings.Trains.Operators)
	rules := vehicle.NewRules(settings, cartHandler{h})
	railway, _ := h.(locomotive.RailwayHandler)
	s.policy.Store(&policy{settings, h, railway, rules})
	s.Owners.Enforce(rules.Railway.Locks)
	s.places.SetLimit(rules.Railway.MaxUnattended)
}

func (s *Server) rules() *vehicle.Rules { return s.policy.Load().rules }
func (s *Server) handler() Handler      { return s.policy.Load().handler }

// Worlds returns the open worlds that trains run in, in the order that they were made.
func (s *Server) Worlds() (open []*world.World) {
	for _, w := range *s.worlds.Load() {
		if !w.ledger.Closing() {
			open = append(open, w.carts.World())
		}
	}
	return open
}

// StoreIn returns the store that is open in dir, if any, and the first world that was made with it.
func (s *Server) StoreIn(dir string) (*store.Store, *world.World) {
	for _, w := range *s.worlds.Load() {
		if dir != "" && w.store.Dir() == dir {
			return w.store, w.carts.World()
		}
	}
	return nil, nil
}

// Forget lets go of the worlds of a store that has closed.
func (s *Server) Forget(closed *store.Store) {
	s.replaceWorlds(func(w *World) bool { return w.store == closed })
}

// replaceWorlds puts the worlds given in the place of those that gone is true for.
func (s *Server) replaceWorlds(gone func(*World) bool, added ...*World) {
	s.mu.Lock()
	defer s.mu.Unlock()
	worlds := append(slices.DeleteFunc(slices.Clone(*s.worlds.Load()), gone), added...)
	s.worlds.Store(&worlds)
}

func (s *Server) worldOf(of *world.World) *World {
	for _, w := range *s.worlds.Load() {
		if w.carts.World() == of {
			return w
		}
	}
	return nil
}

// cartHandler passes the engine's events on to a host.
type cartHandler struct{ h cart.Handler }

func (h cartHandler) HandleBoard(ctx *world.Context, c *vehicle.Cart, p *player.Player) {
	h.h.HandleBoard(ctx, (*cart.Cart)(c), p)
}

func (h cartHandler) HandleLeave(ctx *world.Context, c *vehicle.Cart, p *player.Player) {
	h.h.HandleLeave(ctx, (*cart.Cart)(c), p)
}

func (h cartHandler) HandleHurt(ctx *world.Context, c *vehicle.Cart, src world.DamageSource) {
	h.h.HandleHurt(ctx, (*cart.Cart)(c), src)
}
