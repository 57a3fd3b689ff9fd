package store

import (
	"maps"

	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/google/uuid"
)

// snapshot is everything that a store holds, at one moment. Its slices and records
// are never changed.
type snapshot struct {
	records  map[int32][]*Record
	columns  map[chunkKey]*column
	players  map[uuid.UUID]*savedPlayer
	imported map[key]mark
	lastID   int64
	owners   owners
	// track holds only what has changed. remembered is all of the track of each dimension
	// that no world has taken, and is never written from here.
	track      map[chunkKey]*trackChange
	remembered map[int32][]track.Entry
}

func newSnapshot() snapshot {
	return snapshot{
		records: map[int32][]*Record{}, columns: map[chunkKey]*column{},
		players: map[uuid.UUID]*savedPlayer{}, imported: map[key]mark{},
		track: map[chunkKey]*trackChange{}, remembered: map[int32][]track.Entry{},
		owners: owners{hoppers: map[int32]placers{}},
	}
}

// snapshot returns a copy of what s has staged. The saver's lock must be held.
func (s *Store) snapshot() *snapshot {
	return &snapshot{
		records: maps.Clone(s.staged.records), columns: maps.Clone(s.staged.columns), players: maps.Clone(s.staged.players),
		imported: maps.Clone(s.staged.imported), lastID: s.lastID.Load(), track: maps.Clone(s.staged.track),
		owners: s.copyOwners(),
	}
}

// contents yields the entries that hold snap, but for its track.
func (snap *snapshot) contents(yield func(key, content) bool) {
	more := true
	for dim, records := range snap.records {
		for _, r := range records {
			more = more && yield(key{recordKey, dim, r.ID()}, r)
		}
	}
	for k, col := range snap.columns {
		more = more && yield(k.key(columnKey), col)
	}
	var n int64
	for _, p := range snap.players {
		more = more && yield(key{playerKey, 0, n}, p)
		n++
	}
	for k, c := range snap.owners.contents {
		more = more && yield(k, c)
	}
	for k, m := range snap.imported {
		more = more && yield(k, m)
	}
}

// forgetPassed drops the chunks and players that have reached the host's providers,
// and the track that is on the disk. The saver's lock must be held.
func (snap *snapshot) forgetPassed() {
	maps.DeleteFunc(snap.columns, func(_ chunkKey, col *column) bool { return col.passed })
	maps.DeleteFunc(snap.players, func(_ uuid.UUID, p *savedPlayer) bool { return p.passed })
	// A map never shrinks, and one that has held a whole railway would be slow to copy.
	unwritten := map[chunkKey]*trackChange{}
	for k, c := range snap.track {
		if !c.written {
			unwritten[k] = c
		}
	}
	snap.track = unwritten
}
