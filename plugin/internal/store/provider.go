package store

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/df-mc/goleveldb/leveldb"
	"github.com/dragonfly-trains/trains/plugin/cart"
)

// chunkKey names a chunk of a dimension.
type chunkKey struct {
	dim int32
	pos world.ChunkPos
}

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

// SaveSettings ends every save of a world, even one that stores no chunk, so it is
// when a failed write is tried again.
func (s *Store) SaveSettings(set *world.Settings) {
	if db, ok := s.Provider.(*mcdb.DB); ok {
		// It reads them with no lock, while another world's tick may be writing them.
		set.Lock()
		db.SaveSettings(set)
		set.Unlock()
	} else {
		s.Provider.SaveSettings(set)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retry()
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
		s.mu.Lock()
		if len(s.held) > 0 {
			s.commit()
		}
		s.mu.Unlock()
		// A failure has been logged, and the chunks stay held until the next save.
		_ = s.Flush()
	})
}

// LoadColumn loads a chunk, takes over the carts that the game saved in it, and has
// the ledger's world told if there are carts to bring back.
func (s *Store) LoadColumn(pos world.ChunkPos, dim world.Dimension) (col *chunk.Column, err error) {
	key := chunkKey{dimensionID(dim), pos}
	s.mu.Lock()
	l, held := s.ledgers[key.dim], s.held[key]
	s.mu.Unlock()

	if held != nil {
		col, err = held.open(s.blocks, dim, s.conf.Log)
	} else {
		s.lane(dim).Lock()
		col, err = s.Provider.LoadColumn(pos, dim)
		s.lane(dim).Unlock()
	}
	// A chunk that is not found is generated; after any other error, none arrives.
	if l == nil || err != nil && !errors.Is(err, leveldb.ErrNotFound) {
		return col, err
	}
	if err == nil {
		col.Entities = slices.DeleteFunc(col.Entities, func(e chunk.Entity) bool { return l.adopt(pos, e) })
	}
	l.world.Loading(pos, l.expect(pos))
	return col, err
}

// StoreColumn stores a chunk without its carts. It is also when carts are saved:
// it is the only call by which a provider learns which world is saving.
func (s *Store) StoreColumn(pos world.ChunkPos, dim world.Dimension, col *chunk.Column) error {
	key := chunkKey{dimensionID(dim), pos}
	col.Entities = slices.DeleteFunc(col.Entities, func(e chunk.Entity) bool { return cart.Live(e.Data) })

	s.mu.Lock()
	l := s.ledgers[key.dim]
	if l == nil {
		s.mu.Unlock()
		return s.storeColumn(pos, dim, col)
	}
	awaited, entangled := l.entangled[pos]
	if awaited {
		l.awaited--
	}
	hold := s.disk != nil && (entangled || s.held[key] != nil)
	delete(l.entangled, pos)
	if hold {
		s.held[key] = newColumn(col, s.blocks)
		l.fresh[key] = s.held[key]
	}
	s.mu.Unlock()

	var err error
	if !hold {
		err = s.storeColumn(pos, dim, col)
	}
	l.save()
	return err
}

func (s *Store) storeColumn(pos world.ChunkPos, dim world.Dimension, col *chunk.Column) error {
	s.lane(dim).Lock()
	defer s.lane(dim).Unlock()
	return s.Provider.StoreColumn(pos, dim, col)
}

// dimension returns the dimension with the ID given, which may be a host's own.
func (s *Store) dimension(id int32) (world.Dimension, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l := s.ledgers[id]; l != nil {
		return l.dimension, true
	}
	return world.DimensionByID(int(id))
}

// pass gives the chunks of snap, which is safely on the disk, to the world's own provider.
func (s *Store) pass(snap *snapshot) error {
	for key, held := range snap.columns {
		dim, ok := s.dimension(key.dim)
		if !ok {
			return fmt.Errorf("chunk %v is of the unknown dimension %d", key.pos, key.dim)
		}
		col, err := held.open(s.blocks, dim, s.conf.Log)
		if err != nil {
			return err
		}
		if err := s.storeColumn(key.pos, dim, col); err != nil {
			return err
		}
	}
	// Until the store has forgotten a chunk, nothing newer may bypass it.
	rest := *snap
	rest.columns = nil
	if err := s.disk.save(&rest, s.conf.Log); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, col := range snap.columns {
		col.passed = true
	}
	passed := func(_ chunkKey, col *column) bool { return col.passed }
	maps.DeleteFunc(s.held, passed)
	maps.DeleteFunc(s.staged.columns, passed)
	return nil
}
