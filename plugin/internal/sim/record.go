package sim

import (
	"slices"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin/internal/guard"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// storeWorld is a World as its store sees it.
type storeWorld struct{ *World }

func (w storeWorld) Loading(pos world.ChunkPos) {
	w.carts.ChunkLoading(pos)
	w.arriving.add(pos)
	w.wake()
}

func (w storeWorld) Stored(pos world.ChunkPos, col *chunk.Column) {
	w.carts.ChunkStored()
	w.track.Stored(pos, col)
	w.wake()
}

func (w storeWorld) Saving(tx *world.Tx) {
	w.enter(tx).CheckEntities()
	guard.KeepDrops(tx)
}

func (w storeWorld) Standing(data player.Config) player.Config {
	return w.carts.Standing(data.UUID, data)
}

func (w storeWorld) Records() []store.Record {
	records := make([]store.Record, 0, len(w.trains))
	for c := range w.carts.All() {
		switch t := trainOf(c); {
		case t == nil && !c.Discarded():
			records = append(records, record(c))
		case t != nil && c == t.Locomotive():
			records = t.appendRecords(records)
		}
	}
	return records
}

// appendRecords appends the record of t. If the host has discarded one of its carts since
// the last tick, those behind it are saved loose.
func (t *train) appendRecords(records []store.Record) []store.Record {
	rec, carts := record(t.Locomotive()), t.Carts()
	gap := slices.IndexFunc(carts, (*vehicle.Cart).Discarded)
	if gap < 0 {
		return append(records, rec)
	}
	for i := gap + 1; i < len(carts); i++ {
		if !carts[i].Discarded() {
			records = append(records, store.Record{Carts: []vehicle.State{rec.Carts[i].Loose()}})
		}
	}
	if gap == 0 {
		return records
	}
	rec.Carts, rec.Train.Rake.Links = rec.Carts[:gap], rec.Train.Rake.Links[:gap-1]
	return append(records, rec)
}

// record returns the record of a loose cart, or of a locomotive and its train.
func record(c *vehicle.Cart) store.Record {
	t := trainOf(c)
	if t == nil {
		return store.Record{Carts: []vehicle.State{c.State()}}
	}
	rec := store.Record{Carts: make([]vehicle.State, len(t.Carts())), Train: &store.Train{Call: t.call.State, Journey: t.journey.State()}}
	rec.Train.Fire, rec.Train.Rake = t.State()
	rec.Train.Fire = t.controls.Saved(rec.Train.Fire)
	for i, c := range t.Carts() {
		rec.Carts[i] = c.State()
	}
	return rec
}

// restore adds the carts of rec to w.
func (w *World) restore(tx *vehicle.Tx, rec *store.Record) {
	carts := make([]*vehicle.Cart, len(rec.Carts))
	for i, s := range rec.Carts {
		carts[i] = tx.Add(s)
	}
	if rec.Carts[0].PortalWait == vehicle.PortalCooldown {
		w.portals.Emerge(tx, carts[0])
	}
	if t := trainOf(carts[0]); t != nil {
		t.Restore(tx, rec.Train.Fire, rec.Train.Rake, carts[1:])
		t.call.State = rec.Train.Call
		t.journey.Restore(rec.Train.Journey)
	}
}
