package transfer

import (
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/dragonfly-trains/trains/plugin/internal/transfer/transfertest"
)

func coal(n int) item.Stack  { return item.NewStack(item.Coal{}, n) }
func stick(n int) item.Stack { return item.NewStack(item.Stick{}, n) }

type stacks = []item.Stack

func TestTransfer(t *testing.T) {
	named := coal(1).WithCustomName("Best Welsh")
	for name, c := range map[string]struct {
		from, to         stacks
		fromRule, toRule inventory.SlotValidatorFunc
		// left and got are nil where nothing should move.
		left, got stacks
	}{
		"empty source":     {from: stacks{{}}, to: stacks{{}}},
		"full destination": {from: stacks{coal(1)}, to: stacks{coal(64)}},
		"different name":   {from: stacks{named}, to: stacks{coal(1)}},
		"last item":        {from: stacks{{}, named}, to: stacks{{}}, left: stacks{{}, {}}, got: stacks{named}},
		"tops up first":    {from: stacks{coal(3)}, to: stacks{{}, coal(63)}, left: stacks{coal(2)}, got: stacks{{}, coal(64)}},
		"skips a misfit":   {from: stacks{stick(1), coal(2)}, to: stacks{coal(1)}, left: stacks{stick(1), coal(1)}, got: stacks{coal(2)}},
		"slot refuses": {
			from: stacks{coal(2)}, to: stacks{{}, {}}, left: stacks{coal(1)}, got: stacks{{}, coal(1)},
			toRule: func(_ item.Stack, slot int) bool { return slot == 1 },
		},
		"source is locked": {
			from: stacks{coal(1)}, to: stacks{coal(1), {}},
			fromRule: func(item.Stack, int) bool { return false },
		},
	} {
		t.Run(name, func(t *testing.T) {
			from, to := transfertest.Holding(c.from...), transfertest.Holding(c.to...)
			if c.fromRule != nil {
				from.SlotValidatorFunc(c.fromRule)
			}
			if c.toRule != nil {
				to.SlotValidatorFunc(c.toRule)
			}
			if moved := One(from, to); moved != (c.got != nil) {
				t.Errorf("One returned %v", moved)
			}
			if c.got == nil {
				c.left, c.got = c.from, c.to
			}
			transfertest.WantSlots(t, from, c.left...)
			transfertest.WantSlots(t, to, c.got...)
		})
	}
}

func TestTransferToItself(t *testing.T) {
	inv := transfertest.Holding(coal(2))
	One(inv, inv)
	transfertest.WantSlots(t, inv, coal(2))
}

func TestTransferWithShulkerBoxes(t *testing.T) {
	box := item.NewStack(block.NewShulkerBox(), 1)
	inside, outside := block.NewShulkerBox().Inventory(nil, cube.Pos{}), transfertest.Holding(box, coal(1))
	if !One(outside, inside) || One(outside, inside) {
		t.Error("a shulker box should take the coal and refuse the other box")
	}
	if !One(inside, outside) || !inside.Empty() {
		t.Error("the coal should come out again")
	}
	transfertest.WantSlots(t, outside, box, coal(1))
}

func TestTransferPassesOverWhatAFilterRefuses(t *testing.T) {
	anything := func(item.Stack) bool { return true }
	noCoal := func(s item.Stack) bool { return !s.Comparable(coal(1)) }
	from, to := transfertest.Holding(coal(2), stick(1)), transfertest.Holding(coal(1), item.Stack{})
	if !One(from, to, anything, noCoal) || One(from, to, anything, noCoal) {
		t.Error("the stick should move, and then nothing")
	}
	transfertest.WantSlots(t, to, coal(1), stick(1))
}

func BenchmarkTransfer(b *testing.B) {
	of := func(n int, s item.Stack) *inventory.Inventory {
		return transfertest.Holding(slices.Repeat(stacks{s}, n)...)
	}
	for name, pair := range map[string][2]*inventory.Inventory{
		"empty source":     {of(27, item.Stack{}), of(5, item.Stack{})},
		"full destination": {of(27, coal(64)), of(5, coal(64))},
		"nothing fits":     {of(27, coal(64)), of(5, stick(1))},
		"there and back":   {of(27, coal(32)), of(5, coal(32))},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if One(pair[0], pair[1]) {
					One(pair[1], pair[0])
				}
			}
		})
	}
}
