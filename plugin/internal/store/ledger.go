package store

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// World is what a Ledger needs of the world that it keeps the carts of.
type World interface {
	// Loading is called, on any goroutine, when a chunk begins to load.
	Loading(pos world.ChunkPos)
	// Stored is called on the world's goroutine with each chunk that it stores.
	Stored(pos world.ChunkPos, col *chunk.Column)
	// Saving is called shortly before the world is asked to save.
	Saving(tx *world.Tx)
	// Records returns the carts that the world has taken.
	Records() []Record
	// Standing returns a player as they are to be saved: out of any cart.
	Standing(data player.Config) player.Config
}

// Ledger is the part of a Store that belongs to one dimension. It holds the carts
// that the world has yet to take, and what the world has stored since it was last staged.
type Ledger struct {
	store       *Store
	dimension   world.Dimension
	dim         int32
	world       World
	synchronous bool
	finishing   sync.Once
	// keeper is nil until Keep, and belongs to the world.
	keeper *track.Keeper
	// anyArrivals lets the tick look without the lock.
	anyArrivals atomic.Bool

	// The saver's lock guards the rest.
	arrivals []*Record
	// hoppers is nil until KeepHoppers.
	hoppers *owner.Hoppers
	// read holds when each chunk was read that may still be loaded.
	read map[world.ChunkPos]time.Time
	// fresh, freshTrack, imported and quit are what the next save will add to the store.
	fresh      map[chunkKey]*column
	freshTrack []*trackChange
	imported   map[key]mark
	quit       []*savedPlayer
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
		read: map[world.ChunkPos]time.Time{}, fresh: map[chunkKey]*column{}, imported: map[key]mark{},
	}
	for _, r := range s.staged.records[id] {
		l.admit(r)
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

// Closed returns a channel that is closed once the world of l begins to close.
func (l *Ledger) Closed() <-chan struct{} { return l.closing.Done() }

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

// admit keeps r until the world of l takes it. The saver's lock must be held.
func (l *Ledger) admit(r *Record) {
	l.arrivals = append(l.arrivals, r)
	l.anyArrivals.Store(true)
}

// TakeArrivals returns the records that have come since the last call, in order of ID: from
// the disk, from other worlds and from chunks that the game saved. They must not be changed.
func (l *Ledger) TakeArrivals() (arrivals []*Record) {
	if !l.anyArrivals.Load() {
		return nil
	}
	l.store.saver.mu.Lock()
	defer l.store.saver.mu.Unlock()
	arrivals, l.arrivals = l.arrivals, nil
	l.anyArrivals.Store(false)
	slices.SortFunc(arrivals, func(a, b *Record) int { return cmp.Compare(a.ID(), b.ID()) })
	return arrivals
}

// Transfer moves r, a cart or a train that has just left the world of l, to the world of dest.
func (l *Ledger) Transfer(r *Record, dest *Ledger) {
	s := dest.store
	s.saver.mu.Lock()
	defer s.saver.mu.Unlock()
	l.owed = l.store.Writes()
	if s != l.store {
		for i := range r.Carts {
			r.Carts[i].ID = s.NextID()
		}
	}
	dest.admit(r)
	if s.Writes() {
		// The write that drops it from the world it left must add it to this one.
		s.staged.records[dest.dim] = append(slices.Clip(s.staged.records[dest.dim]), r)
	}
}

// noteRead notes that the chunk at pos may be about to load.
func (l *Ledger) noteRead(pos world.ChunkPos) {
	if l.store.Writes() && !l.synchronous {
		l.store.saver.mu.Lock()
		defer l.store.saver.mu.Unlock()
		l.read[pos] = time.Now()
	}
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
