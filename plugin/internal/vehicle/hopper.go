package vehicle

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/transfer"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// A hopper cart picks up stacks in the column over its mouth, and close to its sides.
// These are in blocks from its position.
const (
	mouthLow, mouthHigh = 0.6875, 2
	sideReach           = 0.25
	// overheadLow is where the space begins in which it draws from another cart.
	overheadLow = 1
)

var (
	mouth    = cube.Box(-0.5, mouthLow, -0.5, 0.5, mouthHigh, 0.5)
	sides    = railphysics.Box(mgl64.Vec3{}).GrowVec3(mgl64.Vec3{sideReach, 0, sideReach})
	overhead = cube.Box(-0.5, overheadLow, -0.5, 0.5, mouthHigh, 0.5)
)

// hopper is the behaviour of a hopper cart.
type hopper struct {
	*container
	// locked is set from an activator rail that is on to one that is off.
	locked bool
	// restUntil is the first tick in which it may next take something in.
	restUntil int64
	// partial holds, for each slot, the name of its item if there is room for more, and
	// otherwise "".
	partial               []string
	waypoint              waypoint
	litterMiss, blockMiss miss
	missedBlock           cube.Pos
}

// miss is a search that brought nothing in.
type miss struct {
	circumstances
	tick int64
}

// circumstances is all about a hopper cart that the outcome of a search depends on.
type circumstances struct {
	pos     mgl64.Vec3
	changes int
	role    Role
}

func newHopper(s *State) *hopper {
	h := &hopper{locked: s.Locked, partial: make([]string, s.Kind.Slots()), waypoint: waypoint{tick: math.MinInt64}}
	h.container = newContainer(s, func(slot int, now item.Stack) {
		h.partial[slot] = ""
		if now.Count() < now.MaxCount() {
			h.partial[slot] = itemName(now)
		}
	})
	return h
}

func (h *hopper) save(s *State) {
	h.container.save(s)
	s.Locked = h.locked
}

// cross lets the cart take something in on its way to and through a cell, once a tick.
func (h *hopper) cross(tx *Tx, x *crossing) {
	h.container.cross(tx, x)
	if x.rail.Kind == railphysics.Activator {
		h.locked = x.rail.On
	}
	// An activator in this cell has no say in what lay before it.
	c, wasLocked := x.cart, h.waypoint.locked
	before, inside := h.follow(tx, x)
	if h.restUntil > tx.Tick() || h.fullness >= float64(h.size) {
		return
	}
	if !wasLocked && before.from != before.to && h.gather(tx, c, before) ||
		!h.locked && (h.drawFromBlock(tx, x) || h.gather(tx, c, inside)) {
		h.restUntil = tx.Tick() + 1
		c.saveWithChunks(tx)
	}
}

// gather takes from an entity in reach of l, and reports whether it did.
func (h *hopper) gather(tx *Tx, c *Cart, l leg) bool {
	return h.drawFromCart(tx, c, l) || h.sweepUp(tx, c, l)
}

// drawFromCart takes one item from a container cart over l, and reports whether it did.
func (h *hopper) drawFromCart(tx *Tx, c *Cart, l leg) bool {
	// Only a cart that is off the rails can be low enough. One on rails that seems to
	// be is a neighbour on a slope.
	if c.chunk.Data.derailed < tx.Tick()-1 {
		return false
	}
	for _, above := range tx.Carts.Within(l.bounds(overhead)) {
		from := above.behaviour.cargo()
		if above == c || from == nil || from.filled == 0 || above.body.OnRails {
			continue
		}
		if !above.admits(c.Deed().Owner, owner.Trade) {
			above.Remind(tx, c.Deed().Owner, owner.Trade)
			continue
		}
		if l.meets(overhead, railphysics.Box(above.body.Pos)) && transfer.One(from.inv, h.inv, from.role.gives, h.role.takes) {
			return true
		}
	}
	return false
}

// drawFromBlock takes one item from the container over the cell of x, and reports whether it did.
func (h *hopper) drawFromBlock(tx *Tx, x *crossing) bool {
	pos := x.cell.Side(cube.FaceUp)
	if f := tx.Carts.land.Feature(pos); f != terrain.Container && f != terrain.Hopper || x.cart.tradesAtStops() {
		return false
	}
	// A block does not say when its contents change, and going through them is slow.
	now := circumstances{x.body.Pos, h.changes, h.role}
	if h.blockMiss.circumstances == now && h.missedBlock == pos && tx.Tick() < h.blockMiss.tick+hopperTicks {
		return false
	}
	// Unlike the land, the transaction fills in a container that has never been used.
	b := tx.Block(pos)
	var inv *inventory.Inventory
	if container, ok := b.(block.Container); ok {
		inv = container.Inventory(tx.Tx, pos)
		if inv.Empty() {
			return false
		}
	}
	if !x.cart.MayLoadFrom(tx, pos) {
		return false
	}
	var drawn bool
	if picky, ok := b.(block.HopperExtractable); ok {
		drawn = h.role.takesAnyProduct(b, inv) && h.drawProduct(tx.Tx, picky, pos)
	} else if inv != nil {
		drawn = transfer.One(inv, h.inv, h.role.takes)
	}
	if !drawn {
		h.blockMiss, h.missedBlock = miss{now, tx.Tick()}, pos
	}
	return drawn
}

// takesAnyProduct reports whether a cart with the role r may have whatever b, whose
// inventory is inv or nil, decides to give up. There is no asking b first, and no giving it back.
func (r Role) takesAnyProduct(b world.Block, inv *inventory.Inventory) bool {
	if r != Tender {
		return true
	}
	if pot, ok := b.(block.DecoratedPot); ok {
		return r.takes(pot.Item)
	}
	return inv != nil && !slices.ContainsFunc(inv.Items(), func(s item.Stack) bool { return !r.takes(s) })
}

// drawProduct takes from a block that decides what it gives up. Such a block deals with
// block hoppers alone, so one that holds what the cart does carries the item across.
func (h *hopper) drawProduct(tx *world.Tx, from block.HopperExtractable, pos cube.Pos) bool {
	carrier := block.NewHopper()
	carried, held := carrier.Inventory(tx, pos), h.inv.Slots()
	for slot, s := range held {
		_ = carried.SetItem(slot, s)
	}
	if !from.ExtractItem(carrier, pos, tx) {
		return false
	}
	for slot, s := range carried.Slots() {
		if s.Count() != held[slot].Count() {
			_ = h.inv.SetItem(slot, s)
		}
	}
	return true
}

// sweepUp takes in a dropped stack in reach of l, and reports whether it did.
func (h *hopper) sweepUp(tx *Tx, c *Cart, l leg) bool {
	// What a standing cart has passed over once, it need not look at again.
	var after int64
	now := circumstances{l.to, h.changes, h.role}
	if l.from == l.to && h.litterMiss.circumstances == now {
		after = h.litterMiss.tick
	}
	if c.chunk.Data.littered > after {
		for _, area := range [...]cube.BBox{mouth, sides} {
			for d := range tx.Carts.litterNear(l.bounds(area), after) {
				if h.mayFit(d.name) && l.meets(area, litterBox.Translate(d.pos)) && h.role.takes(d.stack) && h.collect(tx, d) {
					return true
				}
			}
		}
	}
	h.litterMiss = miss{now, tx.Tick()}
	return false
}

// mayFit reports whether there may be room for an item of the name given. It rules most
// stacks out far more cheaply than an attempt to add them does.
func (h *hopper) mayFit(name string) bool {
	return h.filled < h.size || slices.Contains(h.partial, name)
}

// collect takes in as much of a dropped stack as fits, and reports whether any did.
func (h *hopper) collect(tx *Tx, d *droppedStack) bool {
	e, ok := d.handle.Entity(tx.Tx)
	if !ok {
		return false
	}
	n, _ := h.inv.AddItem(d.stack)
	if n == 0 {
		return false
	}
	_ = e.Close()
	if n < d.stack.Count() {
		tx.drop(d.stack.Grow(-n), d.pos, mgl64.Vec3{})
	}
	return true
}
