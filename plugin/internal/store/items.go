package store

import (
	"fmt"
	"log/slog"
	"slices"

	"github.com/df-mc/dragonfly/server/item"
)

// encodeStacks returns the slots of an inventory as the game stores them: a list of
// stacks, each with its slot.
func encodeStacks(slots []item.Stack, log *slog.Logger) []map[string]any {
	var items []map[string]any
	for slot, stack := range slots {
		if stack.Empty() {
			continue
		}
		data, err := recovered(func() map[string]any { return item.WriteNBT(stack, true) })
		if err != nil {
			log.Error("save: leaving out a stack: "+err.Error(), "stack", stack.String())
			continue
		}
		data["Slot"] = byte(slot)
		items = append(items, data)
	}
	return items
}

// decodeStacks returns the slots of an inventory of the size given, or nil if it is
// empty. A stack that this server cannot read, or has no slot for, is sealed.
func decodeStacks(items []map[string]any, size int) (slots []item.Stack, sealed []map[string]any) {
	for _, data := range items {
		if count, _ := data["Count"].(byte); count == 0 {
			// The game writes out empty slots too.
			continue
		}
		if slots == nil {
			slots = make([]item.Stack, size)
		}
		stack, _ := recovered(func() item.Stack { return item.ReadNBT(data, nil) })
		number, _ := data["Slot"].(byte)
		slot := int(number)
		if slot >= size || !slots[slot].Empty() {
			slot = slices.IndexFunc(slots, item.Stack.Empty)
		}
		if stack.Empty() || stack.Count() > stack.MaxCount() || slot < 0 {
			sealed = append(sealed, data)
			continue
		}
		slots[slot] = stack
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
