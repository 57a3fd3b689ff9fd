package store

import (
	"fmt"
	"log/slog"
	"slices"

	"github.com/df-mc/dragonfly/server/item"
	"github.com/dragonfly-trains/trains/plugin/cart"
)

// encodeItems returns the cargo of s as the game stores it: a list of stacks, each
// with its slot.
func encodeItems(s *cart.State, log *slog.Logger) []map[string]any {
	var items []map[string]any
	for slot, stack := range s.Cargo {
		if stack.Empty() {
			continue
		}
		data, err := guard(func() map[string]any { return item.WriteNBT(stack, true) })
		if err != nil {
			log.Error("save cart: leaving out a stack: "+err.Error(), "ID", s.ID, "stack", stack.String())
			continue
		}
		data["Slot"] = byte(slot)
		items = append(items, data)
	}
	return append(items, s.Sealed...)
}

// decodeItems fills the cargo of s. A stack that this server cannot read, or has no
// slot for, is sealed rather than lost.
func decodeItems(s *cart.State, items []map[string]any) {
	for _, data := range items {
		if count, _ := data["Count"].(byte); count == 0 {
			// The game writes out empty slots too.
			continue
		}
		if s.Cargo == nil {
			s.Cargo = make([]item.Stack, s.Kind.Slots())
		}
		stack, _ := guard(func() item.Stack { return item.ReadNBT(data, nil) })
		number, _ := data["Slot"].(byte)
		slot := int(number)
		if slot >= len(s.Cargo) || !s.Cargo[slot].Empty() {
			slot = slices.IndexFunc(s.Cargo, item.Stack.Empty)
		}
		if stack.Empty() || stack.Count() > stack.MaxCount() || slot < 0 {
			s.Sealed = append(s.Sealed, data)
			continue
		}
		s.Cargo[slot] = stack
	}
}

// guard calls f. Dragonfly's item encoding panics on data that it does not expect.
func guard[T any](f func() T) (v T, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	return f(), nil
}
