package sim

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/chunkloader"
	"github.com/dragonfly-trains/trains/plugin/internal/driving"
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/portal"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/internal/station"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/ui"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// train is a train with what the railway keeps for it.
type train struct {
	// claimed is set once it has told other trains where it stands, asleep while it has no
	// entities and nothing to do, and ran if it has moved in this tick and is still there.
	claimed, asleep, ran bool
	world                *World
	locomotive.Engine

	ahead    headway.Lookahead
	claims   headway.Claims
	call     station.Call
	journey  routing.Journey
	controls driving.Controls
	display  ui.Display
	passage  portal.Passage
	needs    chunkloader.Needs
	ticket   chunkloader.Ticket
	// stuckSeconds counts how long it has been stuck, until that is reported.
	stuckSeconds int
	// obstacle is the stranger's train that it is about to put aside, if any.
	obstacle *train
}

func (w *World) newTrain(loco *vehicle.Cart) vehicle.Train {
	t := &train{world: w, Engine: locomotive.NewEngine(loco, func() locomotive.Handler { return w.server.handler() })}
	t.journey.Join(w.routing, &t.Engine, &t.call)
	t.controls = driving.NewControls(&t.Engine, &t.journey)
	t.DescribeWith(func(s locomotive.Summary) locomotive.Summary {
		t.journey.Describe(&s)
		t.describePortal(&s)
		return s
	})
	w.trains, w.byID[loco.ID()] = append(w.trains, t), t
	// The survey then has a tick's start on the train.
	w.track.Want(terrain.ChunkOf(cube.PosFromVec3(loco.Position())))
	w.wake()
	return t
}

// trainOf returns the train that c is in, or nil.
func trainOf(c *vehicle.Cart) *train {
	t, _ := c.Train().(*train)
	return t
}

// Click implements vehicle.Train.
func (t *train) Click(tx *vehicle.Tx, p *player.Player) {
	if cab := t.Cab(); tx.Rules.Railway.Cab && cab.OpensOnClick(p) {
		cab.Open(p)
		return
	}
	t.Feed(tx, p)
}

// Lose implements vehicle.Train.
func (t *train) Lose(tx *vehicle.Tx, c *vehicle.Cart) {
	if c == t.Locomotive() {
		t.ran = false
		delete(t.world.byID, c.ID())
		t.journey.Leave()
		t.world.line.Release(&t.claims)
		t.world.server.places.Release(tx.Tx, &t.ticket)
		t.world.wake()
	}
	t.Engine.Lose(tx, c)
}

// TradesAtStops implements vehicle.Train.
func (t *train) TradesAtStops() bool { return t.journey.TradesAtStops() }

// Wake implements vehicle.Train.
func (t *train) Wake(*vehicle.Tx) {
	t.asleep = false
	t.world.wake()
}

func (w *World) dropEndedTrains() {
	if len(w.trains) != len(w.byID) {
		w.trains = slices.DeleteFunc(w.trains, func(t *train) bool { return w.byID[t.Locomotive().ID()] != t })
	}
}

// claimOnce has a train that has just been loaded claim its track. Claims are not saved, and
// without them one train would run blind at the next for a tick.
func (t *train) claimOnce(tx *vehicle.Tx) {
	if !t.claimed {
		t.claimed = true
		t.ahead.Update(tx.KnownLand(), &t.Engine)
		t.brake(tx)
	}
}

// move has t look ahead, brake and run. Doing each for all trains in turn would fetch every
// train and its track from memory three times.
func (t *train) move(tx *vehicle.Tx) {
	land := t.journey.Steer(t.prepare(tx))
	t.ran = land != nil
	if !t.ran {
		t.Halt()
		return
	}
	t.brake(tx)
	t.Move(tx, land)
	t.needs.Ran()
}

// prepare starts the tick of t. It returns the land that t may run on, or nil if t has to wait.
func (t *train) prepare(tx *vehicle.Tx) vehicle.Land {
	unattended := tx.Rules.Railway.Unattended && (t.Active() || t.released(tx) || t.journey.Pausing())
	if !unattended {
		t.needs.Clear()
		if !t.InView() {
			return nil
		}
	}
	t.Prepare(tx)
	t.journey.Request()
	t.ahead.Update(t.journey.Steer(tx.KnownLand()), &t.Engine)
	if !unattended {
		return tx.LandInView()
	}
	w := t.world
	switch t.needs.Update(tx, chunkloader.Scene{Train: &t.Engine, Ahead: &t.ahead, Ticket: &t.ticket, Track: w.track, Forgetful: w.forgetful, TradesAtStops: t.TradesAtStops()}) {
	case chunkloader.OnKnownLand:
		return tx.KnownLand()
	case chunkloader.InView:
		return tx.LandInView()
	case chunkloader.Blocked:
		t.Limit(0, locomotive.Blocked)
		return tx.KnownLand()
	}
	return nil
}

// released reports whether the rail that t is parked on has been powered.
func (t *train) released(tx *vehicle.Tx) bool {
	return t.Fire().Parked && tx.KnownLand().Cell(t.Locomotive().Body().Piece.Pos()).Boosts()
}

// brake has t brake for the stations and the trains ahead of it.
func (t *train) brake(tx *vehicle.Tx) {
	railway := &tx.Rules.Railway
	t.passage.Plan(tx, &t.Engine, &t.ahead, t.goesWhole(tx))
	switch {
	case t.journey.Driven():
		t.controls.Limit(tx, &t.ahead)
		t.journey.GiveWay(&t.ahead)
	case t.journey.Routed():
		t.journey.Obey(&t.ahead)
	case railway.Stations:
		t.call.Plan(tx.KnownLand(), &t.Engine, &t.ahead)
		t.journey.GiveWay(&t.ahead)
	default:
		t.call = station.Call{}
	}
	if railway.KeepDistance {
		t.world.line.KeepDistance(&t.claims, &t.Engine, &t.ahead)
	} else {
		t.world.line.Release(&t.claims)
	}
}

// apply has t call at stations, couple, and go through portals. A handler may end it on the way.
func (t *train) apply(tx *vehicle.Tx) {
	if t.ran {
		t.journey.Serve(tx)
	}
	if t.ran {
		t.controls.Apply(tx)
		t.Apply(tx)
		t.servePortal(tx)
		t.clearWay(tx)
	}
}

// endTick loads the land that t needs, and reports whether it needs the next tick too,
// whether or not it is in view.
func (t *train) endTick(tx *vehicle.Tx) (busy bool) {
	if t.Locomotive().Dead() {
		return true
	}
	unattended := tx.Rules.Railway.Unattended
	if sign, ok := t.call.NeedsLand(); ok && unattended && t.Active() {
		t.needs.Add(tx, sign)
	}
	if unattended {
		t.journey.KeepLand(tx, &t.needs)
	}
	t.world.server.places.Keep(tx, &t.ticket, &t.needs)
	busy = unattended && (t.Active() || t.journey.Trading() || t.journey.Pausing()) || !t.ticket.Idle()
	// Another train may power the rail of a parked one without loading all of its land.
	drowsy := !busy && !t.Locomotive().Attached() && !t.Fire().Parked
	counting := t.watchStuck(tx, drowsy)
	t.asleep, busy = drowsy && !counting, busy || counting
	return busy
}
