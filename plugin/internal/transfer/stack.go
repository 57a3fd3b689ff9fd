package transfer

import (
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
)

// Room returns how many items like s fit in inv, if they may take up so many of its empty slots.
func Room(inv *inventory.Inventory, s item.Stack, empty int) (n int) {
	for slot := range inv.Size() {
		switch held, _ := inv.Item(slot); {
		case held.Empty() && empty > 0:
			n += s.MaxCount()
			empty--
		case joins(s, held):
			n += held.MaxCount() - held.Count()
		}
	}
	return n
}

// joins reports whether some of s can be added to the stack held.
func joins(s, held item.Stack) bool {
	return !held.Empty() && held.Count() < held.MaxCount() && held.Comparable(s)
}

// Stack moves up to limit items out of one slot of from, and returns how many. Like One, it
// tops up stacks before it starts another, and respects slot validators.
func Stack(from *inventory.Inventory, fromSlot int, to *inventory.Inventory, limit int) (moved int) {
	for _, vacant := range [...]bool{false, true} {
		for slot := range to.Size() {
			src, _ := from.Item(fromSlot)
			if moved >= limit || src.Empty() {
				return moved
			}
			dst, _ := to.Item(slot)
			if dst.Empty() != vacant || !vacant && !joins(src, dst) {
				continue
			}
			if n := min(limit-moved, src.Count(), src.MaxCount()-dst.Count()); move(from, fromSlot, src, to, slot, dst, n) {
				moved += n
			}
		}
	}
	return moved
}
