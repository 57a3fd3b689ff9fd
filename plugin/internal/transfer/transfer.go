// Package transfer moves items between inventories, as a hopper does.
package transfer

import (
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
)

// One moves one item out of the first slot of from whose contents fit
// anywhere in to, and reports whether there was one. It tops up a stack before
// it starts another, and respects the slot validators of both inventories.
// It passes over a stack that any of the filters refuses.
func One(from, to *inventory.Inventory, filters ...func(item.Stack) bool) bool {
	if from == to {
		return false
	}
	// Each look at an inventory takes its lock, so the commonest case goes first.
	src, _ := from.Item(0)
	if dst, _ := to.Item(0); !src.Empty() && !dst.Empty() && dst.Count() < dst.MaxCount() && passes(src, filters) && move(from, 0, src, to, 0, dst, 1) {
		return true
	}
	if src.Empty() && from.Empty() || Full(to) {
		return false
	}
	// These hold a chest's worth of slots without allocating.
	partial, vacant := make([]namedSlot, 0, 27), make([]int, 0, 27)
	for slot := range to.Size() {
		if s, _ := to.Item(slot); s.Empty() {
			vacant = append(vacant, slot)
		} else if s.Count() < s.MaxCount() {
			partial = append(partial, namedSlot{slot, nameOf(s)})
		}
	}
	for slot := range from.Size() {
		s, _ := from.Item(slot)
		if s.Empty() || !passes(s, filters) {
			continue
		}
		name := nameOf(s)
		for _, p := range partial {
			if p.name != name {
				continue
			}
			if dst, _ := to.Item(p.slot); move(from, slot, s, to, p.slot, dst, 1) {
				return true
			}
		}
		for _, v := range vacant {
			if move(from, slot, s, to, v, item.Stack{}, 1) {
				return true
			}
		}
	}
	return false
}

// passes reports whether every filter accepts s.
func passes(s item.Stack, filters []func(item.Stack) bool) bool {
	for _, accepts := range filters {
		if !accepts(s) {
			return false
		}
	}
	return true
}

// namedSlot is a slot with the name of the item in it. Names rule out most pairs
// of stacks far more cheaply than Stack.Comparable does.
type namedSlot struct {
	slot int
	name string
}

// nameOf returns the name of the item in s, which must not be empty.
func nameOf(s item.Stack) string {
	name, _ := s.Item().EncodeItem()
	return name
}

// Full reports whether every slot of inv holds a whole stack.
func Full(inv *inventory.Inventory) bool {
	for slot := range inv.Size() {
		if s, _ := inv.Item(slot); s.Count() < s.MaxCount() {
			return false
		}
	}
	return true
}

// move moves n items between the slots that hold src and dst, or leaves both as
// they were.
func move(from *inventory.Inventory, fromSlot int, src item.Stack, to *inventory.Inventory, toSlot int, dst item.Stack, n int) bool {
	var grown item.Stack
	switch {
	case dst.Empty():
		grown = src.Grow(n - src.Count())
	case dst.Comparable(src):
		grown = dst.Grow(n)
	default:
		return false
	}
	if !store(to, toSlot, grown) {
		return false
	}
	if !store(from, fromSlot, src.Grow(-n)) {
		store(to, toSlot, dst)
		return false
	}
	return true
}

// store puts s in a slot and reports whether it went in. It has to look, because
// SetItem returns no error when a validator refuses.
func store(inv *inventory.Inventory, slot int, s item.Stack) bool {
	_ = inv.SetItem(slot, s)
	got, _ := inv.Item(slot)
	return got.Count() == s.Count() && got.Empty() == s.Empty()
}
