package plugin

import (
	"errors"
	"log/slog"
	"net/http"

	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/sim"
	"github.com/dragonfly-trains/trains/plugin/internal/webmap"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/config"
)

// Trains is the plugin as installed on one server. Its methods that take a
// transaction act on the world of that transaction; the others may be called from
// any goroutine.
type Trains struct {
	conf   Config
	signIn bool
	sim    *sim.Server
	// home is the world that new players join, or nil if there is no server.
	home *world.World

	mapHandler http.Handler
	mapServer  *webmap.Server
}

// New returns a Trains with no server, whose worlds all come from NewWorld: for
// tests and tools. log may be nil.
func (c Config) New(log *slog.Logger) (*Trains, error) {
	if err := c.Settings.Validate(); err != nil {
		return nil, err
	}
	languages, err := lang.ReadBeside(c.Path)
	if err != nil {
		return nil, err
	}
	languages.Use()
	if log == nil {
		log = slog.Default()
	}
	t := &Trains{conf: c, sim: sim.NewServer(c.Settings, NopHandler{}, log)}
	t.sim.Owners.Operator = t.Operator
	t.mapHandler = webmap.NewHandler(t.sim.Snapshots)
	return t, nil
}

// Handle makes h the handler of t, from each world's next transaction on. A nil h
// removes the handler.
func (t *Trains) Handle(h Handler) {
	if h == nil {
		h = NopHandler{}
	}
	t.sim.Handle(h)
}

// Settings returns the settings in force.
func (t *Trains) Settings() config.Settings { return t.sim.Settings() }

// Apply puts s in force from each world's next transaction on, apart from s.Saving
// and s.Map. If s is not valid, the old settings stay.
func (t *Trains) Apply(s config.Settings) error {
	if err := s.Validate(); err != nil {
		return err
	}
	t.sim.Apply(s)
	t.applyGameMode(s)
	return nil
}

func (t *Trains) applyGameMode(s config.Settings) {
	if mode, ok := s.NewPlayers.GameMode.Mode(); ok && t.home != nil {
		t.home.SetDefaultGameMode(mode)
	}
}

// Reload reads the file that the settings came from again, and the language files beside
// it, and applies them.
func (t *Trains) Reload() error {
	if t.conf.Path == "" {
		return errors.New("the settings did not come from a file")
	}
	f, err := config.Read(t.conf.Path)
	if err != nil {
		return err
	}
	languages, err := lang.ReadBeside(t.conf.Path)
	if err != nil {
		return err
	}
	if t.conf.Override != nil {
		t.conf.Override(&f.Settings)
	}
	if err := t.Apply(f.Settings); err != nil {
		return err
	}
	languages.Use()
	return nil
}

// Operator reports whether p may use the operators' commands.
func (t *Trains) Operator(p *player.Player) bool {
	if t.conf.Operator != nil {
		return t.conf.Operator(p)
	}
	return t.signIn && p.XUID() != "" && t.Settings().Trains.IsOperator(p.Name())
}

// Worlds returns the open worlds that trains run in, the server's own first.
func (t *Trains) Worlds() []*world.World { return t.sim.Worlds() }

// Flush waits until every save so far is on the disk. A world's Save only starts that;
// its Close waits by itself. Like those, Flush must not be called in a transaction.
func (t *Trains) Flush() error { return t.sim.Saver.Flush() }
