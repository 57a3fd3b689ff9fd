package track

import "github.com/df-mc/dragonfly/server/world"

// Changes returns the entries that have changed since it was last called. A Forgetful
// world has none.
func (k *Keeper) Changes() (changed []Entry) {
	if len(k.unsaved) == 0 {
		return nil
	}
	for pos, was := range k.unsaved {
		if e := k.entry(pos, k.memory.chunks[pos]); e.Stale != was.Stale || !e.Chunk.equal(was.Chunk) {
			changed = append(changed, e)
		}
	}
	k.unsaved = map[world.ChunkPos]Entry{}
	return changed
}

// Entries returns all that is remembered, as Config.Saved takes it.
func (k *Keeper) Entries() []Entry {
	entries := make([]Entry, 0, len(k.memory.chunks))
	for pos, c := range k.memory.chunks {
		entries = append(entries, k.entry(pos, c))
	}
	return entries
}

// entry returns the entry for c at pos. One that is not remembered needs no mark: the
// rails that lead to it call for its survey again.
func (k *Keeper) entry(pos world.ChunkPos, c *Chunk) Entry {
	s := k.surveys[pos]
	return Entry{pos, c, c != nil && s != nil && s.stale}
}

// willChange notes that the entry at pos, which has held c, may have to be saved.
func (k *Keeper) willChange(pos world.ChunkPos, c *Chunk) {
	if _, noted := k.unsaved[pos]; !noted && !k.conf.Forgetful {
		k.unsaved[pos] = k.entry(pos, c)
	}
}
