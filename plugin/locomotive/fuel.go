package locomotive

import (
	"time"

	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	tick = time.Second / cart.TicksPerSecond
	// MaxFuel is the most that a furnace cart holds: 32,000 ticks.
	MaxFuel = 32000 * tick
	// pullBelow is the fuel at which a locomotive turns to its first trailer.
	pullBelow = 100 * tick
)

// Fire is the state of a furnace.
type Fire struct {
	// Fuel is how long it can still burn.
	Fuel time.Duration
	Lit  bool
	// Parked is set while it stands on an unpowered powered rail, and Stopped from
	// when someone stops the train until someone starts it. Either keeps it out.
	Parked, Stopped bool
}

// Fire returns the state of the furnace of t.
func (t *Train) Fire() Fire { return t.fire }

// SetFuel sets how long t can burn, up to MaxFuel. Fuel lights a train that is
// neither parked nor stopped.
func (t *Train) SetFuel(tx *world.Tx, fuel time.Duration) {
	t.fire.Fuel = min(max(fuel, 0), MaxFuel).Truncate(tick)
	t.relight(tx)
}

// Start lights t if it has fuel and is not parked, and reports whether it is lit.
func (t *Train) Start(tx *world.Tx) bool {
	t.fire.Stopped = false
	t.relight(tx)
	return t.fire.Lit
}

// Stop puts the furnace of t out and keeps its fuel, until Start or a click.
func (t *Train) Stop(tx *world.Tx) {
	t.fire.Stopped = true
	t.relight(tx)
}

func (t *Train) relight(tx *world.Tx) {
	t.loco.Yard().Enter(tx)
	if t.setLit(true); t.fire.Lit && !t.loco.Dead() {
		t.rules.Lit(tx, t)
	}
}

// setLit puts the furnace out, or lights it if nothing keeps it out.
func (t *Train) setLit(lit bool) {
	f := &t.fire
	if lit = lit && f.Fuel > 0 && !f.Parked && !f.Stopped; lit != f.Lit {
		f.Lit = lit
		t.loco.SetLit(lit)
	}
}

// Feed does what a player's click does: it takes one item of fuel from their hand,
// if they hold any, and lights the furnace.
func (t *Train) Feed(p *player.Player) {
	held, offHand := p.HeldItems()
	fuel := fuelOf(held)
	switch {
	case fuel.Duration == 0 && t.fire.Fuel == 0:
		p.SendTip("Needs fuel, such as coal")
	case fuel.Duration == 0:
	case t.fire.Fuel+fuel.Duration > MaxFuel:
		p.SendTip("No room for that much fuel")
	case !t.take(held, fuel, func() item.Stack { held, offHand = p.HeldItems(); return held }):
		return
	case !p.GameMode().CreativeInventory():
		p.SetHeldItems(spend(held, fuel), offHand)
	}
	t.Start(p.Tx())
}

func fuelOf(s item.Stack) item.FuelInfo {
	if f, ok := s.Item().(item.Fuel); ok {
		return f.FuelInfo()
	}
	return item.FuelInfo{}
}

// spend returns what is left of s once one item has burnt. Only lava buckets leave
// a residue, and they do not stack.
func spend(s item.Stack, fuel item.FuelInfo) item.Stack {
	if s.Count() == 1 {
		return fuel.Residue
	}
	return s.Grow(-1)
}

// take adds one item of s to the furnace, unless the handler objects or takes the
// item away. now returns what is in the place of s afterwards.
func (t *Train) take(s item.Stack, fuel item.FuelInfo, now func() item.Stack) bool {
	ctx := t.loco.Yard().Tx().Event()
	if t.rules.Handler.HandleRefuel(ctx, t, s.Grow(1-s.Count())); ctx.Cancelled() || t.loco.Dead() {
		return false
	}
	if left := now(); left.Empty() || !left.Comparable(s) {
		return false
	}
	t.fire.Fuel = min(t.fire.Fuel+fuel.Duration, MaxFuel).Truncate(tick)
	return true
}

// Stoke starts the tick of t: its furnace follows the powered rail that it is on,
// and takes fuel from the first trailer if it is low.
func (t *Train) Stoke() {
	y, boosted := t.loco.Yard(), t.loco.Boosted()
	var rail railphysics.Rail
	if b := t.loco.Body(); b.OnRails && t.rules.Toggle {
		rail = y.Land().Cell(b.Piece.Pos()).Rail
	}
	wasLit := t.fire.Lit
	if t.fire.Parked = rail.Brakes(); t.fire.Parked || rail.Boosts() || boosted && t.rules.Toggle {
		t.setLit(true)
	}
	if wasLit && t.fire.Parked {
		t.rules.Handler.HandlePark(y.Tx(), t)
	}
	// A restored train has no roles yet, and the setting may have changed.
	t.assignRoles()
	if tender := t.tender(); tender != nil && t.fire.Fuel < pullBelow {
		t.pull(tender)
	}
}

// tender returns the cart that t takes its fuel from, or nil.
func (t *Train) tender() *cart.Cart {
	if !t.rules.AutoPull || len(t.carts) < 2 {
		return nil
	}
	if first := t.carts[1]; first.Kind() == cart.Chest || first.Kind() == cart.Hopper {
		return first
	}
	return nil
}

// assignRoles tells each container cart of t whether it carries fuel or freight.
func (t *Train) assignRoles() {
	tender, role := t.tender(), cart.FreightTender
	for _, c := range t.carts[1:] {
		if c != tender && c.Kind().Slots() > 0 {
			c.SetRole(cart.Freight)
			role = cart.Tender
		}
	}
	if tender != nil {
		tender.SetRole(role)
	}
}

// pull takes the first item of fuel in tender.
func (t *Train) pull(tender *cart.Cart) {
	if t.searched == t.revision && t.tenderChanges == tender.CargoChanges() || t.loco.Yard().Ticks() < t.askAgain {
		return
	}
	t.searched, t.tenderChanges = t.revision, tender.CargoChanges()
	inv := tender.Inventory()
	for slot := range inv.Size() {
		s, _ := inv.Item(slot)
		fuel := fuelOf(s)
		if fuel.Duration == 0 {
			continue
		}
		if t.take(s, fuel, func() item.Stack { s, _ = inv.Item(slot); return s }) {
			_ = inv.SetItem(slot, spend(s, fuel))
			t.setLit(true)
		} else {
			t.askAgain = t.loco.Yard().Ticks() + cart.TicksPerSecond
			t.searched = 0
		}
		return
	}
}

// burn uses one tick of fuel.
func (t *Train) burn() {
	if t.fire.Fuel -= tick; t.fire.Fuel <= 0 {
		t.setLit(false)
	}
}
