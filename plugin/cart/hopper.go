package cart

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// A hopper cart picks up stacks in the column over its mouth, and close to its sides.
const (
	mouthLow, mouthHigh = 0.6875, 2
	sideReach           = 0.25
)

// intake lets a hopper cart take something in at the cell at pos, once a tick.
func (c *Cart) intake(pos cube.Pos) {
	y, h := c.yard, c.cargo
	if h.locked || h.restUntil > y.ticks || h.fullness >= float64(h.size) {
		return
	}
	if c.draw(pos.Side(cube.FaceUp)) || len(c.chunk.Data.litter) > 0 && c.sweepUp(pos) {
		h.restUntil = y.ticks + 1
		c.trade()
	}
}

// draw takes one item from the container at pos, and reports whether it did.
func (c *Cart) draw(pos cube.Pos) bool {
	y := c.yard
	if y.land.Feature(pos) != terrain.Container {
		return false
	}
	// Unlike the land, the transaction fills in a container that has never been used.
	b := y.tx.Block(pos)
	var inv *inventory.Inventory
	if container, ok := b.(block.Container); ok {
		inv = container.Inventory(y.tx, pos)
	}
	if picky, ok := b.(block.HopperExtractable); ok {
		return (inv == nil || !inv.Empty()) && c.drawProduct(picky, pos)
	}
	return inv != nil && rail.Transfer(inv, c.cargo.inv)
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

// sweepUp takes in a dropped stack as c passes the cell at pos, and reports
// whether it did.
func (c *Cart) sweepUp(pos cube.Pos) bool {
	at := c.body.Pos
	if cube.PosFromVec3(at) != pos {
		at = pos.Vec3Middle()
	}
	mouth := cube.Box(-0.5, mouthLow, -0.5, 0.5, mouthHigh, 0.5).Translate(at)
	sides := railphysics.Box(at).GrowVec3(mgl64.Vec3{sideReach, 0, sideReach})
	for _, area := range [...]cube.BBox{mouth, sides} {
		for _, l := range c.chunk.Data.litter {
			if entity.ItemType.BBox(nil).Translate(l.pos).IntersectsWith(area) && c.collect(l) {
				return true
			}
		}
	}
	return false
}

// collect takes in as much of a dropped stack as fits, and reports whether any did.
func (c *Cart) collect(l litter) bool {
	e, ok := l.handle.Entity(c.yard.tx)
	if !ok {
		return false
	}
	stack := e.(*entity.Ent).Behaviour().(*entity.ItemBehaviour).Item()
	n, _ := c.cargo.inv.AddItem(stack)
	if n == 0 {
		return false
	}
	_ = e.Close()
	if n < stack.Count() {
		c.toss(stack.Grow(-n), l.pos, mgl64.Vec3{})
	}
	return true
}
