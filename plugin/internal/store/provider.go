package store

import (
	"fmt"
	"maps"
	"slices"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin/cart"
)

// chunkKey names a chunk of a dimension.
type chunkKey struct {
	dim int32
	pos world.ChunkPos
}

// importKey names an entity that the game saved, by the ID that it gave it.
type importKey struct {
	dim int32
	id  int64
}

func dimensionID(dim world.Dimension) int32 {
	id, _ := world.DimensionID(dim)
	return int32(id)
}

// SetBlockRegistry is called by each world as it opens. The first call finishes
// any save that a crash cut short.
func (s *Store) SetBlockRegistry(blocks world.BlockRegistry) {
	if p, ok := s.Provider.(interface{ SetBlockRegistry(world.BlockRegistry) }); ok {
		p.SetBlockRegistry(blocks)
	}
	s.starting.Do(func() {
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
		s.io.RLock()
		col, err = s.Provider.LoadColumn(pos, dim)
		s.io.RUnlock()
	}
	if l == nil {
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
	col.Entities = slices.DeleteFunc(col.Entities, func(e chunk.Entity) bool { return e.Data[cart.Unsaved] != nil })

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
	s.io.Lock()
	defer s.io.Unlock()
	return s.Provider.StoreColumn(pos, dim, col)
}

// pass gives chunks that are safely in the store to the world's own provider.
func (s *Store) pass(columns map[chunkKey]*column) error {
	for key, held := range columns {
		dim, ok := world.DimensionByID(int(key.dim))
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
	if err := s.disk.forget(columns); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, col := range columns {
		col.passed = true
	}
	passed := func(_ chunkKey, col *column) bool { return col.passed }
	maps.DeleteFunc(s.held, passed)
	maps.DeleteFunc(s.staged.columns, passed)
	return nil
}
