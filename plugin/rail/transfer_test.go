package rail

import (
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
)

func coal(n int) item.Stack  { return item.NewStack(item.Coal{}, n) }
func stick(n int) item.Stack { return item.NewStack(item.Stick{}, n) }

type stacks = []item.Stack

// holding returns an inventory with exactly the slots passed.
func holding(slots ...item.Stack) *inventory.Inventory {
	inv := inventory.New(len(slots), nil)
	for i, s := range slots {
		_ = inv.SetItem(i, s)
	}
	return inv
}

func wantSlots(t *testing.T, inv *inventory.Inventory, want ...item.Stack) {
	t.Helper()
	if !slices.EqualFunc(inv.Slots(), want, item.Stack.Equal) {
		t.Errorf("inventory holds %v, want %v", inv, want)
	}
}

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
			from, to := holding(c.from...), holding(c.to...)
			if c.fromRule != nil {
				from.SlotValidatorFunc(c.fromRule)
			}
			if c.toRule != nil {
				to.SlotValidatorFunc(c.toRule)
			}
			if moved := Transfer(from, to); moved != (c.got != nil) {
				t.Errorf("Transfer returned %v", moved)
			}
			if c.got == nil {
				c.left, c.got = c.from, c.to
			}
			wantSlots(t, from, c.left...)
			wantSlots(t, to, c.got...)
		})
	}
}

func TestTransferToItself(t *testing.T) {
	inv := holding(coal(2))
	Transfer(inv, inv)
	wantSlots(t, inv, coal(2))
}

func TestTransferWithShulkerBoxes(t *testing.T) {
	box := item.NewStack(block.NewShulkerBox(), 1)
	inside, outside := block.NewShulkerBox().Inventory(nil, origin), holding(box, coal(1))
	if !Transfer(outside, inside) || Transfer(outside, inside) {
		t.Error("a shulker box should take the coal and refuse the other box")
	}
	if !Transfer(inside, outside) || !inside.Empty() {
		t.Error("the coal should come out again")
	}
	wantSlots(t, outside, box, coal(1))
}

func TestTransferPassesOverWhatAFilterRefuses(t *testing.T) {
	anything := func(item.Stack) bool { return true }
	noCoal := func(s item.Stack) bool { return !s.Comparable(coal(1)) }
	from, to := holding(coal(2), stick(1)), holding(coal(1), item.Stack{})
	if !Transfer(from, to, anything, noCoal) || Transfer(from, to, anything, noCoal) {
		t.Error("the stick should move, and then nothing")
	}
	wantSlots(t, to, coal(1), stick(1))
}

func (c *fakeCarts) Load(tx *world.Tx, pos cube.Pos, from *inventory.Inventory) bool {
	hold := c.Hold(tx, pos)
	return hold != nil && Transfer(from, hold)
}

func (c *fakeCarts) Unload(tx *world.Tx, pos cube.Pos, to *inventory.Inventory) bool {
	hold := c.Hold(tx, pos)
	return hold != nil && Transfer(hold, to)
}

func TestHoppersLoadAndUnloadCarts(t *testing.T) {
	y := newYard(t)
	feeder, drain := block.NewHopper(), block.NewHopper()
	feeder.Facing = cube.FaceEast
	y.set(at(-1, 0, 0), feeder)
	y.put(origin, Rail{})
	y.tick(10)
	if y.carts.asked != 0 {
		t.Error("an empty hopper looked for a cart")
	}

	_, _ = feeder.Inventory(nil, origin).AddItem(coal(3))
	y.carts.hold = holding(item.Stack{})
	y.tick(10)
	wantSlots(t, y.carts.hold, item.Stack{})
	y.carts.park(origin, 0)
	y.tick(16)
	wantSlots(t, y.carts.hold, coal(2))

	y.set(at(-1, 0, 0), nil)
	y.set(at(0, -1, 0), drain)
	y.tick(16)
	wantSlots(t, y.carts.hold, item.Stack{})
	wantSlots(t, drain.Inventory(nil, origin), coal(2), item.Stack{}, item.Stack{}, item.Stack{}, item.Stack{})

	_, _ = drain.Inventory(nil, origin).AddItem(coal(5 * 64))
	y.carts.asked = 0
	y.tick(10)
	if y.carts.asked != 0 {
		t.Error("a full hopper looked for a cart")
	}
}
