package track

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/google/uuid"
)

// What one Update may do.
const (
	// scansPerTick is the loaded chunks that are scanned on request.
	scansPerTick = 8
	// sortsPerTick is the requests that are looked at, for loaded chunks or others.
	sortsPerTick = 512
	// patrolEvery is the ticks between scans of loaded chunks that nothing has asked for.
	patrolEvery = 4
	// samplesPerTick is the chunks in which the signals at signs are read.
	samplesPerTick = 4
)

// maxScanned bounds ScanLoaded.
const maxScanned = 1024

// Config describes the world that a Keeper looks after.
type Config struct {
	// Saved is what was remembered when the world last closed.
	Saved []Entry
	// Read returns a chunk as the world would load it, without generating it. It is
	// called on another goroutine, unless Synchronous is set.
	Read        func(world.ChunkPos) (*chunk.Column, error)
	Synchronous bool
	// Forgetful is set for a world whose blocks may be lost as their chunk unloads.
	Forgetful bool
	// Signal reads the redstone at a sign or at points. It returns SignalUnknown if
	// that hangs on land that is not loaded.
	Signal func(*world.Tx, cube.Pos) Signal
}

// Keeper keeps a Memory true to its world. All but Close belong to that world's goroutine.
type Keeper struct {
	memory *Memory
	conf   Config
	ticks  int

	// surveys holds the survey that is outstanding for each chunk. Each waits in requested,
	// and then, if its chunk is not loaded, in unread. Any other that is met there is void.
	surveys           map[world.ChunkPos]*survey
	requested, unread []*survey
	reader            reader

	// live is the remembered chunks that were last seen loaded, and signed those with signs.
	live, signed rota
	// barren is the chunks that were wanted, and had nothing to remember.
	barren map[world.ChunkPos]bool
	// unsaved holds each entry that may have changed, as Changes last left it.
	unsaved map[world.ChunkPos]Entry
}

// NewKeeper fills m, which must be empty, with what was saved, and takes up the surveys
// that were unfinished.
func NewKeeper(m *Memory, conf Config) *Keeper {
	saved := conf.Saved
	conf.Saved = nil
	k := &Keeper{
		memory: m, conf: conf,
		surveys: map[world.ChunkPos]*survey{}, barren: map[world.ChunkPos]bool{}, unsaved: map[world.ChunkPos]Entry{},
	}
	for _, e := range saved {
		m.set(e.Pos, e.Chunk)
		if e.Stale {
			k.request(e.Pos).stale = true
		}
	}
	for _, e := range saved {
		for _, d := range directions {
			if beside := next(e.Pos, d); e.Chunk.touches(d) && m.chunks[beside] == nil {
				k.request(beside)
			}
		}
	}
	m.Watch(k.follow)
	return k
}

// Memory returns the memory that k keeps.
func (k *Keeper) Memory() *Memory { return k.memory }

// Stored scans col, which the world is storing as the chunk at pos.
func (k *Keeper) Stored(pos world.ChunkPos, col *chunk.Column) {
	k.memory.learn(pos, k.memory.site(pos).scanStored(col))
	k.scanned(pos)
}

// Loaded tells k that the world has loaded the chunk at pos, which may have been
// edited or generated since it was last seen.
func (k *Keeper) Loaded(pos world.ChunkPos) {
	if k.memory.chunks[pos] != nil || k.barren[pos] || k.Surveying(pos) {
		delete(k.barren, pos)
		k.request(pos)
	}
}

// Changed has the chunk at pos scanned soon, as after a change to a rail or a sign.
func (k *Keeper) Changed(pos world.ChunkPos) { k.request(pos) }

// Want has the chunk at pos surveyed, unless it is remembered or has been found to
// have no track. It may be called at every tick for a chunk that a cart stands in.
func (k *Keeper) Want(pos world.ChunkPos) {
	if k.memory.chunks[pos] != nil || k.barren[pos] {
		return
	}
	if !k.Surveying(pos) {
		k.request(pos)
	}
	k.surveys[pos].wanted = true
}

// Written scans the sign at pos, on which writer has just written.
func (k *Keeper) Written(tx *world.Tx, pos cube.Pos, writer uuid.UUID) {
	in := terrain.ChunkOf(pos)
	if !k.scan(tx, in) {
		return
	}
	if s, ok := k.memory.Sign(pos); ok {
		s.Writer = writer
		k.memory.set(in, k.memory.chunks[in].withSign(s))
	}
}

// ScanLoaded scans at once the loaded track that is joined to the chunk at from, and the
// chunks beside it, up to maxScanned chunks.
func (k *Keeper) ScanLoaded(tx *world.Tx, from world.ChunkPos) {
	found := map[world.ChunkPos]bool{from: true}
	for todo := []world.ChunkPos{from}; len(todo) > 0 && len(found) <= maxScanned; todo = todo[1:] {
		k.scan(tx, todo[0])
		for _, d := range directions {
			if beside := next(todo[0], d); !found[beside] && k.memory.chunks[todo[0]].touches(d) {
				found[beside], todo = true, append(todo, beside)
			}
		}
	}
}

// Update does a tick's share of the work. It comes before anything reads the memory
// in that tick.
func (k *Keeper) Update(tx *world.Tx) {
	if k.conf.Forgetful && !k.conf.Synchronous {
		k.live.serve(len(k.live.order), func(pos world.ChunkPos) bool { return k.keepIfLoaded(tx, pos) })
	}
	k.sortRequests(tx)
	k.readUnloaded(tx)
	k.ticks++
	if k.ticks%patrolEvery == 0 {
		// Dragonfly tells nobody of a new wall, or of copper that ages.
		k.live.serve(1, func(pos world.ChunkPos) bool { return k.memory.chunks[pos] != nil && k.scan(tx, pos) })
	}
	k.signed.serve(samplesPerTick, func(pos world.ChunkPos) bool { return k.sample(tx, pos) })
}

// Pending reports whether any survey is outstanding, and so needs more calls of Update.
func (k *Keeper) Pending() bool { return len(k.surveys) > 0 }

// Watching reports whether Update has anything to do: surveys, or loaded track that may change.
func (k *Keeper) Watching() bool { return k.Pending() || len(k.live.order) > 0 }

// Surveying reports whether a survey of the chunk at pos is outstanding.
func (k *Keeper) Surveying(pos world.ChunkPos) bool { return k.surveys[pos] != nil }

// Close returns once k has stopped reading chunks. Any goroutine may call it, after
// the last Update.
func (k *Keeper) Close() { k.reader.close() }

// scan scans the chunk at pos, and reports whether it is loaded.
func (k *Keeper) scan(tx *world.Tx, pos world.ChunkPos) bool {
	if !k.memory.Scan(tx, pos) {
		return false
	}
	k.sampleLocks(tx, pos)
	k.scanned(pos)
	return true
}

// scanned notes that the chunk at pos has been scanned as the world has it.
func (k *Keeper) scanned(pos world.ChunkPos) {
	k.endSurvey(pos)
	if c := k.memory.chunks[pos]; c != nil {
		k.live.add(pos)
		if len(c.Signs) > 0 {
			k.signed.add(pos)
		}
	}
}

// keepIfLoaded reports whether the chunk at pos is still loaded. If not, it is forgotten
// until a survey tells what the provider has.
func (k *Keeper) keepIfLoaded(tx *world.Tx, pos world.ChunkPos) bool {
	if terrain.Loaded(tx, pos) {
		return true
	}
	if c := k.memory.chunks[pos]; c != nil {
		k.request(pos).former = c
		k.memory.set(pos, nil)
	}
	return false
}

// follow has the neighbours surveyed that a change to the chunk at pos concerns. That
// is how the whole of a railway is found from any part of it.
func (k *Keeper) follow(pos world.ChunkPos, old, now *Chunk) {
	k.willChange(pos, old)
	delete(k.barren, pos)
	for _, d := range directions {
		if !old.sameBorder(now, d) {
			beside := next(pos, d)
			k.willChange(beside, k.memory.chunks[beside])
			k.request(beside).stale = true
		}
	}
}

// sample reads the signals in the chunk at pos, and reports whether it is still loaded
// and has signs.
func (k *Keeper) sample(tx *world.Tx, pos world.ChunkPos) bool {
	c := k.memory.chunks[pos]
	if c == nil || len(c.Signs) == 0 || !terrain.Loaded(tx, pos) {
		return false
	}
	for _, s := range c.Signs {
		if !k.memory.nearRail(s.Pos) {
			continue
		}
		if signal := k.conf.Signal(tx, s.Pos); signal != SignalUnknown && signal != s.Signal {
			s.Signal = signal
			k.memory.set(pos, k.memory.chunks[pos].withSign(s))
		}
	}
	return true
}
