package sim

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/guard"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// loadPatience is the ticks after which a chunk that was read is given up on. It may have
// been read only to be searched.
const loadPatience = 200

// arrivingChunks is the chunks that a world has read, and has yet to be seen to add.
type arrivingChunks struct {
	any atomic.Bool
	mu  sync.Mutex
	// until holds the tick up to which each is looked for, or 0 before the first look.
	until map[world.ChunkPos]int64
}

func (a *arrivingChunks) add(pos world.ChunkPos) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.until == nil {
		a.until = map[world.ChunkPos]int64{}
	}
	a.until[pos] = 0
	a.any.Store(true)
}

// take returns the chunks that have arrived, in a fixed order.
func (a *arrivingChunks) take(tx *vehicle.Tx) (arrived []world.ChunkPos) {
	if !a.any.Load() {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for pos, until := range a.until {
		switch {
		case terrain.Loaded(tx.Tx, pos):
			arrived = append(arrived, pos)
			delete(a.until, pos)
		case until == 0:
			a.until[pos] = tx.Tick() + loadPatience
		case until <= tx.Tick():
			delete(a.until, pos)
		}
	}
	a.any.Store(len(a.until) > 0)
	slices.SortFunc(arrived, func(a, b world.ChunkPos) int { return slices.Compare(a[:], b[:]) })
	return arrived
}

// enter returns the Tx for a transaction of w, once w has taken in the carts and the chunks
// that have come since the last.
func (w *World) enter(worldTx *world.Tx) *vehicle.Tx {
	tx := w.carts.In(worldTx)
	for _, pos := range w.arriving.take(tx) {
		w.track.Loaded(pos)
		tx.ChunkLoaded(pos)
		guard.KeepDropsNear(worldTx, pos)
	}
	w.portals.Expire()
	for _, rec := range w.ledger.TakeArrivals() {
		w.restore(tx, rec)
	}
	tx.SyncEntities()
	return tx
}
