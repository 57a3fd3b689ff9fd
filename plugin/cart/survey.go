package cart

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// pruneEvery is the ticks after which chunks that no cart has been near are let go.
	pruneEvery = 1200
	// tickReach is further than a cart's nose can get from its centre in one tick.
	tickReach = railphysics.TopSpeed + 1
)

// walker is a player or a mob, for the length of one tick.
type walker struct {
	entity.Living
	box cube.BBox
}

// Survey starts a tick: it finds the viewers, walkers and dropped items near carts.
func (y *Yard) Survey(tx *world.Tx) {
	y.Enter(tx)
	if y.ticks%pruneEvery == 0 {
		y.prune()
	}
	clear(y.walkers)
	y.walkers = y.walkers[:0]
	chunks := y.land.All()
	for _, ch := range chunks {
		a := &ch.Data
		if len(a.walkers) > 0 {
			clear(a.walkers)
			a.walkers = a.walkers[:0]
		}
		a.litter.restart()
		a.littered = 0
	}
	for _, ch := range chunks {
		if ch.Data.carts > 0 {
			y.invite(ch)
		}
		// The world has just filed every entity by its position, as we have the carts.
		if ch.Column != nil && len(ch.Column.Entities) != ch.Data.carts {
			for _, h := range ch.Column.Entities {
				y.notice(ch, h)
			}
		}
		if newest := ch.Data.litter.newest; newest > 0 {
			x, z := float64(ch.Pos[0]<<4), float64(ch.Pos[1]<<4)
			y.reach(cube.Box(x, 0, z, x+16, 0, z+16), func(a *area) { a.littered = max(a.littered, newest) })
		}
	}
}

func (y *Yard) prune() {
	for _, ch := range y.land.All() {
		if ch.Data.carts > 0 {
			y.around(ch.Pos, func(*chunk) {})
		}
	}
	y.land.Prune()
}

// notice files the entity of h, which is in ch, with the chunks whose carts may meet
// it this tick.
func (y *Yard) notice(ch *chunk, h *world.EntityHandle) {
	t := h.Type()
	if _, ours := t.(*entityType); ours || t == entity.ItemType && y.hoppers == 0 {
		return
	}
	e, ok := h.Entity(y.tx)
	if !ok {
		return
	}
	if t == entity.ItemType {
		ch.Data.litter.add(e.(*entity.Ent), y.ticks)
		return
	}
	l, ok := e.(entity.Living)
	if !ok || l.Dead() || y.riders[h.UUID()] != nil {
		return
	}
	if g, ok := e.(interface{ GameMode() world.GameMode }); ok && !g.GameMode().HasCollision() {
		return
	}
	box := t.BBox(e).Translate(e.Position())
	w := walker{l, box}
	y.walkers = append(y.walkers, w)
	y.reach(box, func(a *area) { a.walkers = append(a.walkers, w) })
}

// reach calls f for each chunk from which a cart could get to box within a tick.
func (y *Yard) reach(box cube.BBox, f func(*area)) {
	box = box.Grow(tickReach)
	low, high := terrain.ChunkOf(cube.PosFromVec3(box.Min())), terrain.ChunkOf(cube.PosFromVec3(box.Max()))
	for x := low[0]; x <= high[0]; x++ {
		for z := low[1]; z <= high[1]; z++ {
			if ch := y.land.Held(world.ChunkPos{x, z}); ch != nil {
				f(&ch.Data)
			}
		}
	}
}
