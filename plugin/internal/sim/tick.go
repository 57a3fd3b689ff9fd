package sim

import (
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
	tx := w.load(worldTx)
	w.dispatch(tx)
	w.move(tx)
	w.apply(tx)
	w.publish(tx)
	w.cost += (time.Since(start) - w.cost) / vehicle.TicksPerSecond
}

// load takes in the carts and chunks that have come, looks around the carts, and lets
// locomotives take the fuel for this tick. Handlers run here, and may do anything.
func (w *World) load(worldTx *world.Tx) *vehicle.Tx {
	tx := w.enter(worldTx)
	tx.StartTick()
	w.dropEndedTrains()
	for _, t := range w.trains {
		t.Refuel(tx)
	}
	return tx
}

// dispatch decides how fast each train may go. It moves nothing, and calls no handler.
func (w *World) dispatch(tx *vehicle.Tx) {
	w.claimForNewTrains(tx)
	for _, t := range w.trains {
		if t.Prepare(tx) {
			t.lookAhead(tx)
			w.running = append(w.running, t)
		}
	}
}

// move is the physics. It calls no handler, and changes no block.
func (w *World) move(tx *vehicle.Tx) {
	for _, t := range w.running {
		t.Move(tx)
	}
	for _, c := range tx.Carts.Loose() {
		if !c.Movable() {
			continue
		}
		trailer.Expire(c)
		leash.Expire(tx, c)
		if !c.HasTag(vehicle.TagTrainMove) {
			c.Step(tx, c.Drive())
		}
	}
}

// apply lets carts and the world act on each other. Handlers run here, and may do anything.
func (w *World) apply(tx *vehicle.Tx) {
	tx.ApplyMoves()
	for _, t := range w.running {
		if !t.Locomotive().Dead() {
			t.call.Serve(tx, &t.Engine)
			t.Apply(tx)
		}
	}
	tx.ApplyContact()
	w.portals.Tick(tx)
	tx.SyncEntities()
}

// publish tells viewers what has happened, and asks for the land that the next tick needs.
func (w *World) publish(tx *vehicle.Tx) {
	for _, t := range w.trains {
		t.ShowLeashes(tx)
		tx.Show(t.Carts())
		t.keepLand(tx)
	}
	loose := tx.Carts.Loose()
	for i := range loose {
		tx.Show(loose[i : i+1])
	}
	clear(w.running)
	w.running = w.running[:0]
	tx.EndTick()
}
