package plugin

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

// storeName is the folder, inside a world's own, that its carts are saved in.
const storeName = "trains"

// dimensions are those of a server's worlds.
var dimensions = [...]world.Dimension{world.Overworld, world.Nether, world.End}

// NewServer does what conf.New does, with trains added. Unlike it, NewServer fails
// if conf has listeners and none of them comes up. If conf has no SaveInterval, that
// of the settings is used.
func (c Config) NewServer(conf server.Config) (*server.Server, *Trains, error) {
	t, err := c.New(conf.Log)
	if err != nil {
		return nil, nil, err
	}
	t.signIn = !conf.AuthDisabled
	if conf.SaveInterval == 0 {
		conf.SaveInterval = c.Settings.Saving.Interval()
	}
	s, err := t.openStore(conf.WorldProvider, c.Folder, conf.ReadOnlyWorld, nil)
	if err != nil {
		return nil, nil, err
	}
	var realms [3]*realm
	for i, dim := range dimensions {
		realms[i], _ = t.newRealm(s, dim, false)
	}
	if conf.PlayerProvider == nil {
		conf.PlayerProvider = player.NopProvider{}
	}
	var saved *store.Players
	if _, forgetful := conf.PlayerProvider.(player.NopProvider); s.Writes() && !forgetful {
		saved = s.Players(conf.PlayerProvider)
		conf.PlayerProvider = saved
	}
	conf.WorldProvider, conf.PlayerProvider, conf.Entities = s, players{conf.PlayerProvider, t}, t.entities(conf.Entities)
	saveInterval := takeOver(s, &conf.SaveInterval)

	var failures []error
	conf.Listeners = slices.Clone(conf.Listeners)
	for i, listen := range conf.Listeners {
		conf.Listeners[i] = func(conf server.Config) (server.Listener, error) {
			l, err := listen(conf)
			if err != nil {
				failures = append(failures, err)
				return nil, err
			}
			return t.hub.Listener(l), nil
		}
	}

	srv := conf.New()
	worlds := [...]*world.World{srv.World(), srv.Nether(), srv.End()}
	if len(failures) > 0 && len(failures) == len(conf.Listeners) {
		// The server itself cannot be closed before it has started.
		for _, w := range slices.Backward(worlds[:]) {
			_ = w.Close()
		}
		_ = conf.PlayerProvider.Close()
		return nil, nil, fmt.Errorf("no listener came up: %w", errors.Join(failures...))
	}
	t.hub.Player = srv.Player
	for i, w := range worlds {
		realms[i].bind(w, srv.World(), saveInterval)
	}
	if saved != nil {
		saved.Start(func(dim world.Dimension) *world.World { return worlds[max(slices.Index(dimensions[:], dim), 0)] })
	}
	t.registerCommand()
	return srv, t, nil
}

// NewWorld does what conf.New does, for a further world that trains run in. folder
// is where conf.Provider saves it, and may be empty if there is no provider. Worlds
// of different dimensions may share a provider and a folder. The first of those
// closes the provider, so it must be closed last.
func (t *Trains) NewWorld(conf world.Config, folder string) (*world.World, error) {
	if conf.Dim == nil {
		conf.Dim = world.Overworld
	}
	if conf.SaveInterval == 0 {
		conf.SaveInterval = t.Settings().Saving.Interval()
	}
	if conf.Provider == nil {
		// As Dragonfly would have it.
		settings := world.NopProvider{}.Settings()
		if conf.Generator != nil {
			settings.Spawn = conf.Generator.DefaultSpawn(conf.Dim)
		}
		conf.Provider = world.NopProvider{Set: settings}
	}

	s, clock := t.sharing(conf.Provider, folder)
	if s == nil {
		var err error
		if s, err = t.openStore(conf.Provider, folder, conf.ReadOnly, func() { t.forget(s) }); err != nil {
			return nil, err
		}
	}
	if s.ReadOnly() != conf.ReadOnly {
		return nil, fmt.Errorf("the worlds of %s must all be read-only, or none of them", folder)
	}
	r, ok := t.newRealm(s, conf.Dim, conf.Synchronous)
	if !ok {
		return nil, fmt.Errorf("%s already has a world of the dimension %v", folder, conf.Dim)
	}
	conf.Provider, conf.Entities = r.ledger.Provider(), t.entities(conf.Entities)
	saveInterval := takeOver(s, &conf.SaveInterval)
	w := conf.New()
	r.bind(w, clock, saveInterval)
	return w, nil
}

// takeOver returns the interval of Dragonfly's automatic saves, and turns those off if
// the saver is to make them instead.
func takeOver(s *store.Store, interval *time.Duration) time.Duration {
	was := *interval
	if s.Writes() {
		*interval = -1
	}
	return was
}

// storeDir returns the folder that the carts of a world are saved in, or "" if the
// world is not saved.
func storeDir(provider world.Provider, folder string) (string, error) {
	switch provider.(type) {
	case nil, world.NopProvider, *world.NopProvider:
		return "", nil
	}
	if folder == "" {
		return "", errors.New("the world has a provider, so its carts need a folder to be saved in")
	}
	return filepath.Abs(filepath.Join(folder, storeName))
}

func (t *Trains) openStore(provider world.Provider, folder string, readOnly bool, closed func()) (*store.Store, error) {
	dir, err := storeDir(provider, folder)
	if err != nil {
		return nil, err
	}
	if provider == nil {
		provider = world.NopProvider{}
	}
	return t.saver.Open(store.Config{Dir: dir, ReadOnly: readOnly, Provider: provider, Closed: closed})
}

// sharing returns the store that is open for folder, if any, and the first world
// that was made with it.
func (t *Trains) sharing(provider world.Provider, folder string) (*store.Store, *world.World) {
	dir, _ := storeDir(provider, folder)
	for _, r := range t.realmList() {
		if dir != "" && r.store.Dir() == dir {
			return r.store, r.world()
		}
	}
	return nil, nil
}

// entities returns the registry reg with the carts added, or Dragonfly's own if reg
// is empty.
func (t *Trains) entities(reg world.EntityRegistry) world.EntityRegistry {
	if len(reg.Types()) == 0 {
		reg = entity.DefaultRegistry
	}
	others := slices.DeleteFunc(reg.Types(), func(typ world.EntityType) bool {
		_, ours := cart.KindOf(typ.EncodeEntity())
		return ours
	})
	return reg.Config().New(append(others, cart.Types(t.yardOf)...))
}

// players stands a rider beside the track before they are saved. Saving is the only
// step that comes in time on every way out: quitting, being kicked and shutting down.
type players struct {
	player.Provider
	trains *Trains
}

func (p players) Save(id uuid.UUID, data player.Config, w *world.World) error {
	if y := p.trains.yardOf(w); y != nil {
		if exit, riding := y.Abandon(id, data.Position); riding {
			data.Position, data.Velocity, data.FallDistance = exit, mgl64.Vec3{}, 0
		}
	}
	return p.Provider.Save(id, data, w)
}
