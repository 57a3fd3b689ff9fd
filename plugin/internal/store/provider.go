package store

import (
	"errors"
	"slices"
	"sync"

	"github.com/df-mc/dragonfly/server/player"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/df-mc/goleveldb/leveldb"
)

// chunkKey names a chunk of a dimension.
type chunkKey struct {
	dim int32
	pos world.ChunkPos
}

// key returns the name of the chunk's entry of the kind given.
func (k chunkKey) key(kind byte) key {
	return key{kind, k.dim, int64(k.pos[0])<<32 | int64(uint32(k.pos[1]))}
}

// chunk returns the chunk that the entry k is about.
func (k key) chunk() chunkKey { return chunkKey{k.Dim, world.ChunkPos{int32(k.ID >> 32), int32(k.ID)}} }

func dimensionID(dim world.Dimension) int32 {
	id, _ := world.DimensionID(dim)
	return int32(id)
}

func (s *Store) lane(dim world.Dimension) *sync.Mutex {
	return &s.lanes[uint(dimensionID(dim))%uint(len(s.lanes))]
}

// Settings returns the settings of the worlds. Those of a saved store all get the
// same, or Dragonfly would have each of them close it.
func (s *Store) Settings() *world.Settings { return s.settings() }

// SaveSettings ends every save of a world. If the saver did not ask for that one, a host
// did or the world is closing, and the other worlds have to follow.
func (s *Store) SaveSettings(set *world.Settings) {
	s.saveSettings(set)
	if !s.Writes() {
		return
	}
	sv := s.saver
	sv.mu.Lock()
	defer sv.mu.Unlock()
	v := sv.visit
	if v == nil {
		sv.request()
		return
	}
	v.ends++
	if v.copied && v.loader != nil {
		v.ledger.stageColumns(v.spilt)
	}
	if v.ends > 1 {
		sv.request()
	}
}

func (s *Store) saveSettings(set *world.Settings) {
	if db, ok := s.Provider.(*mcdb.DB); ok {
		// It reads them with no lock, while another world's tick may be writing them.
		set.Lock()
		defer set.Unlock()
		db.SaveSettings(set)
		return
	}
	s.Provider.SaveSettings(set)
}

// SetBlockRegistry is called by each world as it opens. The first call finishes
// any save that a crash cut short.
func (s *Store) SetBlockRegistry(blocks world.BlockRegistry) {
	s.starting.Do(func() {
		// Only once, since the first world may be loading chunks when the next opens.
		if p, ok := s.Provider.(interface{ SetBlockRegistry(world.BlockRegistry) }); ok {
			p.SetBlockRegistry(blocks)
		}
		s.blocks = blocks
		s.saver.mu.Lock()
		defer s.saver.mu.Unlock()
		if s.Writes() && len(s.held) > 0 {
			s.saver.enqueue(s)
			// A failure has been logged, and the chunks stay held until the next save.
			_ = s.saver.awaitWriter()
		}
	})
}

// LoadColumn loads a chunk, takes over the carts that the game saved in it, and tells
// the ledger's world.
func (s *Store) LoadColumn(pos world.ChunkPos, dim world.Dimension) (col *chunk.Column, err error) {
	s.saver.mu.Lock()
	l := s.ledgers[dimensionID(dim)]
	s.saver.mu.Unlock()

	col, err = s.readColumn(pos, dim)
	// A chunk that is not found is generated; after any other error, none arrives.
	if l == nil || err != nil && !errors.Is(err, leveldb.ErrNotFound) {
		return col, err
	}
	if err == nil {
		col.Entities = slices.DeleteFunc(col.Entities, func(e chunk.Entity) bool { return l.adopt(pos, e) })
	}
	l.noteRead(pos)
	l.world.Loading(pos)
	return col, err
}

// readColumn returns the latest state of a chunk that has been stored.
func (s *Store) readColumn(pos world.ChunkPos, dim world.Dimension) (*chunk.Column, error) {
	s.saver.mu.Lock()
	held := s.held[chunkKey{dimensionID(dim), pos}]
	s.saver.mu.Unlock()
	if held != nil {
		return held.open(s.blocks, dim, s.saver.log)
	}
	s.lane(dim).Lock()
	defer s.lane(dim).Unlock()
	return s.Provider.LoadColumn(pos, dim)
}

// Unsaved is the NBT of an entity that is to be kept out of its chunk's record, which
// Dragonfly copies over its own. It reuses one of Dragonfly's keys, since a ninth would make
// that grow a map for each entity.
var Unsaved = map[string]any{"Age": unsavedMark{}}

type unsavedMark struct{}

func unsaved(data map[string]any) bool {
	_, ok := data["Age"].(unsavedMark)
	return ok
}

// StoreColumn holds a chunk, without its carts, until it has been written with them.
func (s *Store) StoreColumn(pos world.ChunkPos, dim world.Dimension, col *chunk.Column) error {
	key, sv := chunkKey{dimensionID(dim), pos}, s.saver
	col.Entities = slices.DeleteFunc(col.Entities, func(e chunk.Entity) bool {
		// Dragonfly stores the players in a chunk too, and cannot read them back.
		return unsaved(e.Data) || e.Data["identifier"] == player.Type.EncodeEntity()
	})
	sv.mu.Lock()
	l, closed := s.ledgers[key.dim], s.closed
	sv.mu.Unlock()
	if l != nil {
		l.world.Stored(pos, col)
	}
	if l == nil || closed || !s.Writes() {
		return s.storeColumn(pos, dim, col)
	}

	l.collectTrack()
	held := newColumn(col, s.blocks)
	sv.mu.Lock()
	s.held[key], l.fresh[key] = held, held
	v := sv.visit
	witnessed := v != nil && v.ledger == l && v.loader != nil && v.witness == pos && !v.copied
	if !l.synchronous && (v == nil || v.ledger != l || v.ends > 0) {
		// It is unloading, and would otherwise stay in memory until the next automatic save.
		sv.request()
	}
	sv.mu.Unlock()
	if witnessed {
		v.copy()
	}
	return nil
}
