package sim

import (
	"slices"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/chunkloader"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/station"
	"github.com/dragonfly-trains/trains/plugin/internal/ui"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// train is a train with what the railway keeps for it.
type train struct {
	locomotive.Engine
	world  *World
	ahead  headway.Lookahead
	claims headway.Claims
	call   station.Call
	// claimed is set once it has told other trains where it stands.
	claimed bool
	// ticket is nil unless the train keeps its land loaded.
	ticket *chunkloader.Ticket
}

func (w *World) newTrain(loco *vehicle.Cart) vehicle.Train {
	t := &train{world: w, Engine: locomotive.NewEngine(loco, func() locomotive.Handler { return w.server.handler() })}
	w.trains, w.byID[loco.ID()] = append(w.trains, t), t
	return t
}

// trainOf returns the train that c is in, or nil.
func trainOf(c *vehicle.Cart) *train {
	t, _ := c.Train().(*train)
	return t
}

// Click implements vehicle.Train.
func (t *train) Click(tx *vehicle.Tx, p *player.Player) {
	cabEnabled := func() bool { return t.world.server.rules().Railway.Cab }
	if p.Sneaking() && cabEnabled() {
		ui.OpenCab(p, t.Train(), cabEnabled)
		return
	}
	t.Feed(tx, p)
}

// Lose implements vehicle.Train.
func (t *train) Lose(tx *vehicle.Tx, c *vehicle.Cart) {
	if c == t.Locomotive() {
		delete(t.world.byID, c.ID())
		t.world.line.Release(&t.claims)
		t.releaseLand(tx.Tx)
		// No tick may come to take it off the list.
		t.world.scheduleSync()
	}
	t.Engine.Lose(tx, c)
}

// Wake implements vehicle.Train.
func (t *train) Wake(tx *vehicle.Tx) { tx.Later(t.keepLand) }

func (w *World) dropEndedTrains() {
	if len(w.trains) != len(w.byID) {
		w.trains = slices.DeleteFunc(w.trains, func(t *train) bool { return w.byID[t.Locomotive().ID()] != t })
	}
}

// claimForNewTrains has the trains that have just been loaded claim their track. Claims are
// not saved, and without them one train would run blind at the next for a tick.
func (w *World) claimForNewTrains(tx *vehicle.Tx) {
	for _, t := range w.trains {
		if !t.claimed && t.Locomotive().Attached() {
			t.claimed = true
			t.lookAhead(tx)
		}
	}
}

// lookAhead has t brake for the stations and the trains ahead of it.
func (t *train) lookAhead(tx *vehicle.Tx) {
	railway := &tx.Rules.Railway
	if railway.Stations || railway.KeepDistance {
		t.ahead.Update(tx.Land(), &t.Engine)
	}
	if railway.Stations {
		t.call.Plan(tx.Land(), &t.Engine, &t.ahead)
	} else {
		t.call = station.Call{}
	}
	if railway.KeepDistance {
		t.world.line.KeepDistance(&t.claims, &t.Engine, &t.ahead)
	} else {
		t.world.line.Release(&t.claims)
	}
}

// keepLand keeps the land around t loaded if it is under way, and lets go if not.
func (t *train) keepLand(tx *vehicle.Tx) {
	railway := &tx.Rules.Railway
	if railway.Unattended && t.UnderWay() {
		t.ticket = t.world.server.places.Keep(tx.Tx, t.ticket, railway.MaxUnattended, t.Locomotive().Position(), len(t.Carts())-1)
	} else {
		t.releaseLand(tx.Tx)
	}
}

// releaseLand gives up the ticket of t. tx is nil if its world has closed.
func (t *train) releaseLand(tx *world.Tx) {
	if t.ticket != nil {
		t.world.server.places.Release(tx, t.ticket)
		t.ticket = nil
	}
}
