// Package freight does the load, unload and fuel steps of a timetable. It moves stacks between
// a train and the hoppers along it, decides when a step is over, and says what land that takes.
package freight

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/timetable"
)

const (
	// turnTicks is the time between two stacks that one hopper moves.
	turnTicks = 8
	// quietTicks is how long nothing has to move before no more is expected. Beside a furnace at
	// work it is smeltingTicks, twice the time that one takes over an item.
	quietTicks, smeltingTicks = 40, 400
)

// Stop is the station at which a train stands.
type Stop interface {
	// Calling reports whether the train is still there. A handler may remove or re-route it.
	Calling() bool
	// MayLoad reports whether the station lets the train take its goods.
	MayLoad(tx *vehicle.Tx) bool
	// Admits reports whether the train's lock lets a hopper trade with it.
	Admits(tx *vehicle.Tx, hopper cube.Pos) bool
	// Offers reports whether whoever placed a hopper lets the train take from it here.
	Offers(tx *vehicle.Tx, hopper cube.Pos) bool
	// Allow asks the host about a transfer, whose Station it fills in. A handler may do anything.
	Allow(tx *vehicle.Tx, t locomotive.Transfer) bool
}

// Trade is one train's dealings with its stops. None of it is saved: after a restart a step
// goes on from what is in the carts. The zero Trade is at the beginning of a step.
type Trade struct {
	progress
	docks      []dock
	Smelteries Smelteries
}

// progress is how a step is going.
type progress struct {
	// rest counts the ticks to the next turn.
	rest int
	// quiet counts the ticks of turns since anything moved, and unseen those since there was land for one.
	quiet, unseen int
	// lookAt is the tick of the next look, should the train let go of its land. A cold one gets no turns meanwhile.
	lookAt int64
	holdup locomotive.Holdup
}

// Begin starts a new step.
func (t *Trade) Begin() { t.progress = progress{} }

// Holdup returns what keeps the train from finishing its step.
func (t *Trade) Holdup() locomotive.Holdup { return t.holdup }

// Trades reports whether a step with the action a is one for Work.
func Trades(a timetable.Action) bool {
	return a == timetable.Load || a == timetable.Unload || a == timetable.Fuel
}

// Work does one tick of a step, and reports whether that is over. Handlers run here.
func (t *Trade) Work(tx *vehicle.Tx, train *locomotive.Engine, step timetable.Step, stop Stop) (done bool) {
	if t.rest > 0 {
		t.rest--
		return false
	}
	t.rest = turnTicks - 1
	k, smelting := task{step, train}, t.noteSmelteries(tx, train)
	if k.finished() {
		return true
	}
	if !landInView(tx, train) {
		t.unseen += turnTicks
		if t.unseen > smeltingTicks && t.holdup.Kind == locomotive.NoHoldup {
			t.holdup.Kind = locomotive.NoLand
		}
		return false
	}

	round := turn{task: k, tx: tx, stop: stop, revision: train.Revision()}
	t.docks = appendDocks(t.docks[:0], tx, train)
	for _, d := range t.docks {
		round.serve(d)
	}
	t.unseen, t.lookAt, t.holdup = 0, tx.Tick()+lookTicks, locomotive.Holdup{}
	if round.moved || round.upset {
		t.quiet = 0
		return false
	}
	t.quiet += turnTicks
	if t.quiet < quietTicks || smelting && t.quiet < smeltingTicks && round.hoppers > 0 {
		return false
	}
	kind := round.holdup()
	if kind != locomotive.NoHoldup {
		t.holdup = locomotive.Holdup{Kind: kind, Item: step.Item}
	}
	return kind == locomotive.NoHoldup
}

// holdup returns why the train has to stay, although nothing has moved in t or for a while before.
func (t *turn) holdup() locomotive.HoldupKind {
	switch {
	case t.hoppers == 0 && t.foreign:
		return locomotive.HopperForeign
	case t.hoppers == 0 && t.loads():
		return locomotive.NoLoader
	case t.hoppers == 0:
		return locomotive.NoUnloader
	case t.untrusted:
		return locomotive.NotTrusted
	case t.content():
		return locomotive.NoHoldup
	case t.vetoed:
		return locomotive.Vetoed
	case t.locked == t.hoppers:
		return locomotive.HoppersLocked
	case t.Action == timetable.Fuel:
		return locomotive.NoFuel
	case t.Action == timetable.Load:
		return locomotive.NoCargo
	}
	return locomotive.NoRoom
}

// content reports whether the step may end with what has been moved.
func (t *turn) content() bool {
	s := t.stock()
	switch {
	case t.Action == timetable.Fuel:
		return s.stacks > 0 || s.empty == 0
	case t.Action == timetable.Load && t.Completely:
		// What would top up the last stacks of a mixed load may never come.
		return s.empty == 0 && (t.Item == "" || t.surplus)
	}
	return !t.Completely
}
