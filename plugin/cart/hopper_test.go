package cart_test

import (
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/go-gl/mathgl/mgl64"
)

// container sets a block with stacks in its first slots, and returns its inventory.
func container(w *testkit.World, pos cube.Pos, b world.Block, stacks ...item.Stack) (inv *inventory.Inventory) {
	w.Do(func(tx *world.Tx) {
		tx.SetBlock(pos, b, layout.Quiet)
		inv = tx.Block(pos).(block.Container).Inventory(tx, pos)
		for slot, s := range stacks {
			_ = inv.SetItem(slot, s)
		}
	})
	return inv
}

func hopper(facing cube.Face) block.Hopper {
	h := block.NewHopper()
	h.Facing = facing
	return h
}

func litter(w *testkit.World, pos mgl64.Vec3, s item.Stack) {
	w.Do(func(tx *world.Tx) { tx.AddEntity(entity.NewItem(world.EntitySpawnOpts{Position: pos}, s)) })
}

func TestHopperCartDrawsOneItemATick(t *testing.T) {
	for kind, want := range map[cart.Kind]int{cart.Hopper: 10, cart.Chest: 0} {
		w := testkit.NewWorld(t)
		c := w.Cart(kind, w.Lay("E1")[0])
		chest := container(w, at(0, 1, 0), block.NewChest(), coal(64))
		if w.Step(10); coalIn(c.Inventory()) != want || coalIn(chest) != 64-want {
			t.Errorf("a %v cart has %d and the chest %d, want %d moved", kind, coalIn(c.Inventory()), coalIn(chest), want)
		}
	}
}

func TestHopperCartTakesOnlyAFurnacesProduct(t *testing.T) {
	iron := func(n int) item.Stack { return item.NewStack(item.IronIngot{}, n) }
	w := testkit.NewWorld(t)
	c := w.Cart(cart.Hopper, w.Lay("E1")[0])
	// No slot is free, but one stack has room for three.
	stock(w, c, coal(1), coal(1), iron(61), coal(1), coal(1))
	furnace := container(w, at(0, 1, 0), block.NewFurnace(cube.North), coal(2), coal(3), iron(5))
	w.Step(20)
	if held, left := c.Inventory().Items(), furnace.Items(); count(held, item.IronIngot{}) != 64 || count(left, item.IronIngot{}) != 2 || coalIn(furnace) != 5 {
		t.Errorf("the cart has %v and the furnace %v", held, left)
	}
}

func TestHopperCartEmptiesCompostersAndPots(t *testing.T) {
	for _, tc := range []struct {
		full world.Block
		want item.Stack
	}{
		{block.Composter{Level: 8}, item.NewStack(item.BoneMeal{}, 1)},
		{block.DecoratedPot{Item: coal(3)}, coal(3)},
	} {
		w := testkit.NewWorld(t)
		c := w.Cart(cart.Hopper, w.Lay("E1")[0])
		w.Set(at(0, 1, 0), tc.full)
		w.Step(20)
		if got := c.Inventory().Items(); len(got) != 1 || !got[0].Equal(tc.want) {
			t.Errorf("under a %T the cart has %v, want %v", tc.full, got, tc.want)
		}
	}
}

func TestHopperCartReach(t *testing.T) {
	for name, tc := range map[string]struct {
		offset mgl64.Vec3
		taken  bool
	}{
		"over its mouth": {mgl64.Vec3{0, 1.9, 0}, true},
		"too high":       {mgl64.Vec3{0, 2.2, 0}, false},
		"beside it":      {mgl64.Vec3{0, 0.3, 0.8}, true},
		"too far":        {mgl64.Vec3{0, 0.3, 0.9}, false},
		"high and wide":  {mgl64.Vec3{0, 1.5, 0.8}, false},
	} {
		w := testkit.NewWorld(t)
		c := w.Cart(cart.Hopper, w.Lay("E1")[0])
		litter(w, c.Position().Add(tc.offset), coal(20))
		w.Step(1)
		if held, left := coalIn(c.Inventory()), count(dropped(w), item.Coal{}); held == 20 != tc.taken || held+left != 20 {
			t.Errorf("%s: %d taken and %d left", name, held, left)
		}
	}
}

func TestHopperCartsShareAStackThatDoesNotFit(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E2")
	a, b := w.Cart(cart.Hopper, track[0]), w.Cart(cart.Hopper, track[1])
	for _, c := range []*cart.Cart{a, b} {
		stock(w, c, append(slices.Repeat([]item.Stack{coal(64)}, 4), coal(60))...)
	}
	litter(w, at(1, 0, 0).Vec3().Add(mgl64.Vec3{0, 0.2, 0.5}), coal(20))
	w.Step(5)
	if left := count(dropped(w), item.Coal{}); coalIn(a.Inventory()) != 320 || coalIn(b.Inventory()) != 320 || left != 12 {
		t.Errorf("the carts have %d and %d, and %d are left; want 320, 320 and 12", coalIn(a.Inventory()), coalIn(b.Inventory()), left)
	}
}

func TestFastHopperTrailerMissesNoCell(t *testing.T) {
	for start := 2; start < 22; start++ {
		w := testkit.NewWorld(t)
		train := w.Train(w.Lay("copper E170")[start], cart.Hopper)
		chest := container(w, at(104, 1, 0), block.NewChest(), coal(1))
		litter(w, at(125, 0, 0).Vec3().Add(mgl64.Vec3{0.2, 0, 0.5}), coal(10))
		c := train.Trailers()[0]
		w.Until(200, func() bool { return c.Position().X() > 140 })
		if coalIn(c.Inventory()) != 11 || !chest.Empty() {
			t.Errorf("from rail %d at %.2f: picked up %d of 11", start, c.Speed(), coalIn(c.Inventory()))
		}
	}
}

func TestActivatorsSwitchAHopperCart(t *testing.T) {
	w := testkit.NewWorld(t)
	c := w.Cart(cart.Hopper, w.Lay("E2 activator E1 plain E2 idle E1 plain E20")[0])
	var chests []*inventory.Inventory
	for _, x := range []int{1, 4, 7} {
		chests = append(chests, container(w, at(x, 1, 0), block.NewChest(), coal(1)))
	}
	c.SetSpeed(0.4)
	w.Step(40)
	if got := []int{coalIn(chests[0]), coalIn(chests[1]), coalIn(chests[2])}; !slices.Equal(got, []int{0, 1, 0}) {
		t.Errorf("the chests hold %v, want only the one between the activators left alone", got)
	}
}

func TestBlockHoppersLoadAndUnloadCarts(t *testing.T) {
	for name, tc := range map[string]struct {
		pos    cube.Pos
		facing cube.Face
		// gain is what the cart gets in 40 ticks, at an item in 8.
		gain int
	}{
		"above":         {at(0, 1, 0), cube.FaceDown, 5},
		"beside":        {at(0, 0, 1), cube.FaceNorth, 5},
		"pointing away": {at(0, 0, 1), cube.FaceSouth, 0},
		"below":         {at(0, -1, 0), cube.FaceDown, -5},
	} {
		for _, kind := range []cart.Kind{cart.Chest, cart.Dispenser} {
			for _, onRails := range []bool{true, false} {
				w := testkit.NewWorld(t)
				c := w.Cart(kind, w.Lay("E1")[0])
				stock(w, c, coal(20))
				if !onRails {
					w.Set(at(0, 0, 0), nil)
				}
				inv := container(w, tc.pos, hopper(tc.facing), coal(20))
				w.Step(40)
				if got := coalIn(c.Inventory()); got != 20+tc.gain || coalIn(inv) != 20-tc.gain || c.OnRails() != onRails {
					t.Errorf("%s a %v cart, on rails %v: it has %d and the hopper %d, want %+d", name, kind, onRails, got, coalIn(inv), tc.gain)
				}
			}
		}
	}
}

func TestBlockHopperKeepsWhatACartCannotTake(t *testing.T) {
	for _, kind := range []cart.Kind{cart.Minecart, cart.Furnace, cart.TNT, cart.Dispenser} {
		w := testkit.NewWorld(t)
		if c := w.Cart(kind, w.Lay("E1")[0]); kind == cart.Dispenser {
			stock(w, c, slices.Repeat([]item.Stack{sword}, 9)...)
		}
		inv := container(w, at(0, 1, 0), hopper(cube.FaceDown), coal(20))
		if w.Step(20); coalIn(inv) != 20 {
			t.Errorf("over a %v cart, the hopper has %d of 20", kind, coalIn(inv))
		}
	}
}
