package track

import (
	"sync"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
)

// readsPerBatch is the most chunks that are read between two looks at the results.
const readsPerBatch = 128

// survey is a request to look at a chunk, wherever its blocks are.
type survey struct {
	pos world.ChunkPos
	reasons
	// sorted is set once it has been found that the chunk is not loaded.
	sorted bool
}

// reasons is what a survey hands on to one that takes its place.
type reasons struct {
	// stale is set if it must outlast a restart, and wanted if a cart waits for it.
	stale, wanted bool
	// former is what has been forgotten of the chunk, for the sake of its signs.
	former *Chunk
}

// request returns a survey of the chunk at pos that has yet to begin. Any that has begun
// is void, as it may have seen an older chunk or older neighbours.
func (k *Keeper) request(pos world.ChunkPos) *survey {
	old := k.surveys[pos]
	if old != nil && !old.sorted {
		return old
	}
	s := &survey{pos: pos}
	if old != nil {
		s.reasons = old.reasons
	}
	k.surveys[pos], k.requested = s, append(k.requested, s)
	return s
}

// endSurvey ends any survey of the chunk at pos, which has just been scanned.
func (k *Keeper) endSurvey(pos world.ChunkPos) {
	s, c := k.surveys[pos], k.memory.chunks[pos]
	if s == nil {
		return
	}
	if s.stale {
		k.willChange(pos, c)
	}
	delete(k.surveys, pos)
	switch {
	case c == nil && s.wanted:
		k.barren[pos] = true
	case c != nil && s.former != nil:
		k.memory.set(pos, c.heirOf(s.former))
	}
	if len(k.surveys) == 0 {
		// A map never shrinks, and the first survey of a large railway makes it large.
		k.surveys, k.requested, k.unread = map[world.ChunkPos]*survey{}, nil, nil
	}
}

// sortRequests scans the requested chunks that are loaded, and queues the rest to be read.
func (k *Keeper) sortRequests(tx *world.Tx) {
	for sorts, scans := 0, 0; len(k.requested) > 0 && sorts < sortsPerTick && scans < scansPerTick; sorts++ {
		s := k.requested[0]
		k.requested = k.requested[1:]
		switch {
		case k.surveys[s.pos] != s:
		case k.scan(tx, s.pos):
			scans++
		default:
			s.sorted, k.unread = true, append(k.unread, s)
		}
	}
}

// readUnloaded takes in the batch that has been read, if any, and starts the next.
func (k *Keeper) readUnloaded(tx *world.Tx) {
	if k.reader.busy.Load() {
		return
	}
	k.takeIn(tx)
	for len(k.unread) > 0 && len(k.reader.batch) < readsPerBatch {
		s := k.unread[0]
		k.unread = k.unread[1:]
		if k.surveys[s.pos] == s {
			k.reader.batch = append(k.reader.batch, reading{survey: s, site: k.memory.site(s.pos)})
		}
	}
	switch {
	case len(k.reader.batch) == 0:
	case k.conf.Synchronous:
		k.reader.run(k.conf.Read)
		k.takeIn(tx)
	default:
		k.reader.start(k.conf.Read)
	}
}

func (k *Keeper) takeIn(tx *world.Tx) {
	for _, r := range k.reader.batch {
		pos := r.site.pos
		if k.surveys[pos] != r.survey {
			continue
		}
		if terrain.Loaded(tx, pos) {
			k.request(pos)
			continue
		}
		// A chunk that was generated and never stored will be generated the same again.
		if known := k.memory.chunks[pos]; r.seen || known == nil || known == blank {
			k.memory.learn(pos, r.found)
		}
		k.endSurvey(pos)
	}
	k.reader.batch = nil
}

// reading is the survey of a chunk that is not loaded.
type reading struct {
	survey *survey
	site   site
	found  *Chunk
	// seen is false if the provider has no such chunk, or cannot read it. A train that
	// gets there loads it, and the world then reports any error.
	seen bool
}

// reader reads and scans one batch of chunks at a time.
type reader struct {
	// batch belongs to the reader's goroutine while busy is set.
	batch        []reading
	busy, closed atomic.Bool
	running      sync.WaitGroup
}

func (r *reader) start(read func(world.ChunkPos) (*chunk.Column, error)) {
	r.busy.Store(true)
	r.running.Go(func() {
		r.run(read)
		// A batch that was cut short must never be taken in.
		r.busy.Store(r.closed.Load())
	})
}

func (r *reader) run(read func(world.ChunkPos) (*chunk.Column, error)) {
	for i := 0; i < len(r.batch) && !r.closed.Load(); i++ {
		job := &r.batch[i]
		if col, err := read(job.site.pos); err == nil {
			job.found, job.seen = job.site.scanStored(col), true
		} else {
			job.found = job.site.unseen()
		}
	}
}

func (r *reader) close() {
	r.closed.Store(true)
	r.running.Wait()
}
