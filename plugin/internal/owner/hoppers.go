package owner

import (
	"maps"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/google/uuid"
)

// Placers holds who placed each hopper of a world. It never changes.
type Placers struct{ Of map[cube.Pos]uuid.UUID }

// Hoppers remembers who placed the hopper blocks of one world, and belongs to its goroutine.
type Hoppers struct {
	placers map[cube.Pos]uuid.UUID
	// saved is nil after a change.
	saved *Placers
}

// Placer returns who placed the hopper at pos, if a player is known to have.
func (h *Hoppers) Placer(pos cube.Pos) (uuid.UUID, bool) {
	id, ok := h.placers[pos]
	return id, ok
}

// Place notes who has placed a hopper at pos.
func (h *Hoppers) Place(pos cube.Pos, placer uuid.UUID) {
	if h.placers == nil {
		h.placers = map[cube.Pos]uuid.UUID{}
	}
	h.placers[pos], h.saved = placer, nil
}

// Forget notes that there is no hopper at pos.
func (h *Hoppers) Forget(pos cube.Pos) {
	if _, ok := h.placers[pos]; ok {
		delete(h.placers, pos)
		h.saved = nil
	}
}

// Placers returns what is to be saved: the same pointer until something changes.
func (h *Hoppers) Placers() *Placers {
	if h.saved == nil {
		h.saved = &Placers{maps.Clone(h.placers)}
	}
	return h.saved
}

// Restore makes h what was saved.
func (h *Hoppers) Restore(saved *Placers) { h.placers, h.saved = maps.Clone(saved.Of), saved }
