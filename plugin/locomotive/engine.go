package locomotive

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/leash"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

// Engine is a Train as the plugin's own tick drives it. Hosts have no use for it.
type Engine = engine

// engine takes a train through the phases of a tick: Refuel, Prepare, any calls of Limit and
// Yield, then Move, Apply and ShowLeashes.
type engine struct {
	loco *vehicle.Cart
	// carts is the locomotive and then its trailers.
	carts   []*vehicle.Cart
	rake    trailer.Rake
	fire    Fire
	handler func() Handler
	// describe, if not nil, adds to a Summary.
	describe func(Summary) Summary

	limit speedLimit
	// waited counts the ticks for which it has been held up.
	waited int
	jump   jump
	// step is what happened to the locomotive in its last tick.
	step            railphysics.Result
	halted, blocked bool
	// derailed is set from when the locomotive comes to rest on the ground until it is on
	// rails again, however it is pushed about meanwhile.
	derailed bool
	// justParked and justDerailed are set until Apply has told of them.
	justParked, justDerailed bool

	// revision counts changes of the train's make-up or heading, and turns the latter alone.
	revision, turns int
	leashes         leash.Chain
	tender          tender
	// refused is the last cart that a lock kept from coupling, so that this is told once.
	refused int64
}

// NewEngine returns the Engine of the furnace cart loco, for the plugin's own use.
func NewEngine(loco *vehicle.Cart, handler func() Handler) Engine {
	e := engine{loco: loco, carts: []*vehicle.Cart{loco}, handler: handler, revision: 1, derailed: aground(loco.Body())}
	e.rake.Trail.Sync(loco.Body())
	return e
}

// DescribeWith has f add to every Summary of the train.
func (e *engine) DescribeWith(f func(Summary) Summary) { e.describe = f }

// Train returns e as hosts see it.
func (e *engine) Train() *Train { return (*Train)(e) }

// Locomotive returns the furnace cart.
func (e *engine) Locomotive() *vehicle.Cart { return e.loco }

// Carts returns the locomotive and then its trailers. The slice never changes.
func (e *engine) Carts() []*vehicle.Cart { return e.carts }

// Fire returns the state of the furnace.
func (e *engine) Fire() Fire { return e.fire }

// Trail returns the way that the train came.
func (e *engine) Trail() *railphysics.Trail { return &e.rake.Trail }

// Tail returns the reading of the Trail's odometer at the last cart.
func (e *engine) Tail() float64 { return e.rake.Tail() }

// Revision returns a count that goes up whenever the train gains or loses a cart, or turns.
func (e *engine) Revision() int { return e.revision }

// Turns returns how often the train has turned since its world opened.
func (e *engine) Turns() int { return e.turns }

// Straddles reports whether the locomotive has entered the cell at pos, and the last cart has not.
func (e *engine) Straddles(pos cube.Pos) bool {
	return slices.ContainsFunc(e.rake.Trail.Spans, func(s railphysics.Span) bool { return s.Pos() == pos && s.Start > e.Tail() })
}

// Turn is Train.Turn.
func (e *engine) Turn(*vehicle.Tx) bool {
	if e.loco.Dead() || !e.rake.Turn(e.loco) {
		return false
	}
	e.turns++
	e.revision++
	return true
}

// Apply tells of what the tick has done to the train, and has it shed and couple carts.
func (e *engine) Apply(tx *vehicle.Tx) {
	if e.justParked {
		e.justParked = false
		e.handler().HandlePark(tx.Tx, e.Train())
	}
	if e.justDerailed {
		e.justDerailed = false
		e.tellDerailed(tx)
	}
	e.shed(tx)
	if e.fire.Fuel > 0 {
		e.couple(tx, tx.KnownLand(), tx.Rules.Trains.MaxTrailers)
	}
}

// ShowLeashes shows the leashes, if the train has changed or they are due to be refreshed.
func (e *engine) ShowLeashes(tx *vehicle.Tx) { e.leashes.Update(tx, e.carts, e.revision) }

// State returns all that is saved of the train besides its carts.
func (e *engine) State() (Fire, trailer.State) { return e.fire, e.rake.State() }

// Restore makes a new train the one that was saved, with the trailers given.
func (e *engine) Restore(tx *vehicle.Tx, fire Fire, rake trailer.State, trailers []*vehicle.Cart) {
	e.fire = fire
	e.loco.ShowLit(fire.Lit)
	e.rake.Restore(rake, e.loco, trailers)
	e.setCarts(tx, append(e.carts, trailers...))
}

func (e *engine) setCarts(tx *vehicle.Tx, carts []*vehicle.Cart) {
	// With no room to grow into, the slice stays as it is for whoever is going through it.
	e.carts = slices.Clip(carts)
	e.revision++
	e.assignRoles(tx)
}
