// Package locomotive makes a furnace cart the head of a train: it burns fuel,
// couples the carts behind it and pulls them.
//
// Every furnace cart has a Train, even with no trailers. A host gets one from the
// plugin and uses it in a transaction of its world:
//
//	train.SetFuel(tx, 5*time.Minute)
//	for _, c := range train.Trailers() {
//		fmt.Println(c.Kind(), c.Position())
//	}
package locomotive

import (
	"slices"

	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/leash"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
	"github.com/go-gl/mathgl/mgl64"
)

// Rules are the settings that the trains of a world obey.
type Rules struct {
	MaxTrailers int
	// Penalty is the share of the speed limit that each cart costs its train.
	Penalty float64
	// AutoPull takes fuel from the first trailer.
	AutoPull bool
	// Toggle lets powered rails light a furnace and put it out.
	Toggle  bool
	Leash   leash.Style
	Handler Handler
	// Lit is called when a player or a host lights a furnace, outside the tick.
	Lit func(tx *world.Tx, t *Train)
}

// Handler is told what happens to trains.
type Handler interface {
	// HandleCouple handles c being coupled to t. ctx.Cancel() leaves it free, and
	// it is not offered again until the two have parted.
	HandleCouple(ctx *world.Context, t *Train, c *cart.Cart)
	// HandleUncouple handles c having left t. Those behind the cart that why
	// applies to leave with it, for the same reason.
	HandleUncouple(tx *world.Tx, t *Train, c *cart.Cart, why trailer.Reason)
	// HandleRefuel handles t taking one item of fuel, from a player or from its
	// first trailer. ctx.Cancel() leaves the item where it is.
	HandleRefuel(ctx *world.Context, t *Train, fuel item.Stack)
	// HandlePark handles an unpowered powered rail having put the furnace of t out.
	HandlePark(tx *world.Tx, t *Train)
}

// Train is a furnace cart and the trailers coupled to it.
type Train struct {
	rules *Rules
	loco  *cart.Cart
	// carts is the locomotive and then its trailers.
	carts []*cart.Cart
	rake  trailer.Rake
	fire  Fire
	// spared is the ID of a cart behind that is not to be coupled until it has parted.
	spared int64
	// last is where the locomotive ended its last tick.
	last mgl64.Vec3

	orders          Orders
	jump            jump
	halted, blocked bool
	// derailed is set from when the locomotive comes to rest on the ground until it is on
	// rails again, however it is pushed about meanwhile.
	derailed bool
	turns    int
	// step is what happened to the locomotive in its last tick.
	step railphysics.Result
	// moving is set while Move is walking the trail, which must not be turned then.
	moving bool
	// revision counts changes of the train's make-up or heading. roped and searched
	// are its values when the ropes were last tied and the tender last searched.
	revision, roped, searched int
	style                     leash.Style
	// askAgain is the tick from which fuel that a handler refused may be offered again.
	askAgain      int64
	tenderChanges int
}

// New returns the Train of the furnace cart loco, which obeys whatever rules holds.
func New(loco *cart.Cart, rules *Rules) *Train {
	t := &Train{rules: rules, loco: loco, carts: []*cart.Cart{loco}, last: loco.Position(), revision: 1}
	t.derailed = aground(loco.Body())
	t.rake.Trail.Sync(loco.Body())
	return t
}

// ID returns the number of t, which is that of its locomotive.
func (t *Train) ID() int64 { return t.loco.ID() }

// Locomotive returns the furnace cart of t.
func (t *Train) Locomotive() *cart.Cart { return t.loco }

// Carts returns the locomotive of t and then its trailers. The slice must not be changed.
func (t *Train) Carts() []*cart.Cart { return t.carts }

// Trailers returns the trailers of t, from the front.
func (t *Train) Trailers() []*cart.Cart { return slices.Clone(t.carts[1:]) }

// Trail returns the way that t came, for what has to look ahead of it.
func (t *Train) Trail() *railphysics.Trail { return &t.rake.Trail }

// Tail returns the reading of the Trail's odometer at the last cart of t.
func (t *Train) Tail() float64 { return t.rake.Tail() }

// Revision returns a count that goes up whenever t gains or loses a cart, or turns.
func (t *Train) Revision() int { return t.revision }

// Turns returns how often t has turned since it was loaded.
func (t *Train) Turns() int { return t.turns }

// Turn sends t back the way it came, with its locomotive in the place of its last
// cart. It reports false, and does nothing, if any of t is off the rails, or if
// it is called from an event that the move of t has set off.
func (t *Train) Turn(tx *world.Tx) bool {
	t.loco.Yard().Enter(tx)
	if t.moving || t.loco.Dead() || !t.rake.Turn(t.loco) {
		return false
	}
	t.last = t.loco.Position()
	t.turns++
	t.revision++
	return true
}

// State is all that is saved of a Train, besides its carts.
type State struct {
	Fire
	Spared int64
	Trail  railphysics.Trail
	// Links holds an entry for each trailer.
	Links []trailer.Link
}

// State returns the state of t. It shares nothing with t.
func (t *Train) State() State {
	s := State{Fire: t.fire, Spared: t.spared, Trail: t.rake.Trail, Links: make([]trailer.Link, len(t.rake.Trailers))}
	s.Trail.Spans = slices.Clone(s.Trail.Spans)
	for i, tr := range t.rake.Trailers {
		s.Links[i] = tr.Link
	}
	return s
}

// Restore makes a new Train the one that s describes, with the trailers given.
func (t *Train) Restore(s State, trailers []*cart.Cart) {
	t.fire, t.spared = s.Fire, s.Spared
	t.loco.SetLit(s.Lit)
	t.rake.Trail = railphysics.Trail{Spans: slices.Clone(s.Trail.Spans), Head: s.Trail.Head}
	t.rake.Trail.Sync(t.loco.Body())
	for i, c := range trailers {
		c.Join(t.loco)
		t.rake.Trailers, t.carts = append(t.rake.Trailers, trailer.Trailer{Cart: c, Link: s.Links[i]}), append(t.carts, c)
	}
	t.revision++
}
