package store

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"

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
	// Stored is called each time that the world has stored a chunk. It reports
	// whether any loaded cart may have changed since it last reported so.
	Stored() (changed bool)
	// Records returns the loaded carts.
	Records() []Record
	// SaveSoon asks, from any goroutine, for the world to be saved. It must not wait.
	SaveSoon()
}

// Ledger is the part of a Store that belongs to one dimension. It holds the carts
// that are not loaded, and decides when the world is in a fit state to be saved.
type Ledger struct {
	store     *Store
	dimension world.Dimension
	dim       int32
	world     World
	// carts is the number on the shelf, which the tick reads without the lock.
	carts, waiting atomic.Int64

	// The store's lock guards the rest.
	shelf   map[int64]*Record
	byChunk map[world.ChunkPos][]*Record
	// expected holds the patience that is left for each chunk with carts that is loading.
	expected map[world.ChunkPos]int
	// entangled holds the chunks that must be saved with the carts. If the value is
	// set, the chunk is loaded and the carts must wait for it to be stored.
	entangled map[world.ChunkPos]bool
	awaited   int
	// fresh and imported are what the next save will add to the store.
	fresh    map[chunkKey]*column
	imported map[key]mark
	// changed is set if the carts differ from those staged, and owed if one has gone
	// to another world since. asked is set once the world has been told so.
	changed, owed, asked bool
}

// Ledger returns a new ledger for the world w, or false if its dimension has one.
func (s *Store) Ledger(dim world.Dimension, w World) (*Ledger, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := dimensionID(dim)
	if s.ledgers[id] != nil {
		return nil, false
	}
	l := &Ledger{
		store: s, dimension: dim, dim: id, world: w,
		shelf: map[int64]*Record{}, byChunk: map[world.ChunkPos][]*Record{}, expected: map[world.ChunkPos]int{},
		entangled: map[world.ChunkPos]bool{}, fresh: map[chunkKey]*column{}, imported: map[key]mark{},
	}
	for _, r := range s.staged.records[id] {
		l.shelve(r)
	}
	s.ledgers[id] = l
	return l, true
}

// Len returns the number of carts that are not loaded.
func (l *Ledger) Len() int { return int(l.carts.Load()) }

// Has reports whether a cart in the chunk at pos is not loaded.
func (l *Ledger) Has(pos world.ChunkPos) bool {
	if l.Len() == 0 {
		return false
	}
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	return len(l.byChunk[pos]) > 0
}

// Shelved returns the records that are not loaded and that keep is true for, in
// order of ID. They must not be changed.
func (l *Ledger) Shelved(keep func(*Record) bool) []*Record {
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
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
// That alone calls for no save, or closing a world would copy every cart for each chunk.
func (l *Ledger) Put(r *Record) {
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	l.shelve(r)
	// Its chunks may turn out to be staying, which is worth one look.
	l.await(r.Chunks()[0], 0)
}

// admit keeps r, which is new to the world of l, until its chunk is loaded.
func (l *Ledger) admit(r *Record) {
	l.shelve(r)
	l.await(r.Chunks()[0], patience)
	l.changed = true
}

// Send moves r, a single cart that has just left the world of l, to the world of dest.
func (l *Ledger) Send(r *Record, dest *Ledger) {
	s := dest.store
	l.store.mu.Lock()
	l.changed, l.owed = true, l.owed || s == l.store
	l.store.mu.Unlock()

	s.mu.Lock()
	defer s.mu.Unlock()
	if s != l.store {
		r.Carts[0].ID = s.NextID()
		// No batch spans two stores. This way a crash may double the cart, but not lose it.
		defer s.commit()
	}
	dest.admit(r)
	if s.disk != nil {
		// The save that drops it from the world it left must add it to this one.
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
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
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
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	for pos := range l.expected {
		l.expected[pos]--
	}
}

// Expecting reports whether Due may have anything to return, now or soon.
func (l *Ledger) Expecting() bool { return l.waiting.Load() > 0 }

// Due takes the records whose chunks have all loaded off the shelf, in order of ID.
func (l *Ledger) Due(loaded func(world.ChunkPos) bool) []*Record {
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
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
	s.mu.Lock()
	defer s.mu.Unlock()
	_, saved := s.staged.imported[key]
	if _, taken := l.imported[key]; !saved && !taken {
		r.Carts[0].ID = s.NextID()
		l.imported[key] = mark{}
		l.admit(r)
		// The chunk must not lose the cart before the store has it.
		if _, ok := l.entangled[pos]; !ok {
			l.entangled[pos] = false
		}
	}
	return true
}

// Entangle ties the saving of the carts to that of the chunk at pos, which must be
// loaded and marked as modified.
func (l *Ledger) Entangle(pos world.ChunkPos) {
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	if l.store.disk != nil && !l.entangled[pos] {
		l.entangled[pos] = true
		l.awaited++
	}
}

// save stages the carts, once every chunk that is entangled with them has been
// stored. That happens in each save of the world, but not always when it only
// unloads chunks.
func (l *Ledger) save() {
	s := l.store
	changed := l.world.Stored()
	s.mu.Lock()
	defer s.mu.Unlock()
	l.changed = l.changed || changed
	if s.disk == nil || l.awaited > 0 || !l.changed && len(l.fresh) == 0 {
		return
	}
	if l.changed {
		s.mu.Unlock()
		loaded := l.world.Records()
		s.mu.Lock()

		records := make([]*Record, len(loaded), len(loaded)+len(l.shelf))
		for i := range loaded {
			records[i] = &loaded[i]
		}
		s.staged.records[l.dim] = slices.AppendSeq(records, maps.Values(l.shelf))
		maps.Copy(s.staged.imported, l.imported)
		clear(l.imported)
		l.changed, l.owed, l.asked = false, false, false
	}
	maps.Copy(s.staged.columns, l.fresh)
	clear(l.fresh)
	s.commit()
}
