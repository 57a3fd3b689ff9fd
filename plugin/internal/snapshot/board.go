package snapshot

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// maxChanged is the most changed chunks that are noted between two snapshots. Beyond that,
// nobody is likely to be looking, and the next snapshot copies the track afresh.
const maxChanged = 4096

// Board is where a world publishes its snapshots. Any goroutine may call Ask and Await, and the
// rest belongs to the world's.
type Board struct {
	// asked is nil unless a snapshot is wanted, and spares a tick the lock.
	asked atomic.Pointer[[]Sign]

	mu sync.Mutex
	// published is closed by the next Publish.
	published chan struct{}
	latest    *World

	watching bool
	// changed holds the chunks that differ from track. It is nil if there is no track to differ from.
	changed      map[world.ChunkPos]*track.Chunk
	signsChanged bool
	track        Track
	stations     []track.Station
}

// Ask has a snapshot published at the end of the next tick, with the departures of some stations.
func (b *Board) Ask(departures []Sign) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.published == nil {
		b.published = make(chan struct{})
	}
	b.asked.Store(&departures)
}

// Await returns the snapshot that was asked for or, once ctx ends, the one before. That may be nil.
func (b *Board) Await(ctx context.Context) *World {
	b.mu.Lock()
	published := b.published
	b.mu.Unlock()
	if published != nil {
		select {
		case <-published:
		case <-ctx.Done():
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.latest
}

// Asked reports whether a snapshot is wanted, and with the departures of which stations.
func (b *Board) Asked() (departures []Sign, ok bool) {
	if asked := b.asked.Load(); asked != nil {
		return *asked, true
	}
	return nil, false
}

// Publish answers Ask with w, to which it adds the track of m and its stations.
func (b *Board) Publish(w World, m *track.Memory, stations func() []track.Station) {
	b.catchUp(m, stations)
	w.Track, w.Stations = b.track, b.stations

	b.mu.Lock()
	defer b.mu.Unlock()
	b.asked.Store(nil)
	close(b.published)
	b.latest, b.published = &w, nil
}

func (b *Board) catchUp(m *track.Memory, stations func() []track.Station) {
	if !b.watching {
		b.watching = true
		m.Watch(b.note)
	}
	switch {
	case b.changed == nil:
		b.track, b.signsChanged = Track(nil).with(m.All()), true
		b.changed = map[world.ChunkPos]*track.Chunk{}
	case len(b.changed) > 0:
		b.track = b.track.with(maps.All(b.changed))
		clear(b.changed)
	}
	if b.signsChanged {
		b.stations, b.signsChanged = stations(), false
	}
}

func (b *Board) note(pos world.ChunkPos, old, now *track.Chunk) {
	if b.changed == nil || len(b.changed) == maxChanged {
		b.changed = nil
		return
	}
	b.changed[pos] = now
	b.signsChanged = b.signsChanged || hasSigns(old) || hasSigns(now)
}

func hasSigns(c *track.Chunk) bool { return c != nil && len(c.Signs) > 0 }
