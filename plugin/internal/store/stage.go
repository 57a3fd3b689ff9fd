package store

import (
	"maps"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
)

// longestLoad is far more than a world takes to add a chunk that has been read.
const longestLoad = time.Minute

// loadedChunk returns any chunk that the world of tx has loaded.
func (l *Ledger) loadedChunk(tx *world.Tx) (found world.ChunkPos, ok bool) {
	sv := l.store.saver
	sv.mu.Lock()
	defer sv.mu.Unlock()
	for pos, since := range l.read {
		if terrain.Loaded(tx, pos) {
			found, ok = pos, true
		} else if time.Since(since) > longestLoad {
			delete(l.read, pos)
		}
	}
	return found, ok
}

// stageCarts makes the carts of the world, as they are now, part of the next write,
// along with the players given and those who have quit there. It belongs to the world.
func (l *Ledger) stageCarts(players []*savedPlayer) {
	loaded := l.world.Records()
	l.collectTrack()
	s, sv := l.store, l.store.saver
	sv.mu.Lock()
	defer sv.mu.Unlock()

	records := make([]*Record, len(loaded), len(loaded)+len(l.arrivals))
	for i := range loaded {
		records[i] = &loaded[i]
	}
	s.staged.records[l.dim] = append(records, l.arrivals...)
	l.stageHoppers()
	maps.Copy(s.staged.imported, l.imported)
	clear(l.imported)
	if sv.players != nil {
		for _, p := range slices.Concat(players, l.quit) {
			sv.players.stage(p)
		}
	}
	l.quit, l.owed = nil, false
}

// stageColumns makes the chunks that the world has stored part of the next write, with
// its track and the items given lying in them. The saver's lock must be held.
func (l *Ledger) stageColumns(spilt map[world.ChunkPos][]droppedItem) {
	for key, col := range l.fresh {
		for _, d := range spilt[key.pos] {
			col.drop(d)
		}
		l.store.staged.columns[key] = col
	}
	clear(l.fresh)
	for _, c := range l.freshTrack {
		l.store.staged.track[chunkKey{l.dim, c.Pos}] = c
	}
	l.freshTrack = nil
}

// stage stages the carts and chunks of a world that has just stored all of those.
func (l *Ledger) stage() {
	l.stageCarts(nil)
	sv := l.store.saver
	sv.mu.Lock()
	defer sv.mu.Unlock()
	l.stageColumns(nil)
}

// finish stages what the world of l left when it closed.
func (l *Ledger) finish() {
	l.finishing.Do(func() {
		l.stopSurveys()
		l.stage()
		sv := l.store.saver
		sv.mu.Lock()
		defer sv.mu.Unlock()
		l.finished = true
		l.returnTrack()
	})
}

// Provider returns the provider for the world of l.
func (l *Ledger) Provider() world.Provider {
	if l.synchronous && l.store.Writes() {
		return synchronousProvider{l.store, l}
	}
	return l.store
}

// synchronousProvider writes a synchronous world whenever its host saves it.
type synchronousProvider struct {
	*Store
	ledger *Ledger
}

func (p synchronousProvider) SaveSettings(set *world.Settings) {
	p.saveSettings(set)
	p.ledger.stage()
	p.saver.mu.Lock()
	defer p.saver.mu.Unlock()
	p.saver.commit()
}
