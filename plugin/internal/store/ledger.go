package store

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
)

// patience is how often Lapse is called before a chunk that began to load is given
// up on. It may have loaded and unloaded again unseen.
const patience = 200

// World is what a Ledger needs of the world that it keeps the carts of.
type World interface {
	// Loading is called, on any goroutine, when a chunk begins to load. If carts is
	// set, the world should ask for Due soon.
	Loading(pos world.ChunkPos, carts bool)
	// Stored is called each time that the world has stored a chunk.
	Stored()
	// Saving is called shortly before the world is asked to save.
	Saving(tx *world.Tx)
	// Records returns the loaded carts.
	Records() []Record
	// Standing returns a player as they are to be saved: out of any cart.
	Standing(data player.Config) player.Config
}

// Ledger is the part of a Store that belongs to one dimension. It holds the carts
// that are not loaded, and what the world has stored since it was last staged.
type Ledger struct {
	store       *Store
	dimension   world.Dimension
	dim         int32
	world       World
	synchronous bool
	finishing   sync.Once
	// carts is the number on the shelf, which the tick reads without the lock.
	carts, waiting atomic.Int64

	// The saver's lock guards the rest.
	shelf   map[int64]*Record
	byChunk map[world.ChunkPos][]*Record
	// expected holds the patience that is left for each chunk with carts that is loading.
	expected map[world.ChunkPos]int
	// read holds when each chunk was read that may still be loaded.
	read map[world.ChunkPos]time.Time
	// fresh, imported and quit are what the next save will add to the store.
	fresh    map[chunkKey]*column
	imported map[key]mark
	quit     []*savedPlayer
	// owed is set if a cart has gone to another world since this one was staged.
	owed bool

	// w is nil until Start, and closing fails once it begins to close.
	w        *world.World
	closing  *world.Task
	interval time.Duration
	finished bool
}

// Ledger returns a new ledger for the world w, or false if an open world has its dimension.
func (s *Store) Ledger(dim world.Dimension, w World, synchronous bool) (*Ledger, bool) {
	id := dimensionID(dim)
	s.saver.mu.Lock()
	old := s.ledgers[id]
	s.saver.mu.Unlock()
	if old != nil {
		if old.w == nil || !old.Closing() {
			return nil, false
		}
		// A second Close returns when the first has finished.
		_ = old.w.Close()
		old.finish()
	}
	s.saver.mu.Lock()
	defer s.saver.mu.Unlock()
	l := &Ledger{
		store: s, dimension: dim, dim: id, world: w, synchronous: synchronous,
		shelf: map[int64]*Record{}, byChunk: map[world.ChunkPos][]*Record{}, expected: map[world.ChunkPos]int{},
		read: map[world.ChunkPos]time.Time{}, fresh: map[chunkKey]*column{}, imported: map[key]mark{},
	}
	for _, r := range s.staged.records[id] {
		l.shelve(r)
	}
	s.ledgers[id] = l
	return l, true
}

// Start tells l of its world, which is to be saved at the interval given if that is
// above zero.
func (l *Ledger) Start(w *world.World, interval time.Duration) {
	sv := l.store.saver
	sv.mu.Lock()
	defer sv.mu.Unlock()
	// Only the closing of the world ends this wait.
	l.w, l.closing, l.interval = w, w.DoAfter(math.MaxInt64, func(*world.Tx) {}), interval
	sv.schedule()
}

// OnClose calls f, on a goroutine of its own, once the world of l has closed.
func (l *Ledger) OnClose(f func()) {
	l.closing.OnDone(func(error) {
		// A second Close returns when the first has finished.
		_ = l.w.Close()
		f()
	})
}

// Closing reports whether the world of l has begun to close.
func (l *Ledger) Closing() bool {
	return l.w == nil || errors.Is(l.w.Do(func(*world.Tx) {}).Err(), world.ErrWorldClosed)
}

// Len returns the number of carts that are not loaded.
func (l *Ledger) Len() int { return int(l.carts.Load()) }

// Has reports whether a cart in the chunk at pos is not loaded.
func (l *Ledger) Has(pos world.ChunkPos) bool {
	if l.Len() == 0 {
		return false
	}
	l.store.saver.mu.Lock()
	defer l.store.saver.mu.Unlock()
	return len(l.byChunk[pos]) > 0
}

// Shelved returns the records that are not loaded and that keep is true for, in
// order of ID. They must not be changed.
func (l *Ledger) Shelved(keep func(*Record) bool) []*Record {
	l.store.saver.mu.Lock()
	defer l.store.saver.mu.Unlock()
	var found []*Record
	for _, r := range l.shelf {
		if keep(r) {
			found = append(found, r)
		}
	}
	return byID(found)
}

func byID(records []*Record) []*Record {
	slices.SortFunc(records, func(a, b *Record) int { return cmp.Compare(a.ID(), b.ID()) })
	return records
}

// Put keeps r, which has just been unloaded, until its chunks are loaded again.
func (l *Ledger) Put(r *Record) {
	l.store.saver.mu.Lock()
	defer l.store.saver.mu.Unlock()
	l.shelve(r)
	// Its chunks may turn out to be staying, which is worth one look.
	l.await(r.Chunks()[0], 0)
}

// admit keeps r, which is new to the world of l, until its chunk is loaded.
func (l *Ledger) admit(r *Record) {
	l.shelve(r)
	l.await(r.Chunks()[0], patience)
}

// Send moves r, a single cart that has just left the world of l, to the world of dest.
func (l *Ledger) Send(r *Record, dest *Ledger) {
	s := dest.store
	s.saver.mu.Lock()
	defer s.saver.mu.Unlock()
	l.owed = l.store.Writes()
	if s != l.store {
		r.Carts[0].ID = s.NextID()
	}
	dest.admit(r)
	if s.Writes() {
		// The write that drops it from the world it left must add it to this one.
		s.staged.records[dest.dim] = append(slices.Clip(s.staged.records[dest.dim]), r)
	}
}

func (l *Ledger) shelve(r *Record) {
	l.shelf[r.ID()] = r
	l.carts.Add(int64(len(r.Carts)))
	for _, pos := range r.Chunks() {
		l.byChunk[pos] = append(l.byChunk[pos], r)
	}
}

// expect notes that the chunk at pos is loading, and reports whether it has carts.
func (l *Ledger) expect(pos world.ChunkPos) bool {
	l.store.saver.mu.Lock()
	defer l.store.saver.mu.Unlock()
	if l.store.Writes() && !l.synchronous {
		l.read[pos] = time.Now()
	}
	if len(l.byChunk[pos]) == 0 {
		return false
	}
	l.await(pos, patience)
	return true
}

func (l *Ledger) await(pos world.ChunkPos, patience int) {
	l.expected[pos] = max(l.expected[pos], patience)
	l.waiting.Store(int64(len(l.expected)))
}

// Lapse tells l that its world has had time to take in the chunks that were loading.
func (l *Ledger) Lapse() {
	l.store.saver.mu.Lock()
	defer l.store.saver.mu.Unlock()
	for pos := range l.expected {
		l.expected[pos]--
	}
}

// Expecting reports whether Due may have anything to return, now or soon.
func (l *Ledger) Expecting() bool { return l.waiting.Load() > 0 }

// Due takes the records whose chunks have all loaded off the shelf, in order of ID.
func (l *Ledger) Due(loaded func(world.ChunkPos) bool) []*Record {
	l.store.saver.mu.Lock()
	defer l.store.saver.mu.Unlock()
	due := map[*Record]struct{}{}
	for pos, patience := range l.expected {
		if patience > 0 && !loaded(pos) {
			continue
		}
		delete(l.expected, pos)
		for _, r := range l.byChunk[pos] {
			if !slices.ContainsFunc(r.Chunks(), func(pos world.ChunkPos) bool { return !loaded(pos) }) {
				due[r] = struct{}{}
			}
		}
	}
	l.waiting.Store(int64(len(l.expected)))

	for r := range due {
		delete(l.shelf, r.ID())
		l.carts.Add(-int64(len(r.Carts)))
		for _, pos := range r.Chunks() {
			if l.byChunk[pos] = slices.DeleteFunc(l.byChunk[pos], func(other *Record) bool { return other == r }); len(l.byChunk[pos]) == 0 {
				delete(l.byChunk, pos)
			}
		}
	}
	return byID(slices.Collect(maps.Keys(due)))
}

// adopt takes over e, an entity of the chunk at pos, and reports whether it is a cart.
func (l *Ledger) adopt(pos world.ChunkPos, e chunk.Entity) bool {
	r, ok := vanillaRecord(e.Data, pos)
	if !ok {
		return false
	}
	s, key := l.store, key{importedKey, l.dim, e.ID}
	s.saver.mu.Lock()
	defer s.saver.mu.Unlock()
	_, saved := s.staged.imported[key]
	if _, taken := l.imported[key]; !saved && !taken {
		r.Carts[0].ID = s.NextID()
		l.imported[key] = mark{}
		l.admit(r)
	}
	return true
}
