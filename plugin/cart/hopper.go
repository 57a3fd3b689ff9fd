package cart

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/rail"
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

// miss is a search by a hopper cart that brought nothing in.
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

func (c *Cart) circumstancesAt(pos mgl64.Vec3) circumstances {
	return circumstances{pos, c.cargo.changes, c.role()}
}

// intake lets a hopper cart take something in on its way to and through the cell at
// pos, once a tick.
func (c *Cart) intake(pos cube.Pos) {
	y, h := c.yard, c.cargo
	// An activator in this cell has no say in what lay before it.
	wasLocked := h.waypoint.locked
	before, inside := c.follow(pos)
	if h.restUntil > y.ticks || h.fullness >= float64(h.size) {
		return
	}
	if !wasLocked && before.from != before.to && c.gather(before) ||
		!h.locked && (c.drawFromBlock(pos.Side(cube.FaceUp)) || c.gather(inside)) {
		h.restUntil = y.ticks + 1
		c.trade()
	}
}

// gather takes from an entity in reach of l, and reports whether it did.
func (c *Cart) gather(l leg) bool { return c.drawFromCart(l) || c.sweepUp(l) }

// drawFromCart takes one item from a container cart over l, and reports whether it did.
func (c *Cart) drawFromCart(l leg) bool {
	// Only a cart that is off the rails can be low enough. One on rails that seems to
	// be is a neighbour on a slope.
	if c.chunk.Data.derailed < c.yard.ticks-1 {
		return false
	}
	for _, above := range c.yard.Within(l.bounds(overhead)) {
		if above == c || above.cargo == nil || above.cargo.filled == 0 || above.body.OnRails {
			continue
		}
		if l.meets(overhead, railphysics.Box(above.body.Pos)) && rail.Transfer(above.cargo.inv, c.cargo.inv, above.role().gives, c.role().takes) {
			above.trade()
			return true
		}
	}
	return false
}

// drawFromBlock takes one item from the container at pos, and reports whether it did.
func (c *Cart) drawFromBlock(pos cube.Pos) bool {
	y, h := c.yard, c.cargo
	if y.land.Feature(pos) != terrain.Container {
		return false
	}
	// A block does not say when its contents change, and going through them is slow.
	now := c.circumstancesAt(c.body.Pos)
	if h.blockMiss.circumstances == now && h.missedBlock == pos && y.ticks < h.blockMiss.tick+hopperInterval {
		return false
	}
	// Unlike the land, the transaction fills in a container that has never been used.
	b := y.tx.Block(pos)
	var inv *inventory.Inventory
	if container, ok := b.(block.Container); ok {
		if inv = container.Inventory(y.tx, pos); inv.Empty() {
			return false
		}
	}
	var drawn bool
	if picky, ok := b.(block.HopperExtractable); ok {
		drawn = c.takesAnyProduct(b, inv) && c.drawProduct(picky, pos)
	} else if inv != nil {
		drawn = rail.Transfer(inv, h.inv, c.role().takes)
	}
	if !drawn {
		h.blockMiss, h.missedBlock = miss{now, y.ticks}, pos
	}
	return drawn
}

// takesAnyProduct reports whether c may have whatever b, whose inventory is inv or
// nil, decides to give up. There is no asking b first, and no giving it back.
func (c *Cart) takesAnyProduct(b world.Block, inv *inventory.Inventory) bool {
	r := c.role()
	if r == Freight || r == FreightTender {
		return true
	}
	if pot, ok := b.(block.DecoratedPot); ok {
		return r.takes(pot.Item)
	}
	return inv != nil && !slices.ContainsFunc(inv.Items(), func(s item.Stack) bool { return !r.takes(s) })
}

// drawProduct takes from a block that decides what it gives up. Such a block
// deals with block hoppers alone, so one that holds what c does carries the item across.
func (c *Cart) drawProduct(from block.HopperExtractable, pos cube.Pos) bool {
	carrier := block.NewHopper()
	carried, held := carrier.Inventory(c.yard.tx, pos), c.cargo.inv.Slots()
	for slot, s := range held {
		_ = carried.SetItem(slot, s)
	}
	if !from.ExtractItem(carrier, pos, c.yard.tx) {
		return false
	}
	for slot, s := range carried.Slots() {
		if s.Count() != held[slot].Count() {
			_ = c.cargo.inv.SetItem(slot, s)
		}
	}
	return true
}

// sweepUp takes in a dropped stack in reach of l, and reports whether it did.
func (c *Cart) sweepUp(l leg) bool {
	y, h := c.yard, c.cargo
	// What a standing cart has passed over once, it need not look at again.
	var after int64
	now := c.circumstancesAt(l.to)
	if l.from == l.to && h.litterMiss.circumstances == now {
		after = h.litterMiss.tick
	}
	if c.chunk.Data.littered > after {
		for _, area := range [...]cube.BBox{mouth, sides} {
			for d := range y.litterNear(l.bounds(area), after) {
				if h.mayFit(d.name) && l.meets(area, litterBox.Translate(d.pos)) && now.role.takes(d.stack) && c.collect(d) {
					return true
				}
			}
		}
	}
	h.litterMiss = miss{now, y.ticks}
	return false
}

// collect takes in as much of a dropped stack as fits, and reports whether any did.
func (c *Cart) collect(d *droppedStack) bool {
	e, ok := d.handle.Entity(c.yard.tx)
	if !ok {
		return false
	}
	n, _ := c.cargo.inv.AddItem(d.stack)
	if n == 0 {
		return false
	}
	_ = e.Close()
	if n < d.stack.Count() {
		c.toss(d.stack.Grow(-n), d.pos, mgl64.Vec3{})
	}
	return true
}
