package plugin

import (
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dragonfly-trains/trains/plugin/internal/terrain"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/keeper"
	"github.com/dragonfly-trains/trains/plugin/station"
)

// Trains is the plugin as installed on one server. Its methods that take a
// transaction act on the world of that transaction; the others may be called from
// any goroutine.
type Trains struct {
	conf   Config
	log    *slog.Logger
	signIn bool
	hub    *wire.Hub
	saver  *store.Saver
	pool   keeper.Pool

	// mu is held to replace what the two pointers hold, which worlds read freely.
	mu     sync.Mutex
	policy atomic.Pointer[policy]
	realms atomic.Pointer[[]*realm]
}

// policy is what a host can change while the server runs.
type policy struct {
	settings config.Settings
	handler  Handler
}

// New returns a Trains with no server, whose worlds all come from NewWorld: for
// tests and tools. log may be nil.
func (c Config) New(log *slog.Logger) (*Trains, error) {
	if err := c.Settings.Validate(); err != nil {
		return nil, err
	}
	if log == nil {
		log = slog.Default()
	}
	c.Settings.Trains.Operators = slices.Clone(c.Settings.Trains.Operators)
	t := &Trains{conf: c, log: log, hub: wire.NewHub()}
	t.policy.Store(&policy{c.Settings, NopHandler{}})
	t.realms.Store(new([]*realm))
	t.saver = store.NewSaver(log, t.hub)
	t.pool.Freed = t.poke
	t.hub.BlockOpened = terrain.MarkAround
	t.hub.SignWritten = func(tx *world.Tx, p *player.Player, pos cube.Pos) {
		if r := t.enter(tx); r != nil && r.railway.Stations {
			station.Review(tx, p, pos)
		}
	}
	return t, nil
}

// Handle makes h the handler of t, from each world's next transaction on. A nil h
// removes the handler.
func (t *Trains) Handle(h Handler) {
	if h == nil {
		h = NopHandler{}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.policy.Store(&policy{t.Settings(), h})
}

// Settings returns the settings in force.
func (t *Trains) Settings() config.Settings {
	s := t.policy.Load().settings
	s.Trains.Operators = slices.Clone(s.Trains.Operators)
	return s
}

// Apply puts s in force from each world's next transaction on, apart from how often
// worlds are saved. If s is not valid, the old settings stay.
func (t *Trains) Apply(s config.Settings) error {
	if err := s.Validate(); err != nil {
		return err
	}
	s.Trains.Operators = slices.Clone(s.Trains.Operators)
	t.mu.Lock()
	t.policy.Store(&policy{s, t.policy.Load().handler})
	t.mu.Unlock()
	t.poke()
	return nil
}

// Reload reads the file that the settings came from again, and applies it.
func (t *Trains) Reload() error {
	if t.conf.Path == "" {
		return errors.New("the settings did not come from a file")
	}
	f, err := config.Read(t.conf.Path)
	if err != nil {
		return err
	}
	return t.Apply(f.Settings)
}

// Operator reports whether p may use the operators' commands.
func (t *Trains) Operator(p *player.Player) bool {
	if t.conf.Operator != nil {
		return t.conf.Operator(p)
	}
	return t.signIn && p.XUID() != "" && t.policy.Load().settings.Trains.IsOperator(p.Name())
}

// Worlds returns the worlds that trains run in, the server's own first.
func (t *Trains) Worlds() []*world.World {
	var worlds []*world.World
	for _, r := range t.realmList() {
		if !r.ledger.Closing() {
			worlds = append(worlds, r.world())
		}
	}
	return worlds
}

// Flush waits until every save so far is on the disk. A world's Save only starts that;
// its Close waits by itself. Like those, Flush must not be called in a transaction.
func (t *Trains) Flush() error { return t.saver.Flush() }

func (t *Trains) realmList() []*realm { return *t.realms.Load() }

func (t *Trains) realmOf(w *world.World) *realm {
	for _, r := range t.realmList() {
		if r.world() == w {
			return r
		}
	}
	return nil
}

func (t *Trains) yardOf(w *world.World) *cart.Yard {
	if r := t.realmOf(w); r != nil {
		return r.yard
	}
	return nil
}

// enter returns the realm of tx, ready to act in it, or nil if its world has none.
func (t *Trains) enter(tx *world.Tx) *realm {
	r := t.realmOf(tx.World())
	if r != nil {
		r.yard.Enter(tx)
		r.wake(tx)
	}
	return r
}

// census is enter for a caller who lists carts. The tick notices one that the host has
// taken away or that nobody views, but no tick comes once that is true of the last.
func (t *Trains) census(tx *world.Tx) *realm {
	r := t.enter(tx)
	if r != nil {
		for _, c := range r.yard.Carts() {
			c.Verify()
		}
		r.yard.Refresh()
	}
	return r
}

// poke has every world look again for trains that could now run unattended.
func (t *Trains) poke() {
	for _, r := range t.realmList() {
		r.poke()
	}
}

func (t *Trains) add(r *realm) {
	t.mu.Lock()
	defer t.mu.Unlock()
	// It may take the place of a world that has closed.
	realms := append(slices.DeleteFunc(slices.Clone(t.realmList()), func(old *realm) bool {
		return old.store == r.store && old.world().Dimension() == r.world().Dimension()
	}), r)
	t.realms.Store(&realms)
}

// forget lets go of the worlds of a store that has closed.
func (t *Trains) forget(s *store.Store) {
	t.mu.Lock()
	defer t.mu.Unlock()
	open := slices.DeleteFunc(slices.Clone(t.realmList()), func(r *realm) bool { return r.store == s })
	t.realms.Store(&open)
}
