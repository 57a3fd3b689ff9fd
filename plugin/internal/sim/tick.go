package sim

import (
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/leash"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

// tick is the world tick handler. Trains and carts go in the order that they came, so the
// same world gives the same result every time.
func (w *World) tick(worldTx *world.Tx) {
	start := time.Now()
	w.clock.ticked()
	w.clock.wanted.Store(false)

	tx := w.load(worldTx)
	w.routing.Dispatch(tx)
	w.move(tx)
	w.apply(tx)
	w.publish(tx)

	w.cost += (time.Since(start) - w.cost) / vehicle.TicksPerSecond
}

// load takes in the carts, chunks and track that have come or changed, and lets locomotives
// take the fuel for this tick. Handlers run here, and may do anything.
func (w *World) load(worldTx *world.Tx) *vehicle.Tx {
	tx := w.enter(worldTx)
	w.track.Update(worldTx)
	w.lookBeyond(tx)
	tx.StartTick()
	w.dropEndedTrains()
	newRules := w.rules != tx.Rules
	w.rules = tx.Rules
	for _, t := range w.trains {
		if t.asleep && !newRules {
			continue
		}
		w.awake = append(w.awake, t)
		// One that stands out of sight would never claim its track under new rules.
		t.claimed = t.claimed && (!newRules || t.Active())
		t.claimOnce(tx)
		t.Refuel(tx)
	}
	return tx
}

// move is the physics. It calls no handler, and changes no block.
func (w *World) move(tx *vehicle.Tx) {
	for trains := range slices.Chunk(w.awake, prefetchTrains) {
		prefetch(trains)
		for _, t := range trains {
			t.move(tx)
		}
	}
	land := tx.LandInView()
	for _, c := range tx.Carts.Loose() {
		if !c.Movable() {
			continue
		}
		trailer.Expire(c)
		leash.Expire(tx, c)
		if !c.HasTag(vehicle.TagTrainMove) {
			c.Step(tx, land, c.Drive())
		}
	}
}

// apply lets carts and the world act on each other. Handlers run here, and may do anything.
func (w *World) apply(tx *vehicle.Tx) {
	tx.ApplyMoves()
	for _, t := range w.awake {
		t.apply(tx)
	}
	w.routing.PutBackAbandoned(tx.Tx)
	tx.ApplyContact()
	w.portals.Tick(tx)
	tx.SyncEntities()
}

// publish tells viewers what has happened, and asks for the land and the tick that come next.
func (w *World) publish(tx *vehicle.Tx) {
	holdsLand := w.keepSmelteries(tx)
	waiting := holdsLand || w.track.Pending() || w.arriving.any.Load() || w.portals.Busy() || w.routing.Charting()
	busy := waiting || w.track.Watching()
	for _, t := range w.awake {
		t.ShowLeashes(tx)
		t.display.Update(tx, &t.Engine, &t.journey)
		tx.Show(t.Carts())
		busy = t.endTick(tx) || busy
		holdsLand, waiting = holdsLand || t.ticket.Held(), waiting || !t.ticket.Idle()
	}
	loose := tx.Carts.Loose()
	for i := range loose {
		tx.Show(loose[i : i+1])
	}
	tx.EndTick()
	w.publishSnapshot()

	clear(w.awake)
	w.awake = w.awake[:0]
	w.timekeeper.set(holdsLand || tx.Carts.Entities() > 0)
	w.clock.secluded.Store(!waiting && w.clock.watched == 0 && tx.Carts.Entities() == 0)
	if busy {
		w.wake()
	}
}
