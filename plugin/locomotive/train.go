package locomotive

import (
	"time"

	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

// Train is a furnace cart and the trailers coupled to it.
type Train engine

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

func (t *Train) in(tx *world.Tx) (*engine, *vehicle.Tx) {
	return (*engine)(t), t.loco.Registry().In(tx)
}

// ID returns the number of t, which is that of its locomotive.
func (t *Train) ID() int64 { return t.loco.ID() }

// Locomotive returns the furnace cart of t.
func (t *Train) Locomotive() *cart.Cart { return (*cart.Cart)(t.loco) }

// Carts returns the locomotive of t and then its trailers.
func (t *Train) Carts() []*cart.Cart {
	carts := make([]*cart.Cart, len(t.carts))
	for i, c := range t.carts {
		carts[i] = (*cart.Cart)(c)
	}
	return carts
}

// Trailers returns the trailers of t, from the front.
func (t *Train) Trailers() []*cart.Cart { return t.Carts()[1:] }

// Summary describes t.
func (t *Train) Summary() Summary { return (*engine)(t).Summary() }

// Fire returns the state of the furnace of t.
func (t *Train) Fire() Fire { return t.fire }

// SetFuel sets how long t can burn, up to MaxFuel. Fuel lights a train that is
// neither parked nor stopped.
func (t *Train) SetFuel(tx *world.Tx, fuel time.Duration) {
	e, in := t.in(tx)
	e.fire.Fuel = min(max(fuel, 0), MaxFuel).Truncate(tick)
	e.relight(in)
}

// Start lights t if it has fuel and is not parked, and reports whether it is lit.
func (t *Train) Start(tx *world.Tx) bool {
	e, in := t.in(tx)
	e.fire.Stopped = false
	e.relight(in)
	return e.fire.Lit
}

// Stop puts the furnace of t out and keeps its fuel, until Start or a click.
func (t *Train) Stop(tx *world.Tx) {
	e, in := t.in(tx)
	e.fire.Stopped = true
	e.relight(in)
}

// Turn sends t back the way it came, with its locomotive in the place of its last
// cart. It reports false, and does nothing, if any of t is off the rails.
func (t *Train) Turn(tx *world.Tx) bool {
	e, in := t.in(tx)
	return e.Turn(in)
}

// Uncouple lets go of the trailer c and those behind it, and reports whether c was
// a trailer of t. It stays free until it and the train have parted.
func (t *Train) Uncouple(tx *world.Tx, c *cart.Cart) bool {
	e, in := t.in(tx)
	return e.uncouple(in, (*vehicle.Cart)(c))
}
