package sim

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/guard"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// This file keeps the carts of a world up to date with its store and its chunks.

const (
	// syncDelay is about the time that a chunk takes to load.
	syncDelay = time.Second / vehicle.TicksPerSecond
	// loadPatience is the syncs after which a chunk that was read is given up on. It may
	// have been read only to be searched.
	loadPatience = 200
)

// arrivingChunks is the chunks that a world has read, and has yet to be seen to add.
type arrivingChunks struct {
	any atomic.Bool
	mu  sync.Mutex
	// patience holds what is left of loadPatience for each.
	patience map[world.ChunkPos]int
}

func (a *arrivingChunks) add(pos world.ChunkPos) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.patience == nil {
		a.patience = map[world.ChunkPos]int{}
	}
	a.patience[pos] = loadPatience
	a.any.Store(true)
}

// take returns the chunks that have arrived, and takes spent off the patience of the rest.
func (a *arrivingChunks) take(tx *world.Tx, spent int) (arrived []world.ChunkPos) {
	if !a.any.Load() {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for pos, left := range a.patience {
		switch {
		case terrain.Loaded(tx, pos):
			arrived = append(arrived, pos)
			delete(a.patience, pos)
		case left <= spent:
			delete(a.patience, pos)
		default:
			a.patience[pos] = left - spent
		}
	}
	a.any.Store(len(a.patience) > 0)
	return arrived
}

// enter returns the Tx for a transaction of w, once w has taken in what has come since the last.
func (w *World) enter(worldTx *world.Tx) *vehicle.Tx { return w.catchUp(worldTx, 0) }

func (w *World) catchUp(worldTx *world.Tx, patienceSpent int) *vehicle.Tx {
	tx := w.carts.In(worldTx)
	for _, rec := range w.ledger.TakeArrivals() {
		w.restore(tx, rec)
	}
	for _, pos := range w.arriving.take(worldTx, patienceSpent) {
		tx.ChunkLoaded(pos)
		guard.KeepDropsNear(worldTx, pos)
	}
	tx.SyncEntities()
	w.timekeeper.set(w.carts.Entities() > 0)
	return tx
}

// scheduleSync has sync called soon. It may be called from any goroutine. A synchronous
// world cannot be reached that way, and catches up in its next tick instead.
func (w *World) scheduleSync() {
	if w.started.Load() && !w.synchronous && !w.syncScheduled.Swap(true) {
		w.carts.World().DoAfter(syncDelay, func(tx *world.Tx) {
			w.syncScheduled.Store(false)
			w.sync(tx)
		})
	}
}

// sync does what cannot wait for a tick, since none comes until a cart is in view.
func (w *World) sync(worldTx *world.Tx) {
	tx := w.catchUp(worldTx, 1)
	w.dropEndedTrains()
	for _, t := range w.trains {
		t.keepLand(tx)
	}
	if w.arriving.any.Load() {
		w.scheduleSync()
	}
}
