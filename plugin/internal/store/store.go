// Package store saves carts and trains, in a LevelDB of their own inside the world
// folder.
//
// Dragonfly loses or doubles entities that move between chunks, so carts are kept
// out of its records. A train is one record here, and a save is one atomic batch.
// Chunks that have traded items with carts go into the same batch, and only then
// on to the world's own provider, so that no crash can catch an item in both
// places or in neither.
//
// A world only copies its carts' state. Encoding and writing happen on the store's
// own goroutine.
package store

import (
	"errors"
	"log/slog"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/world"
)

// Config describes a Store.
type Config struct {
	// Dir is the store's folder. If it is empty, carts are kept in memory only.
	Dir string
	// ReadOnly reads the store, if there is one, and never writes.
	ReadOnly bool
	// Provider is the world's own provider.
	Provider world.Provider
	Log      *slog.Logger
	// Closed, if not nil, is called when a world has closed the store.
	Closed func()
}

// Store is a world.Provider that keeps the carts of up to one world a dimension,
// and leaves all else to the provider that it wraps.
type Store struct {
	world.Provider
	conf   Config
	lastID atomic.Int64
	// blocks is set by the first world, before it loads a chunk.
	blocks   world.BlockRegistry
	starting sync.Once

	// settings is what the worlds of a saved store share.
	settings func() *world.Settings

	// lanes keep the writer from calling Provider while the world of the same
	// dimension does, as Dragonfly promises providers.
	lanes [3]sync.Mutex

	// mu guards the ledgers and what is on its way to the disk.
	mu      sync.Mutex
	ledgers map[int32]*Ledger
	// staged is each dimension as its world last saved it. due is the latest that
	// was consistent, and is nil once the writer has taken it.
	staged snapshot
	due    *snapshot
	// held is the chunks whose latest state has not yet reached Provider.
	held map[chunkKey]*column
	// writing is set while the writer runs. If it last failed, failure says why and
	// failed is what it was writing.
	writing bool
	failure error
	failed  *snapshot
	idle    sync.Cond

	// disk is nil if the store does not write. It belongs to the writer.
	disk *disk
}

// snapshot is everything that the store holds, at one moment. Its slices and
// records are never changed.
type snapshot struct {
	records  map[int32][]*Record
	columns  map[chunkKey]*column
	imported map[key]mark
	lastID   int64
}

func newSnapshot() snapshot {
	return snapshot{records: map[int32][]*Record{}, columns: map[chunkKey]*column{}, imported: map[key]mark{}}
}

// contents yields the entries that hold snap.
func (snap *snapshot) contents(yield func(key, content) bool) {
	more := true
	for dim, records := range snap.records {
		for _, r := range records {
			more = more && yield(key{recordKey, dim, r.ID()}, r)
		}
	}
	for k, col := range snap.columns {
		more = more && yield(key{columnKey, k.dim, int64(k.pos[0])<<32 | int64(uint32(k.pos[1]))}, col)
	}
	for k, m := range snap.imported {
		more = more && yield(k, m)
	}
}

// Open reads the store that conf describes. A store that is damaged, or newer than
// this version, is left untouched and gives an error.
func (conf Config) Open() (*Store, error) {
	s := &Store{Provider: conf.Provider, conf: conf, ledgers: map[int32]*Ledger{}, staged: newSnapshot()}
	s.idle.L, s.settings = &s.mu, conf.Provider.Settings
	if conf.Dir != "" {
		s.settings = sync.OnceValue(conf.Provider.Settings)
		var err error
		if s.disk, err = openDisk(conf.Dir, conf.ReadOnly, &s.staged); err != nil {
			return nil, err
		}
	}
	s.lastID.Store(s.staged.lastID)
	s.held = maps.Clone(s.staged.columns)
	return s, nil
}

// NextID returns a number that no cart in s has had.
func (s *Store) NextID() int64 { return s.lastID.Add(1) }

// commit has what is staged written. If a cart has left a world that has not saved
// since, that world's records still hold it, so it is asked to save first. s.mu must
// be held.
func (s *Store) commit() {
	if s.disk == nil {
		return
	}
	consistent := true
	for _, l := range s.ledgers {
		if l.owed && !l.asked {
			l.asked = true
			l.world.SaveSoon()
		}
		consistent = consistent && !l.owed
	}
	if !consistent {
		return
	}
	s.write(&snapshot{
		records: maps.Clone(s.staged.records), columns: maps.Clone(s.staged.columns),
		imported: maps.Clone(s.staged.imported), lastID: s.lastID.Load(),
	})
}

// write hands snap to the writer, in place of any that it has not begun on. s.mu
// must be held.
func (s *Store) write(snap *snapshot) {
	if s.due = snap; !s.writing {
		s.writing = true
		go s.writer()
	}
}

func (s *Store) writer() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.due != nil {
		snap := s.due
		s.due = nil
		// An earlier round may have passed some of its chunks on already.
		maps.DeleteFunc(snap.columns, func(_ chunkKey, col *column) bool { return col.passed })

		s.mu.Unlock()
		err := s.disk.save(snap, s.conf.Log)
		if err == nil && len(snap.columns) > 0 {
			err = s.pass(snap)
		}
		s.mu.Lock()

		if s.failure, s.failed = err, nil; err != nil {
			s.failed = snap
			s.conf.Log.Error("save carts: "+err.Error()+" (will try again at the next save)", "dir", s.conf.Dir)
		}
	}
	s.writing = false
	s.idle.Broadcast()
}

// retry has a write that failed made again. s.mu must be held.
func (s *Store) retry() {
	if s.failed != nil && !s.writing {
		s.write(s.failed)
	}
}

// Flush waits for the saves that have begun, and returns the error of the last.
func (s *Store) Flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.flush()
}

func (s *Store) flush() error {
	for s.writing {
		s.idle.Wait()
	}
	return s.failure
}

// Close finishes writing, and closes s and the provider that it wraps.
func (s *Store) Close() error {
	s.mu.Lock()
	if s.flush() != nil {
		s.retry()
	}
	err := s.flush()
	if s.disk != nil {
		err = errors.Join(err, s.disk.close())
		s.disk, s.failure, s.failed = nil, nil, nil
	}
	s.mu.Unlock()

	if err = errors.Join(err, s.Provider.Close()); s.conf.Closed != nil {
		s.conf.Closed()
	}
	return err
}

// ReadOnly reports whether s was opened never to write.
func (s *Store) ReadOnly() bool { return s.conf.ReadOnly }

// Dir returns the folder of s, or "" if it has none.
func (s *Store) Dir() string { return s.conf.Dir }
