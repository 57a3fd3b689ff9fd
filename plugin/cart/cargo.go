package cart

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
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

	// role holds while the cart is in the train of the locomotive roleIn.
	role   Role
	roleIn *Cart

	// The rest is for hopper carts alone. partial holds, for each slot, the name of
	// its item if there is room for more, and otherwise "".
	partial               []string
	waypoint              waypoint
	litterMiss, blockMiss miss
	missedBlock           cube.Pos
}

// load gives c an inventory with the cargo of s.
func (c *Cart) load(s State) {
	h := &cargo{size: s.Kind.Slots(), sealed: s.Sealed, locked: s.Locked, right: s.Right}
	if s.Kind == Hopper {
		h.partial, h.waypoint.tick = make([]string, h.size), math.MinInt64
	}
	h.inv = inventory.New(h.size, func(slot int, before, after item.Stack) {
		h.copied = nil
		h.weigh(before, -1)
		h.weigh(after, 1)
		h.noteRoom(slot, after)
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

// noteRoom records whether s, which is now in a slot, can be topped up.
func (h *cargo) noteRoom(slot int, s item.Stack) {
	switch {
	case h.partial == nil:
	case s.Count() < s.MaxCount():
		h.partial[slot] = itemName(s)
	default:
		h.partial[slot] = ""
	}
}

// mayFit reports whether a hopper cart may have room for an item of the name given.
// It rules most stacks out far more cheaply than an attempt to add them does.
func (h *cargo) mayFit(name string) bool {
	return h.filled < h.size || slices.Contains(h.partial, name)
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

// loadFrom moves one item from the inventory of a hopper into c, if its role allows.
func (c *Cart) loadFrom(hopper *inventory.Inventory) bool {
	moved := rail.Transfer(hopper, c.cargo.inv, c.role().takes)
	if moved {
		c.trade()
	}
	return moved
}

// unloadInto moves one item from c into the inventory of a hopper, if its role allows.
func (c *Cart) unloadInto(hopper *inventory.Inventory) bool {
	moved := rail.Transfer(c.cargo.inv, hopper, c.role().gives)
	if moved {
		c.trade()
	}
	return moved
}

// meetHoppers lets hoppers load and unload c while it is in the cell at pos, off
// the rails. On rails, block hoppers reach it through the rail.
func (c *Cart) meetHoppers(pos cube.Pos) {
	y := c.yard
	if c.cargo == nil {
		return
	}
	if y.hoppers > 0 && c.cargo.filled > 0 {
		y.reach(railphysics.Box(c.body.Pos), func(a *area) { a.derailed = y.ticks })
	}
	if !c.body.Grounded || y.ticks%hopperInterval != 0 {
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
		if face == cube.FaceDown && c.unloadInto(inv) {
			continue
		}
		if hopper.Facing == face.Opposite() {
			c.loadFrom(inv)
		}
	}
}
