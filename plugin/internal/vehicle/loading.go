package vehicle

import (
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/transfer"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// This file lets block hoppers load and unload container carts.

// hopperTicks is the time between two items that a block hopper moves.
const hopperTicks = 8

// LoadAt moves one item from the inventory of a hopper into a cart that overlaps the cell
// at pos, and reports whether any took one.
func (tx *Tx) LoadAt(pos cube.Pos, hopper *inventory.Inventory) bool {
	return slices.ContainsFunc(tx.containersAt(pos), func(c *Cart) bool {
		feeder := tx.feederOf(pos, hopper)
		return c.tradesWith(tx, feeder) && c.loadFrom(tx, feeder, hopper)
	})
}

// UnloadAt is LoadAt the other way.
func (tx *Tx) UnloadAt(pos cube.Pos, hopper *inventory.Inventory) bool {
	return slices.ContainsFunc(tx.containersAt(pos), func(c *Cart) bool { return c.tradesWith(tx, pos.Side(cube.FaceDown)) && c.unloadInto(tx, hopper) })
}

// containersAt returns the container carts that overlap the cell at pos, from the
// nearest to its middle. The slice is good until the next search.
func (tx *Tx) containersAt(pos cube.Pos) []*Cart {
	carts := tx.Carts.Within(cellBox(pos))
	carts = slices.DeleteFunc(carts, func(c *Cart) bool { return c.behaviour.cargo() == nil })
	offset := func(c *Cart) float64 { return c.body.Pos.Sub(pos.Vec3Middle()).LenSqr() }
	slices.SortStableFunc(carts, func(a, b *Cart) int { return cmp.Compare(offset(a), offset(b)) })
	return carts
}

func (c *Cart) loadFrom(tx *Tx, pos cube.Pos, hopper *inventory.Inventory) bool {
	b := c.behaviour.cargo()
	moved := !c.tradesAtStops() && c.MayLoadFrom(tx, pos) && transfer.One(hopper, b.inv, b.role.takes)
	if moved {
		c.saveWithChunks(tx)
	}
	return moved
}

func (c *Cart) unloadInto(tx *Tx, hopper *inventory.Inventory) bool {
	b := c.behaviour.cargo()
	moved := !c.tradesAtStops() && transfer.One(b.inv, hopper, b.role.gives)
	if moved {
		c.saveWithChunks(tx)
	}
	return moved
}

// meetHoppers lets hoppers reach a cart that is off the rails. On rails, block hoppers
// reach it through the rail.
func (b *container) meetHoppers(tx *Tx, x *crossing) {
	r, c := tx.Carts, x.cart
	if r.hoppers > 0 && b.filled > 0 {
		r.inReach(railphysics.Box(x.body.Pos), func(a *area) { a.derailed = r.tick })
	}
	if !x.body.Grounded || r.tick%hopperTicks != 0 {
		return
	}
	for _, face := range cube.Faces() {
		at := x.cell.Side(face)
		if r.land.Feature(at) != terrain.Hopper {
			continue
		}
		hopper, ok := r.land.Block(at).(block.Hopper)
		if !ok || hopper.Powered || !c.tradesWith(tx, at) {
			continue
		}
		inv := hopper.Inventory(tx.Tx, at)
		if face == cube.FaceDown && c.unloadInto(tx, inv) {
			continue
		}
		if hopper.Facing == face.Opposite() {
			c.loadFrom(tx, at, inv)
		}
	}
}
