package store

import (
	"encoding/binary"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/df-mc/goleveldb/leveldb"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// trackChange is a change to the remembered track of one chunk, on its way to the disk.
// The store holds only such changes, so a save costs the same however much is remembered.
type trackChange struct {
	track.Entry
	// written is set once it is on the disk. The saver's lock guards it.
	written bool
}

// addTo adds c, which is about the chunk given, to batch.
func (c *trackChange) addTo(batch *leveldb.Batch, about chunkKey) {
	if name := about.key(trackKey).bytes(); c.Chunk == nil {
		batch.Delete(name)
	} else {
		batch.Put(name, c.Encode())
	}
}

// readTrack adds an entry of track to snap. One that is damaged is to be deleted, and
// its chunk surveyed.
func (snap *snapshot) readTrack(name, value []byte) {
	var k key
	if n, err := binary.Decode(name, binary.BigEndian, &k); err != nil || n != len(name) {
		return
	}
	about := k.chunk()
	e, err := track.Decode(about.pos, value)
	if err != nil {
		e = track.Entry{Pos: about.pos, Stale: true}
		snap.track[about] = &trackChange{Entry: e}
	}
	snap.remembered[k.Dim] = append(snap.remembered[k.Dim], e)
}

// doubtTrack has every remembered chunk surveyed again. A block that LevelDB has lost
// may have hidden older entries.
func (snap *snapshot) doubtTrack() {
	for _, entries := range snap.remembered {
		for i := range entries {
			entries[i].Stale = true
		}
	}
}

// Keep fills m with the track that was saved for the world of l, and returns its keeper,
// whose changes l saves from then on, and which l closes. signal is as in track.Config.
// It is called once, before the world runs or in one of its transactions.
func (l *Ledger) Keep(m *track.Memory, signal func(*world.Tx, cube.Pos) track.Signal) *track.Keeper {
	s := l.store
	s.saver.mu.Lock()
	saved := s.staged.remembered[l.dim]
	if s.Writes() {
		// It comes back, as it then is, when the world closes.
		delete(s.staged.remembered, l.dim)
	}
	s.saver.mu.Unlock()
	l.keeper = track.NewKeeper(m, track.Config{Saved: saved, Read: l.Read, Synchronous: l.synchronous, Forgetful: !s.Writes(), Signal: signal})
	return l.keeper
}

// Read returns the chunk at pos as the world of l would load it, with no other effect.
// Any goroutine may call it.
func (l *Ledger) Read(pos world.ChunkPos) (*chunk.Column, error) {
	return l.store.readColumn(pos, l.dimension)
}

// collectTrack takes the changes to the track, to be staged with the chunks that they
// were found in. It belongs to the world.
func (l *Ledger) collectTrack() {
	if l.keeper == nil {
		return
	}
	changes := l.keeper.Changes()
	l.store.saver.mu.Lock()
	defer l.store.saver.mu.Unlock()
	for _, e := range changes {
		l.freshTrack = append(l.freshTrack, &trackChange{Entry: e})
	}
}

// stopSurveys waits for the last chunk that is read for a world that has closed.
func (l *Ledger) stopSurveys() {
	if l.keeper != nil {
		l.keeper.Close()
	}
}

// returnTrack leaves the track of a world that has closed for the next of its dimension.
// The saver's lock must be held.
func (l *Ledger) returnTrack() {
	if l.keeper != nil && l.store.Writes() {
		l.store.staged.remembered[l.dim] = l.keeper.Entries()
	}
}
