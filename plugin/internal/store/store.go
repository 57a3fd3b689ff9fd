// Package store saves carts and trains, in a LevelDB of their own inside the world
// folder.
//
// Dragonfly loses or doubles entities that move between chunks, so carts are kept
// out of its records. It also writes chunks one at a time, and players only when they
// quit, so a crash can catch an item in two places or in none. Here a save is one
// atomic batch of carts, track, chunks and players, and only once that is on the disk do
// the chunks and players go on to the host's own providers.
//
// A world only copies its state. Encoding and writing happen on other goroutines.
package store

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/guard"
)

// Config describes a Store.
type Config struct {
	// Dir is the store's folder. If it is empty, carts are kept in memory only.
	Dir string
	// ReadOnly reads the store, if there is one, and never writes.
	ReadOnly bool
	// Provider is the world's own provider.
	Provider world.Provider
	// Closed, if not nil, is called when a world has closed the store.
	Closed func()
}

// Store is a world.Provider that keeps the carts of up to one world a dimension,
// and leaves all else to the provider that it wraps.
type Store struct {
	world.Provider
	conf   Config
	saver  *Saver
	lastID atomic.Int64
	// blocks is set by the first world, before it loads a chunk.
	blocks   world.BlockRegistry
	starting sync.Once

	// settings is what the worlds of a saved store share.
	settings func() *world.Settings

	// lanes keep the writer from calling Provider while the world of the same
	// dimension does, as Dragonfly promises providers.
	lanes [3]sync.Mutex

	// disk is nil if the store does not write. It belongs to the writer.
	disk *disk

	// The saver's lock guards the rest.
	ledgers map[int32]*Ledger
	// staged is each dimension as its world last saved it.
	staged snapshot
	// held is the chunks whose latest state has not yet reached Provider.
	held   map[chunkKey]*column
	closed bool
}

// Open reads the store that conf describes. A store that is damaged, or newer than
// this version, is left untouched and gives an error.
func (sv *Saver) Open(conf Config) (*Store, error) {
	s := &Store{Provider: conf.Provider, conf: conf, saver: sv, ledgers: map[int32]*Ledger{}, staged: newSnapshot()}
	s.settings = conf.Provider.Settings
	if conf.Dir != "" {
		s.settings = sync.OnceValue(conf.Provider.Settings)
		var err error
		s.disk, err = openDisk(conf.Dir, conf.ReadOnly, &s.staged, sv.log)
		if err != nil {
			return nil, err
		}
	}
	s.lastID.Store(s.staged.lastID)
	s.restoreOwners()
	s.held = maps.Clone(s.staged.columns)
	if s.Writes() {
		sv.mu.Lock()
		defer sv.mu.Unlock()
		sv.stores = append(sv.stores, s)
	}
	return s, nil
}

// NextID returns a number that no cart in s has had.
func (s *Store) NextID() int64 { return s.lastID.Add(1) }

// Close writes what the worlds of s left as they closed, and closes s and the provider
// that it wraps. It waits for no world, as a host may close one from within another.
func (s *Store) Close() error {
	closing := s.closingLedgers()
	for _, l := range closing {
		l.stopSurveys()
	}
	var err error
	if s.Writes() {
		err = s.finish(closing)
	}
	if s.conf.Dir == "" {
		err = errors.Join(err, s.Provider.Close())
	} else {
		err = errors.Join(err, guard.CloseLevel(filepath.Dir(s.conf.Dir), s.Provider))
	}
	if s.conf.Closed != nil {
		s.conf.Closed()
	}
	return err
}

func (s *Store) closingLedgers() []*Ledger {
	s.saver.mu.Lock()
	ledgers := slices.Collect(maps.Values(s.ledgers))
	s.saver.mu.Unlock()
	return slices.DeleteFunc(ledgers, func(l *Ledger) bool { return !l.Closing() })
}

func (s *Store) finish(closing []*Ledger) error {
	for _, l := range closing {
		l.finish()
	}

	sv := s.saver
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	sv.stores = slices.DeleteFunc(sv.stores, func(other *Store) bool { return other == s })
	sv.enqueue(s)
	err := sv.awaitWriter()
	// Carts and players that came from these worlds have yet to be saved in the others.
	sv.request()
	if ps := sv.players; ps != nil && ps.home == s {
		sv.players, err = nil, errors.Join(err, ps.provider.Close())
	}
	return errors.Join(err, s.disk.close())
}

// Writes reports whether s saves what it is given.
func (s *Store) Writes() bool { return s.disk != nil }

// ReadOnly reports whether s was opened never to write.
func (s *Store) ReadOnly() bool { return s.conf.ReadOnly }

// Dir returns the folder of s, or "" if it has none.
func (s *Store) Dir() string { return s.conf.Dir }
