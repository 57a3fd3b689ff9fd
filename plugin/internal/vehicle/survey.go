package vehicle

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// pruneTicks is the time after which a chunk that no cart has been near is let go. One
	// that is loaded is dearer to take up again, and is kept for pruneLoadedTicks.
	pruneTicks, pruneLoadedTicks = 100, 1200
	// tickReach is further, in blocks, than a cart's nose can get from its centre in a tick
	// in which it makes up time.
	tickReach = 2*railphysics.TopSpeed + 1
)

// surroundings is what the carts of a loaded chunk may meet in this tick, besides blocks
// and each other.
type surroundings struct {
	// surveyed is the tick for which watched and plain hold.
	surveyed int64
	// watched is set if the broadcaster has a viewer here, and plain holds the others.
	watched bool
	plain   []world.Viewer
	// filed is set while the chunk is in Registry.filed.
	filed bool
	// walkers are the players and mobs in reach of here.
	walkers []walker
	litter  litter
	// littered is the last tick in which a stack that lies in or next to this chunk
	// appeared or moved, and derailed the last in which a laden cart in reach of here
	// was off the rails. They spare hopper carts most of their searches.
	littered, derailed int64
}

// walker is a player or a mob, for the length of one tick.
type walker struct {
	entity.Living
	box cube.BBox
}

// StartTick ends the load phase: it finds the viewers, walkers and dropped items near carts.
func (tx *Tx) StartTick() {
	r := tx.Carts
	if !r.AllTicked() {
		tx.CheckEntities()
	}
	r.compactLists()
	r.forgetFiled()
	if r.tick%pruneTicks == 0 {
		r.prune()
	}
	for ch := range r.land.Inhabited(func(a *area) bool { return a.carts > 0 }) {
		tx.survey(ch)
	}
}

// fileIn returns a, which is about to be told of something that holds for this tick only.
func (r *Registry) fileIn(a *area) *area {
	if !a.filed {
		a.filed, r.filed = true, append(r.filed, a)
	}
	return a
}

// forgetFiled takes the walkers and dropped items of the last tick out of their chunks.
func (r *Registry) forgetFiled() {
	for _, a := range r.filed {
		clear(a.walkers)
		a.filed, a.walkers, a.littered = false, a.walkers[:0], 0
		a.litter.restart()
	}
	clear(r.filed)
	clear(r.walkers)
	r.filed, r.walkers = r.filed[:0], r.walkers[:0]
}

// AllTicked reports whether Dragonfly has ticked every entity in this tick, so that none
// is out of view or has been tampered with.
func (r *Registry) AllTicked() bool { return r.ticked == r.entities && !r.listsStale }

func (tx *Tx) survey(ch *chunk) {
	r, a := tx.Carts, &ch.Data
	if a.entities > 0 {
		r.sortViewers(ch)
	}
	// The world has just filed every entity by its position, as we have the carts.
	if len(ch.Column.Entities) != int(a.entities) {
		for _, h := range ch.Column.Entities {
			tx.fileEntity(ch, h)
		}
	}
	if newest := a.litter.newest; newest > 0 {
		x, z := float64(ch.Pos[0]<<4), float64(ch.Pos[1]<<4)
		r.inReach(cube.Box(x, 0, z, x+16, 0, z+16), func(a *area) { a.littered = max(a.littered, newest) })
	}
}

func (r *Registry) prune() {
	for _, ch := range r.land.Loaded() {
		if ch.Data.entities > 0 {
			r.around(ch.Pos, func(*chunk) {})
		}
	}
	keepLoaded := r.tick%pruneLoadedTicks != 0
	r.land.Prune(func(ch *chunk) bool { return ch.Data.carts > 0 || keepLoaded && ch.Column != nil })
}

// releaseLand lets go of unloaded chunks and spent entities once no entity is left, as no
// tick may come to do that. It must not be called from within a tick.
func (r *Registry) releaseLand() {
	if r.entities > 0 || !r.listsStale {
		return
	}
	r.compactLists()
	r.forgetFiled()
	r.filed, r.walkers, r.found, r.traffic, r.drive = nil, nil, nil, traffic{}, railphysics.Drive{}
	r.mover = railphysics.Mover{Traffic: &r.traffic, Rules: r.mover.Rules}
	for _, c := range r.busy {
		c.busy = false
	}
	r.busy = nil
	r.land.Clear(func(ch *chunk) { ch.Data.surroundings = surroundings{} })
}

// fileEntity files the entity of h, which is in ch, with the chunks whose carts may meet
// it in this tick.
func (tx *Tx) fileEntity(ch *chunk, h *world.EntityHandle) {
	r, t := tx.Carts, h.Type()
	if _, isCart := t.(EntityType); isCart || t == entity.ItemType && r.hoppers == 0 {
		return
	}
	e, ok := h.Entity(tx.Tx)
	if !ok {
		return
	}
	if t == entity.ItemType {
		r.fileIn(&ch.Data).litter.add(e.(*entity.Ent), r.tick)
		return
	}
	l, ok := e.(entity.Living)
	if !ok || l.Dead() || r.riders[h.UUID()] != nil {
		return
	}
	if g, ok := e.(interface{ GameMode() world.GameMode }); ok && !g.GameMode().HasCollision() {
		return
	}
	w := walker{l, t.BBox(e).Translate(e.Position())}
	r.walkers = append(r.walkers, w)
	r.inReach(w.box, func(a *area) { a.walkers = append(a.walkers, w) })
}

// inReach calls f for each loaded chunk from which a cart could get to box within a tick.
func (r *Registry) inReach(box cube.BBox, f func(*area)) {
	box = box.Grow(tickReach)
	low, high := terrain.ChunkOf(cube.PosFromVec3(box.Min())), terrain.ChunkOf(cube.PosFromVec3(box.Max()))
	for x := low[0]; x <= high[0]; x++ {
		for z := low[1]; z <= high[1]; z++ {
			if ch := r.land.Held(x, z); ch != nil && ch.Column != nil {
				f(r.fileIn(&ch.Data))
			}
		}
	}
}

// InView reports whether c has an entity in a chunk that has a viewer, as of the last
// StartTick or RefreshLand.
func (c *Cart) InView() bool { return c.data != nil && c.chunk.InView }

// OnKnownLand reports whether the chunk that c is in is loaded or remembered.
func (c *Cart) OnKnownLand() bool { return c.chunk.Known() }

// RefreshLand looks again at which carts are in view. No tick comes once none is.
func (tx *Tx) RefreshLand() { tx.Carts.land.Loaded() }
