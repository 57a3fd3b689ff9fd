package rail

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/transfer"
	"github.com/dragonfly-trains/trains/plugin/internal/transfer/transfertest"
)

func coal(n int) item.Stack { return item.NewStack(item.Coal{}, n) }

func (c *fakeCarts) Load(tx *world.Tx, pos cube.Pos, from *inventory.Inventory) bool {
	hold := c.Hold(tx, pos)
	return hold != nil && transfer.One(from, hold)
}

func (c *fakeCarts) Unload(tx *world.Tx, pos cube.Pos, to *inventory.Inventory) bool {
	hold := c.Hold(tx, pos)
	return hold != nil && transfer.One(hold, to)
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
	y.carts.hold = transfertest.Holding(item.Stack{})
	y.tick(10)
	transfertest.WantSlots(t, y.carts.hold, item.Stack{})
	y.carts.park(origin, 0)
	y.tick(16)
	transfertest.WantSlots(t, y.carts.hold, coal(2))

	y.set(at(-1, 0, 0), nil)
	y.set(at(0, -1, 0), drain)
	y.tick(16)
	transfertest.WantSlots(t, y.carts.hold, item.Stack{})
	transfertest.WantSlots(t, drain.Inventory(nil, origin), coal(2), item.Stack{}, item.Stack{}, item.Stack{}, item.Stack{})

	_, _ = drain.Inventory(nil, origin).AddItem(coal(5 * 64))
	y.carts.asked = 0
	y.tick(10)
	if y.carts.asked != 0 {
		t.Error("a full hopper looked for a cart")
	}
}
