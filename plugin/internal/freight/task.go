package freight

import (
	"github.com/df-mc/dragonfly/server/item"
	"github.com/dragonfly-trains/trains/plugin/internal/transfer"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/timetable"
)

// slotsPerFuelSlot keeps fuel to a part of a tender that carries cargo too. It never gives
// fuel up, so one that was filled would have room for nothing else.
const slotsPerFuelSlot = 3

// task is a step as it applies to one train: which items go into and out of which carts.
type task struct {
	timetable.Step
	train *locomotive.Engine
}

// loads reports whether the point of k is to take something in.
func (k task) loads() bool { return k.Action != timetable.Unload }

// covers reports whether s is of the items that k is about.
func (k task) covers(s item.Stack) bool {
	switch {
	case s.Empty():
		return false
	case k.Action == timetable.Fuel:
		return vehicle.IsFuel(s)
	case k.Item == "":
		return true
	}
	name, _ := s.Item().EncodeItem()
	return name == k.Item
}

// fills reports whether k puts items into c.
func (k task) fills(c *vehicle.Cart) bool {
	if k.Action == timetable.Fuel {
		return c == k.train.Tender()
	}
	return k.Action == timetable.Load && c.Inventory() != nil && c.Role() != vehicle.Tender
}

// gives reports whether k takes s out of the container cart c.
func (k task) gives(c *vehicle.Cart, s item.Stack) bool {
	if k.Action == timetable.Fuel {
		return c == k.train.Tender() && vehicle.IsEmptyBucket(s)
	}
	// A tender's buckets go only if they are named, as they would jam a smelter.
	return k.Action == timetable.Unload && k.covers(s) && c.Gives(s) && (c.Role() != vehicle.Tender || k.Item != "")
}

// stock is what the carts that a task fills have in them.
type stock struct {
	// stacks counts those that the task covers, and partial those of them that could grow.
	stacks, partial int
	// empty counts the slots in which it may start a stack.
	empty int
}

// stockOf returns the stock of c alone.
func (k task) stockOf(c *vehicle.Cart) (s stock) {
	if !k.fills(c) {
		return s
	}
	inv := c.Inventory()
	for slot := range inv.Size() {
		switch held, _ := inv.Item(slot); {
		case held.Empty():
			s.empty++
		case k.covers(held):
			s.stacks++
			if held.Count() < held.MaxCount() {
				s.partial++
			}
		}
	}
	if k.Action == timetable.Fuel && c.Role() == vehicle.FreightTender {
		s.empty = min(s.empty, max(inv.Size()/slotsPerFuelSlot-s.stacks, 0))
	}
	return s
}

func (k task) stock() (sum stock) {
	for _, c := range k.train.Carts() {
		s := k.stockOf(c)
		sum = stock{sum.stacks + s.stacks, sum.partial + s.partial, sum.empty + s.empty}
	}
	return sum
}

// room returns how many items like s the task may put into c.
func (k task) room(c *vehicle.Cart, s item.Stack) int {
	if !k.fills(c) {
		return 0
	}
	return transfer.Room(c.Inventory(), s, k.stockOf(c).empty)
}

// hasToGive reports whether the train has anything that k takes out of it.
func (k task) hasToGive() bool {
	for _, c := range k.train.Carts() {
		for slot := range c.Kind().Slots() {
			if s, _ := c.Inventory().Item(slot); k.gives(c, s) {
				return true
			}
		}
	}
	return false
}

// finished reports whether no hopper could do any more for k.
func (k task) finished() bool {
	s := k.stock()
	return s.empty+s.partial == 0 && !k.hasToGive()
}
