package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/dragonfly-trains/trains/plugin/internal/sim"
	"github.com/dragonfly-trains/trains/plugin/internal/traincommand"
	"github.com/dragonfly-trains/trains/plugin/internal/webmap"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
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
	if conf.WorldProvider == nil {
		conf.WorldProvider = world.NopProvider{}
	}
	dir, err := storeDir(conf.WorldProvider, c.Folder)
	if err != nil {
		return nil, nil, err
	}
	t.mapServer, err = webmap.Listen(c.Settings.Map.Address, t.mapHandler, cmp.Or(conf.Log, slog.Default()))
	if err != nil {
		return nil, nil, err
	}
	s, err := t.sim.Saver.Open(store.Config{Dir: dir, ReadOnly: conf.ReadOnlyWorld, Provider: conf.WorldProvider, Closed: t.mapServer.Close})
	if err != nil {
		t.mapServer.Close()
		return nil, nil, err
	}
	var sims [len(dimensions)]*sim.World
	for i, dim := range dimensions {
		sims[i], _ = t.sim.NewWorld(s, dim, false)
	}
	if conf.PlayerProvider == nil {
		conf.PlayerProvider = player.NopProvider{}
	}
	var saved *store.Players
	if _, forgetful := conf.PlayerProvider.(player.NopProvider); s.Writes() && !forgetful {
		saved = s.Players(conf.PlayerProvider)
		conf.PlayerProvider = saved
	}
	conf.WorldProvider, conf.PlayerProvider, conf.Entities = s, players{conf.PlayerProvider, t.sim}, t.sim.EntityRegistry(conf.Entities)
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
			return t.sim.Hub.Listener(l), nil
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
	t.sim.Hub.Player = srv.Player
	t.home = srv.World()
	t.applyGameMode(c.Settings)
	for i, w := range worlds {
		sims[i].Start(w, srv.World(), saveInterval)
	}
	if saved != nil {
		saved.Start(func(dim world.Dimension) *world.World { return worlds[max(slices.Index(dimensions[:], dim), 0)] })
	}
	// Dragonfly keeps one set of commands for the whole process, so this acts on the server that was built last.
	cmd.Register(traincommand.New(traincommand.Host{Server: t.sim, Operator: t.Operator, Reload: t.Reload}))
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

	dir, err := storeDir(conf.Provider, folder)
	if err != nil {
		return nil, err
	}
	s, first := t.sim.StoreIn(dir)
	if s == nil {
		s, err = t.sim.Saver.Open(store.Config{Dir: dir, ReadOnly: conf.ReadOnly, Provider: conf.Provider, Closed: func() { t.sim.Forget(s) }})
		if err != nil {
			return nil, err
		}
	}
	if s.ReadOnly() != conf.ReadOnly {
		return nil, fmt.Errorf("the worlds of %s must all be read-only, or none of them", folder)
	}
	simulated, ok := t.sim.NewWorld(s, conf.Dim, conf.Synchronous)
	if !ok {
		return nil, fmt.Errorf("%s already has a world of the dimension %v", folder, conf.Dim)
	}
	conf.Provider, conf.Entities = simulated.Provider(), t.sim.EntityRegistry(conf.Entities)
	saveInterval := takeOver(s, &conf.SaveInterval)
	w := conf.New()
	simulated.Start(w, first, saveInterval)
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
	case world.NopProvider, *world.NopProvider:
		return "", nil
	}
	if folder == "" {
		return "", errors.New("the world has a provider, so its carts need a folder to be saved in")
	}
	return filepath.Abs(filepath.Join(folder, storeName))
}

// players stands a rider beside the track before they are saved. Saving is the only
// step that comes in time on every way out: quitting, being kicked and shutting down.
type players struct {
	player.Provider
	sim *sim.Server
}

func (p players) Save(id uuid.UUID, data player.Config, w *world.World) error {
	return p.Provider.Save(id, p.sim.Standing(id, data, w), w)
}
