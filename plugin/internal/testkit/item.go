package testkit

import (
	"iter"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
)

// Coal returns a stack of n coal.
func Coal(n int) item.Stack { return item.NewStack(item.Coal{}, n) }

// Stock puts stacks in the first slots of c.
func (w *World) Stock(c *cart.Cart, stacks ...item.Stack) {
	w.Do(func(*world.Tx) {
		for slot, s := range stacks {
			_ = c.Inventory().SetItem(slot, s)
		}
	})
}

// EntitiesOf returns the entities of one type. Only their data may be read.
func (w *World) EntitiesOf(typ world.EntityType) (found []*entity.Ent) {
	w.Do(func(tx *world.Tx) {
		for e := range tx.Entities() {
			if e.H().Type() == typ {
				found = append(found, e.(*entity.Ent))
			}
		}
	})
	return found
}

// Dropped returns the stacks that lie in w.
func (w *World) Dropped() (stacks []item.Stack) {
	for _, e := range w.EntitiesOf(entity.ItemType) {
		stacks = append(stacks, e.Behaviour().(*entity.ItemBehaviour).Item())
	}
	return stacks
}

// Count returns how many of it the stacks hold.
func Count(stacks []item.Stack, it world.Item) (n int) {
	want, _ := it.EncodeItem()
	for _, s := range stacks {
		if name, _ := s.Item().EncodeItem(); name == want {
			n += s.Count()
		}
	}
	return n
}

// CoalIn counts the coal in inv.
func CoalIn(inv *inventory.Inventory) int { return Count(inv.Items(), item.Coal{}) }

// ItemTotal counts the items in stacks.
func ItemTotal(stacks []item.Stack) (n int) {
	for _, s := range stacks {
		n += s.Count()
	}
	return n
}

// ItemsAmong counts the items of the players and dropped stacks among entities.
func ItemsAmong(entities iter.Seq[world.Entity]) (n int) {
	for e := range entities {
		switch e := e.(type) {
		case *player.Player:
			_, offHand := e.HeldItems()
			n += ItemTotal(e.Inventory().Slots()) + offHand.Count()
		case *entity.Ent:
			if dropped, ok := e.Behaviour().(*entity.ItemBehaviour); ok {
				n += dropped.Item().Count()
			}
		}
	}
	return n
}

// Container sets the block b at pos, puts stacks in it and returns its inventory.
func (w *World) Container(pos cube.Pos, b world.Block, stacks ...item.Stack) (inv *inventory.Inventory) {
	w.Do(func(tx *world.Tx) {
		tx.SetBlock(pos, b, terrain.Quiet)
		inv = tx.Block(pos).(block.Container).Inventory(tx, pos)
		for slot, s := range stacks {
			_ = inv.SetItem(slot, s)
		}
	})
	return inv
}

// Hopper returns an empty hopper block.
func Hopper(facing cube.Face) block.Hopper {
	h := block.NewHopper()
	h.Facing = facing
	return h
}

// SameStack reports whether a and b hold as many of the same item.
func SameStack(a, b item.Stack) bool { return a.Count() == b.Count() && a.Comparable(b) }
