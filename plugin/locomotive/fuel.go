package locomotive

import (
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// pullBelow is the fuel at which a locomotive turns to its tender.
const pullBelow = 100 * tick

// tender is what a train knows of its tender, so as not to search it in every tick.
type tender struct {
	// revision and changes are the train's and the cargo's counts at the last search.
	revision, changes int
	// askAgain is the tick from which fuel that a handler refused may be offered again.
	askAgain int64
	// inUse is the setting that the carts were last given their roles by.
	inUse bool
}

// Feed does what a player's click does: it takes one item of fuel from their hand,
// if they hold any, and lights the furnace.
func (e *engine) Feed(tx *vehicle.Tx, p *player.Player) {
	inHand := func() item.Stack {
		held, _ := p.HeldItems()
		return held
	}
	switch fuel := fuelOf(inHand()); {
	case fuel.Duration == 0 && e.fire.Fuel == 0:
		p.SendTip(lang.NeedsFuel.For(p))
	case fuel.Duration == 0:
	case e.fire.Fuel+fuel.Duration > MaxFuel:
		p.SendTip(lang.NoRoomForFuel.For(p))
	default:
		left, ok := e.takeFuel(tx, inHand)
		if !ok {
			return
		}
		if _, offHand := p.HeldItems(); !p.GameMode().CreativeInventory() {
			p.SetHeldItems(left, offHand)
		}
	}
	if !e.fire.Stopped || e.loco.Permit(p, owner.Stop) {
		e.Train().Start(tx.Tx)
	}
}

func fuelOf(s item.Stack) item.FuelInfo {
	if f, ok := s.Item().(item.Fuel); ok {
		return f.FuelInfo()
	}
	return item.FuelInfo{}
}

// takeFuel adds one item of the stack in a slot to the furnace, unless the handler objects
// or takes the item away. It returns what is to be left in the slot.
func (e *engine) takeFuel(tx *vehicle.Tx, slot func() item.Stack) (left item.Stack, ok bool) {
	offered, ctx := slot(), tx.Event()
	e.handler().HandleRefuel(ctx, e.Train(), offered.Grow(1-offered.Count()))
	s, fuel := slot(), fuelOf(offered)
	if ctx.Cancelled() || e.loco.Dead() || s.Empty() || !s.Comparable(offered) {
		return left, false
	}
	e.fire.Fuel = min(e.fire.Fuel+fuel.Duration, MaxFuel).Truncate(tick)
	if s.Count() == 1 {
		// Only lava buckets leave a residue, and they do not stack.
		return fuel.Residue, true
	}
	return s.Grow(-1), true
}

// Tender returns the cart that the train takes its fuel from, or nil.
func (e *engine) Tender() *vehicle.Cart {
	if !e.tender.inUse || len(e.carts) < 2 {
		return nil
	}
	if first := e.carts[1]; first.Kind() == vehicle.Chest || first.Kind() == vehicle.Hopper {
		return first
	}
	return nil
}

// assignRoles tells each container cart whether it carries fuel or freight.
func (e *engine) assignRoles(tx *vehicle.Tx) {
	e.tender.inUse = tx.Rules.Trains.FuelAutoPull
	tender, role := e.Tender(), vehicle.FreightTender
	for _, c := range e.carts[1:] {
		if c != tender && c.Kind().Slots() > 0 {
			c.SetRole(vehicle.Freight)
			role = vehicle.Tender
		}
	}
	if tender != nil {
		tender.SetRole(role)
	}
}

// Refuel takes the first item of fuel in the tender, if the furnace is low.
func (e *engine) Refuel(tx *vehicle.Tx) {
	t := &e.tender
	if t.inUse != tx.Rules.Trains.FuelAutoPull {
		e.assignRoles(tx)
	}
	if e.fire.Fuel >= pullBelow || e.derailed || tx.Tick() < t.askAgain {
		return
	}
	c := e.Tender()
	if c == nil || t.revision == e.revision && t.changes == c.CargoChanges() {
		return
	}
	t.revision, t.changes = e.revision, c.CargoChanges()
	inv := c.Inventory()
	i, found := inv.FirstFunc(func(s item.Stack) bool { return fuelOf(s).Duration > 0 })
	if !found {
		return
	}
	left, ok := e.takeFuel(tx, func() item.Stack {
		s, _ := inv.Item(i)
		return s
	})
	if !ok {
		t.revision, t.askAgain = 0, tx.Tick()+vehicle.TicksPerSecond
		return
	}
	_ = inv.SetItem(i, left)
	e.updateLit()
}
