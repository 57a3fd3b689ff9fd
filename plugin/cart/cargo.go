package cart

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/rail"
)

// hopperInterval is the ticks between two items that a block hopper moves.
const hopperInterval = 8

// cargo is the inventory of a chest, hopper or dispenser cart.
type cargo struct {
	inv     *inventory.Inventory
	windows []*wire.Window
	sealed  []map[string]any
	// copied is the slots as the last State has them, until one changes.
	copied []item.Stack
	// fullness is the sum over the slots of how full each is, from 0 to 1.
	fullness float64
	filled   int
	size     int
	changes  int

	// locked switches a hopper cart off, and right turns a dispenser cart round.
	locked, right bool
	// restUntil is the first tick in which it may next take in or fire an item.
	restUntil int64
}

// load gives c an inventory with the cargo of s.
func (c *Cart) load(s State) {
	h := &cargo{size: s.Kind.Slots(), sealed: s.Sealed, locked: s.Locked, right: s.Right}
	h.inv = inventory.New(h.size, func(slot int, before, after item.Stack) {
		h.copied = nil
		h.weigh(before, -1)
		h.weigh(after, 1)
		for _, w := range h.windows {
			w.ShowSlot(slot, after)
		}
		c.cargoChanged()
	})
	for slot, stack := range s.Cargo {
		if !stack.Empty() {
			_ = h.inv.SetItem(slot, stack)
		}
	}
	c.cargo = h
}

// weigh adds s to the load, or with a sign of -1 takes it off.
func (h *cargo) weigh(s item.Stack, sign int) {
	if !s.Empty() {
		h.filled += sign
		h.fullness += float64(sign*s.Count()) / float64(s.MaxCount())
		h.changes++
	}
}

// level returns what a comparator would read: 0 when empty, up to 15 when full.
func (h *cargo) level() int {
	if h.filled == 0 {
		return 0
	}
	const rounding = 1e-9
	return 1 + int(14*h.fullness/float64(h.size)+rounding)
}

// Inventory returns the inventory of a chest, hopper or dispenser cart, and nil
// for the other kinds. Change it only in a transaction of the cart's world.
func (c *Cart) Inventory() *inventory.Inventory {
	if c.cargo == nil {
		return nil
	}
	return c.cargo.inv
}

// CargoChanges returns a count that goes up whenever the inventory of c changes.
func (c *Cart) CargoChanges() int {
	if c.cargo == nil {
		return 0
	}
	return c.cargo.changes
}

// meetHoppers lets block hoppers load and unload c while it stands in the cell at
// pos, off the rails. On rails, hoppers reach it through the rail.
func (c *Cart) meetHoppers(pos cube.Pos) {
	y := c.yard
	if c.cargo == nil || !c.body.Grounded || y.ticks%hopperInterval != 0 {
		return
	}
	for _, face := range cube.Faces() {
		at := pos.Side(face)
		if y.land.Feature(at) != terrain.Container {
			continue
		}
		hopper, ok := y.land.Block(at).(block.Hopper)
		if !ok || hopper.Powered {
			continue
		}
		inv := hopper.Inventory(y.tx, at)
		if face == cube.FaceDown && rail.Transfer(c.cargo.inv, inv) || hopper.Facing == face.Opposite() && rail.Transfer(inv, c.cargo.inv) {
			c.trade()
		}
	}
}
