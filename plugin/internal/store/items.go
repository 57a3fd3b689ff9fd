package store

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"github.com/df-mc/dragonfly/server/item"
)

// alikeKey holds, in the NBT of a stack, the slot and the count of each further stack of the same
// item, a byte each. Cargo is mostly alike, and NBT is slow.
const alikeKey = "Alike"

// encodeStacks returns the slots of an inventory as the game stores them, a list of stacks that
// each have their slot, but with alike stacks as one.
func encodeStacks(slots []item.Stack, log *slog.Logger) (items []map[string]any) {
	folded := make([]bool, len(slots))
	for slot, stack := range slots {
		if folded[slot] || stack.Empty() {
			continue
		}
		data, err := recovered(func() map[string]any { return item.WriteNBT(stack, true) })
		if err != nil {
			log.Error("save: leaving out a stack: "+err.Error(), "stack", stack.String())
			continue
		}
		data["Slot"] = byte(slot)
		var further []byte
		for i := slot + 1; i < len(slots); i++ {
			if !folded[i] && alike(stack, slots[i]) {
				further, folded[i] = append(further, byte(i), byte(slots[i].Count())), true
			}
		}
		if len(further) > 0 {
			data[alikeKey] = string(further)
		}
		items = append(items, data)
	}
	return items
}

// alike reports whether a and b differ in their counts at most. Items that do not stack never
// are, as each may have contents or wear of its own.
func alike(a, b item.Stack) bool {
	return !b.Empty() && a.MaxCount() > 1 && a.Comparable(b) && a.Durability() == b.Durability() && a.Unbreakable() == b.Unbreakable()
}

// decodeStacks returns the slots of an inventory of the size given, or nil if it is
// empty. A stack that this server cannot read, or has no slot for, is sealed.
func decodeStacks(items []map[string]any, size int) (slots []item.Stack, sealed []map[string]any) {
	for _, data := range items {
		firstCount, _ := data["Count"].(byte)
		if firstCount == 0 {
			// The game writes out empty slots too.
			continue
		}
		if slots == nil {
			slots = make([]item.Stack, size)
		}
		first, _ := recovered(func() item.Stack { return item.ReadNBT(data, nil) })
		firstSlot, _ := data["Slot"].(byte)
		further, _ := data[alikeKey].(string)
		for places := append([]byte{firstSlot, firstCount}, further...); len(places) >= 2; places = places[2:] {
			slot, count := int(places[0]), int(places[1])
			if slot >= size || !slots[slot].Empty() {
				slot = slices.IndexFunc(slots, item.Stack.Empty)
			}
			if !first.Empty() && count <= first.MaxCount() && slot >= 0 {
				slots[slot] = first.Grow(count - first.Count())
				continue
			}
			single := maps.Clone(data)
			single["Slot"], single["Count"] = places[0], places[1]
			delete(single, alikeKey)
			sealed = append(sealed, single)
		}
	}
	return slots, sealed
}

// recovered calls f. Dragonfly's item encoding panics on data that it does not expect.
func recovered[T any](f func() T) (v T, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	return f(), nil
}
