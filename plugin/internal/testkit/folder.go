package testkit

import (
	"os"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin"
)

// Folder is a saved world that a test opens, closes and crashes.
type Folder struct {
	Dir     string
	Options []Option
	// Wrap, if not nil, stands between the worlds and their database.
	Wrap func(world.Provider) world.Provider

	// The rest is set while it is open. Trains and Provider may be set beforehand.
	Trains   *plugin.Trains
	Provider world.Provider
	Worlds   []*World

	tb testing.TB
}

// NewFolder returns an empty Folder.
func NewFolder(tb testing.TB, opts ...Option) *Folder {
	return &Folder{tb: tb, Dir: tb.TempDir(), Options: opts}
}

// Must ends the test if err is not nil.
func (f *Folder) Must(err error) {
	f.tb.Helper()
	if err != nil {
		f.tb.Fatal(err)
	}
}

// Start opens the world that conf describes, beside any that are open.
func (f *Folder) Start(conf world.Config) *World {
	f.tb.Helper()
	if f.Trains == nil {
		f.Trains = NewTrains(f.tb, f.Options...)
	}
	if f.Provider == nil {
		f.Provider = OpenLevel(f.tb, f.Dir)
		if f.Wrap != nil {
			f.Provider = f.Wrap(f.Provider)
		}
	}
	conf.Provider = f.Provider
	w := Open(f.tb, f.Trains, conf, f.Dir)
	f.Worlds = append(f.Worlds, w)
	return w
}

// Open opens the Overworld, hand-stepped.
func (f *Folder) Open() *World {
	f.tb.Helper()
	return f.Start(world.Config{Synchronous: true})
}

// Close closes every world of f.
func (f *Folder) Close() {
	for _, w := range slices.Backward(f.Worlds) {
		closeWhenIdle(w.World)
	}
	f.Trains, f.Provider, f.Worlds = nil, nil, nil
}

// Restart is Close followed by Open.
func (f *Folder) Restart() *World {
	f.tb.Helper()
	f.Close()
	return f.Open()
}

// Copy returns what a kill would leave of f, once the saves so far are written.
func (f *Folder) Copy() *Folder {
	f.tb.Helper()
	if f.Trains != nil {
		// A test that has a write fail sees that in the log.
		_ = f.Trains.Flush()
	}
	to := NewFolder(f.tb, f.Options...)
	f.Must(os.CopyFS(to.Dir, os.DirFS(f.Dir)))
	return to
}

// OpenLevel opens Dragonfly's own database in dir.
func OpenLevel(tb testing.TB, dir string) *mcdb.DB {
	tb.Helper()
	db, err := mcdb.Config{Log: Log(tb)}.Open(dir)
	if err != nil {
		tb.Fatal(err)
	}
	return db
}

// OpenSaved is Open, with the database in dir as the provider unless conf has one.
func OpenSaved(tb testing.TB, trains *plugin.Trains, conf world.Config, dir string) *World {
	tb.Helper()
	if conf.Provider == nil {
		conf.Provider = OpenLevel(tb, dir)
	}
	return Open(tb, trains, conf, dir)
}

// Unloading closes f if it is open, and opens its Overworld as a server has it: ticking by
// itself, and letting go of the land that nobody views.
func (f *Folder) Unloading() *World {
	f.tb.Helper()
	f.Close()
	return f.Start(world.Config{ChunkUnloadInterval: UnloadInterval})
}
