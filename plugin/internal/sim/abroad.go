package sim

import (
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// beyondPortals returns the world that the Nether portals of w lead to, or nil. Any goroutine may call it.
func (w *World) beyondPortals() *World {
	if far := w.server.worldOf(w.carts.World().PortalDestination(world.Nether)); far != w {
		return far
	}
	return nil
}

func (w *World) farRouting() *routing.Control {
	if far := w.beyondPortals(); far != nil {
		return far.routing
	}
	return nil
}

// lookBeyond has the track beyond the portals of w found, if a train may be routed over it.
func (w *World) lookBeyond(tx *vehicle.Tx) {
	if tx.Tick()%vehicle.TicksPerSecond != 0 || !w.routing.MayCross() {
		return
	}
	for pos := range w.routing.Portals {
		w.portals.Scout(pos)
	}
	if w.synchronous {
		w.chartBeyond()
	}
}

func (w *World) survey(pos world.ChunkPos) {
	w.track.Want(pos)
	w.wake()
}

// chartBeyond has the world beyond the portals of w look at its track, if it is synchronous.
// Such a world has no ticks of its own until it has a cart.
func (w *World) chartBeyond() {
	far := w.beyondPortals()
	if far == nil || !far.synchronous {
		return
	}
	far.carts.World().Do(func(worldTx *world.Tx) {
		tx := far.enter(worldTx)
		far.track.Update(worldTx)
		for far.track.Pending() {
			far.track.Update(worldTx)
		}
		far.routing.Refresh(tx)
	})
}
