package vehicle_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

func litter(w *testkit.World, pos mgl64.Vec3, s item.Stack) {
	w.Do(func(tx *world.Tx) { tx.AddEntity(entity.NewItem(world.EntitySpawnOpts{Position: pos}, s)) })
}

func TestHopperCartDrawsOneItemATick(t *testing.T) {
	for kind, want := range map[cart.Kind]int{cart.Hopper: 10, cart.Chest: 0} {
		w := testkit.NewWorld(t)
		c := w.Cart(kind, w.Lay("E1")[0])
		chest := w.Container(testkit.At(0, 1, 0), block.NewChest(), testkit.Coal(64))
		w.Step(10)
		if testkit.CoalIn(c.Inventory()) != want || testkit.CoalIn(chest) != 64-want {
			t.Errorf("a %v cart has %d and the chest %d, want %d moved", kind, testkit.CoalIn(c.Inventory()), testkit.CoalIn(chest), want)
		}
	}
}

func TestHopperCartTakesOnlyAFurnacesProduct(t *testing.T) {
	iron := func(n int) item.Stack { return item.NewStack(item.IronIngot{}, n) }
	w := testkit.NewWorld(t)
	c := w.Cart(cart.Hopper, w.Lay("E1")[0])
	// No slot is free, but one stack has room for three.
	w.Stock(c, testkit.Coal(1), testkit.Coal(1), iron(61), testkit.Coal(1), testkit.Coal(1))
	furnace := w.Container(testkit.At(0, 1, 0), block.NewFurnace(cube.North), testkit.Coal(2), testkit.Coal(3), iron(5))
	w.Step(20)
	if held, left := c.Inventory().Items(), furnace.Items(); testkit.Count(held, item.IronIngot{}) != 64 || testkit.Count(left, item.IronIngot{}) != 2 || testkit.CoalIn(furnace) != 5 {
		t.Errorf("the cart has %v and the furnace %v", held, left)
	}
}

func TestHopperCartEmptiesCompostersAndPots(t *testing.T) {
	for _, tc := range []struct {
		full world.Block
		want item.Stack
	}{
		{block.Composter{Level: 8}, item.NewStack(item.BoneMeal{}, 1)},
		{block.DecoratedPot{Item: testkit.Coal(3)}, testkit.Coal(3)},
	} {
		w := testkit.NewWorld(t)
		c := w.Cart(cart.Hopper, w.Lay("E1")[0])
		w.Set(testkit.At(0, 1, 0), tc.full)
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
		litter(w, c.Position().Add(tc.offset), testkit.Coal(20))
		w.Step(1)
		if held, left := testkit.CoalIn(c.Inventory()), testkit.Count(w.Dropped(), item.Coal{}); held == 20 != tc.taken || held+left != 20 {
			t.Errorf("%s: %d taken and %d left", name, held, left)
		}
	}
}

func TestHopperCartsShareAStackThatDoesNotFit(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E2")
	a, b := w.Cart(cart.Hopper, track[0]), w.Cart(cart.Hopper, track[1])
	for _, c := range []*cart.Cart{a, b} {
		w.Stock(c, append(slices.Repeat([]item.Stack{testkit.Coal(64)}, 4), testkit.Coal(60))...)
	}
	litter(w, testkit.At(1, 0, 0).Vec3().Add(mgl64.Vec3{0, 0.2, 0.5}), testkit.Coal(20))
	w.Step(5)
	if left := testkit.Count(w.Dropped(), item.Coal{}); testkit.CoalIn(a.Inventory()) != 320 || testkit.CoalIn(b.Inventory()) != 320 || left != 12 {
		t.Errorf("the carts have %d and %d, and %d are left; want 320, 320 and 12", testkit.CoalIn(a.Inventory()), testkit.CoalIn(b.Inventory()), left)
	}
}

func TestFastHopperTrailerMissesNoCell(t *testing.T) {
	testkit.SkipShort(t)
	for start := 2; start < 22; start++ {
		w := testkit.NewWorld(t)
		train := w.Train(w.Lay("copper E170")[start], cart.Hopper)
		chest := w.Container(testkit.At(104, 1, 0), block.NewChest(), testkit.Coal(1))
		litter(w, testkit.At(125, 0, 0).Vec3().Add(mgl64.Vec3{0.2, 0, 0.5}), testkit.Coal(10))
		c := train.Trailers()[0]
		w.Until(200, func() bool { return c.Position().X() > 140 })
		if testkit.CoalIn(c.Inventory()) != 11 || !chest.Empty() {
			t.Errorf("from rail %d at %.2f: picked up %d of 11", start, c.Speed(), testkit.CoalIn(c.Inventory()))
		}
	}
}

func TestActivatorsSwitchAHopperCart(t *testing.T) {
	w := testkit.NewWorld(t)
	c := w.Cart(cart.Hopper, w.Lay("E2 activator E1 plain E2 idle E1 plain E20")[0])
	var chests []*inventory.Inventory
	for _, x := range []int{1, 4, 7} {
		chests = append(chests, w.Container(testkit.At(x, 1, 0), block.NewChest(), testkit.Coal(1)))
	}
	c.SetSpeed(0.4)
	w.Step(40)
	if got := []int{testkit.CoalIn(chests[0]), testkit.CoalIn(chests[1]), testkit.CoalIn(chests[2])}; !slices.Equal(got, []int{0, 1, 0}) {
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
		"above":         {testkit.At(0, 1, 0), cube.FaceDown, 5},
		"beside":        {testkit.At(0, 0, 1), cube.FaceNorth, 5},
		"pointing away": {testkit.At(0, 0, 1), cube.FaceSouth, 0},
		"below":         {testkit.At(0, -1, 0), cube.FaceDown, -5},
	} {
		for _, kind := range []cart.Kind{cart.Chest, cart.Dispenser} {
			for _, onRails := range []bool{true, false} {
				w := testkit.NewWorld(t)
				c := w.Cart(kind, w.Lay("E1")[0])
				w.Stock(c, testkit.Coal(20))
				if !onRails {
					w.Set(testkit.At(0, 0, 0), nil)
				}
				inv := w.Container(tc.pos, testkit.Hopper(tc.facing), testkit.Coal(20))
				w.Step(40)
				if got := testkit.CoalIn(c.Inventory()); got != 20+tc.gain || testkit.CoalIn(inv) != 20-tc.gain || c.OnRails() != onRails {
					t.Errorf("%s a %v cart, on rails %v: it has %d and the hopper %d, want %+d", name, kind, onRails, got, testkit.CoalIn(inv), tc.gain)
				}
			}
		}
	}
}

func TestBlockHopperKeepsWhatACartCannotTake(t *testing.T) {
	for _, kind := range []cart.Kind{cart.Minecart, cart.Furnace, cart.TNT, cart.Dispenser} {
		w := testkit.NewWorld(t)
		if c := w.Cart(kind, w.Lay("E1")[0]); kind == cart.Dispenser {
			w.Stock(c, slices.Repeat([]item.Stack{sword}, 9)...)
		}
		inv := w.Container(testkit.At(0, 1, 0), testkit.Hopper(cube.FaceDown), testkit.Coal(20))
		w.Step(20)
		if testkit.CoalIn(inv) != 20 {
			t.Errorf("over a %v cart, the hopper has %d of 20", kind, testkit.CoalIn(inv))
		}
	}
}

// hover adds a stack that stays where it is put, and merges with no other.
func hover(tx *world.Tx, pos mgl64.Vec3, s item.Stack) *world.EntityHandle {
	conf := entity.ItemBehaviourConfig{Item: s, PickupDelay: time.Hour, ExistenceDuration: 24 * time.Hour}
	return tx.AddEntity(world.EntitySpawnOpts{Position: pos}.New(entity.ItemType, conf)).H()
}

func TestHopperCartCollectsTheSameWhereverTheTickFalls(t *testing.T) {
	testkit.SkipShort(t)
	const runUp = 75
	phases := testkit.Length(0, 6, 12)
	for _, bed := range []string{"stone", "copper", "exposed", "weathered", "oxidised"} {
		for name, tc := range map[string]struct {
			// The stack lies at offset from the middle of the first rail of track.
			track  string
			offset mgl64.Vec3
			taken  bool
		}{
			"on the block above": {"E12", mgl64.Vec3{0, 2 - 1.0/16, 0}, true},
			"too high":           {"E12", mgl64.Vec3{0, 2.01, 0}, false},
			"beside":             {"E12", mgl64.Vec3{0, 0, 0.85}, true},
			"too wide":           {"E12", mgl64.Vec3{0, 0, 0.88}, false},
			"inside a curve":     {"S12", mgl64.Vec3{-0.85, 0, 0.85}, true},
			"outside a curve":    {"S12", mgl64.Vec3{0.85, 0, -0.85}, true},
			"wide of a curve":    {"S12", mgl64.Vec3{0.88, 0, -0.88}, false},
			"over a climb":       {"U2 E12", mgl64.Vec3{0, 2.6, 0}, true},
			"high over a climb":  {"U2 E12", mgl64.Vec3{0, 2.65, 0}, false},
			"over a descent":     {"D1 E12", mgl64.Vec3{0, 2.45, 0}, true},
			"over a crest":       {"U1 D1 E12", mgl64.Vec3{0.5, 2.48, 0}, true},
			"up to an activator": {"E1 activator E1 idle E1 plain E12", mgl64.Vec3{1.1, 1, 0}, true},
			"while switched off": {"activator E2 idle E1 plain E12", mgl64.Vec3{0.85, 1, 0}, false},
		} {
			t.Run(bed+"/"+name, func(t *testing.T) {
				w := testkit.NewWorld(t)
				w.SetTickRange(0)
				track := w.Lay(fmt.Sprintf("%s E%d %s", bed, runUp, tc.track))
				start := map[string]int{"copper": 3, "exposed": 50}[bed]
				start = cmp.Or(start, runUp-7)
				pos := track[runUp].At(track[runUp].Length() / 2).Add(tc.offset)
				for i := range 2 * phases {
					coupled, phase := i%2 == 0, float64(i/2)/float64(phases)*2
					var c *cart.Cart
					if coupled {
						train := w.Train(track[start], cart.Hopper)
						c = train.Trailers()[0]
						train.Locomotive().SetSpeed(phase)
					} else {
						c = w.Cart(cart.Hopper, track[runUp-4])
						w.Teleport(c, c.Position().Add(mgl64.Vec3{phase}))
					}
					var stack *world.EntityHandle
					w.Do(func(tx *world.Tx) { stack = hover(tx, pos, testkit.Coal(1)) })
					w.Until(400, func() bool {
						if !coupled {
							c.SetSpeed(railphysics.TopSpeed)
						}
						return slices.Index(track, testkit.Body(c).Piece) > runUp+4
					})
					if taken := testkit.CoalIn(c.Inventory()) == 1; taken != tc.taken {
						t.Errorf("coupled %v, phase %.2f, at %.2f: taken is %v", coupled, phase, c.Speed(), taken)
					}
					w.Do(func(tx *world.Tx) {
						_ = c.Inventory().Clear()
						if e, ok := stack.Entity(tx); ok {
							_ = e.Close()
						}
						for _, c := range w.Trains.Carts(tx) {
							c.Remove(tx)
						}
					})
				}
			})
		}
	}
}

func TestHopperCartDrawsFromACartAbove(t *testing.T) {
	for _, kind := range []cart.Kind{cart.Chest, cart.Hopper, cart.Dispenser} {
		for name, tc := range map[string]struct {
			floor  world.Block
			height int
			want   int
		}{
			"a low trapdoor":  {block.WoodTrapdoor{}, 1, 5},
			"a high trapdoor": {block.WoodTrapdoor{Top: true}, 1, 5},
			"a floor too far": {block.WoodTrapdoor{}, 2, 0},
		} {
			w := testkit.NewWorld(t)
			track := w.Lay("E4")
			below, above := w.Cart(cart.Hopper, track[0]), w.Cart(kind, track[3])
			w.Set(testkit.At(0, tc.height, 0), tc.floor)
			w.Teleport(above, testkit.At(0, tc.height+1, 0).Vec3Middle())
			w.Step(20)
			w.Stock(above, testkit.Coal(20))
			w.Step(1)
			before := testkit.CoalIn(below.Inventory())
			w.Step(5)
			if got := testkit.CoalIn(below.Inventory()); got-before != tc.want || got+testkit.CoalIn(above.Inventory()) != 20 {
				t.Errorf("from a %v cart on %s it drew %d in 5 ticks, want %d", kind, name, got-before, tc.want)
			}
		}
	}
}

func TestStandingHopperCartNoticesEveryChange(t *testing.T) {
	stick := item.NewStack(item.Stick{}, 1)
	w := testkit.NewWorld(t)
	c := w.Cart(cart.Hopper, w.Lay("E1")[0])
	w.Stock(c, testkit.Coal(1), sword, sword, sword, sword)
	chest := w.Container(testkit.At(0, 1, 0), block.NewChest(), stick)
	beside := c.Position().Add(mgl64.Vec3{0, 0, 0.7})
	w.Do(func(tx *world.Tx) { hover(tx, beside, item.NewStack(item.Apple{}, 1)) })
	w.Step(20)

	w.Do(func(tx *world.Tx) { hover(tx, beside, testkit.Coal(1)) })
	w.Until(1, func() bool { return testkit.CoalIn(c.Inventory()) == 2 })
	litter(w, beside.Add(mgl64.Vec3{0, 3, 0}), testkit.Coal(1))
	w.Until(30, func() bool { return testkit.CoalIn(c.Inventory()) == 3 })
	w.Step(3)
	w.Do(func(*world.Tx) { _, _ = chest.AddItem(testkit.Coal(1)) })
	w.Until(8, func() bool { return testkit.CoalIn(c.Inventory()) == 4 })
	w.Step(3)
	w.Stock(c, item.Stack{}, item.Stack{})
	w.Until(2, func() bool { return chest.Empty() && len(w.Dropped()) == 0 })
}

// BenchmarkHopperCarts ticks 256 hopper carts that can take nothing in, and as many
// chest carts in the same scene, in turns.
func BenchmarkHopperCarts(b *testing.B) {
	const side, stacks = 16, 1000
	sticks := item.NewStack(item.Stick{}, 64)
	strew := func(place func(i int) mgl64.Vec3) func(*testkit.World) {
		return func(w *testkit.World) {
			w.Do(func(tx *world.Tx) {
				for i := range stacks {
					hover(tx, place(i), sticks)
				}
			})
		}
	}
	cell := func(i int) cube.Pos { return cube.Pos{i % side, 64, i / side % side} }
	over := func(height float64) func(int) mgl64.Vec3 {
		return func(i int) mgl64.Vec3 { return cell(i).Vec3Middle().Add(mgl64.Vec3{0, height, 0}) }
	}
	roof := func(newBlock func() world.Block, contents ...item.Stack) func(*testkit.World) {
		return func(w *testkit.World) {
			for i := range side * side {
				w.Container(cell(i).Side(cube.FaceUp), newBlock(), contents...)
			}
		}
	}
	for _, bench := range []struct {
		name    string
		furnish func(*testkit.World)
		piled   bool
	}{
		{"nothing", func(*testkit.World) {}, false},
		{"stacks", strew(over(1)), false},
		{"stacks-out-of-reach", strew(over(5)), false},
		{"stacks-on-one-spot", strew(func(int) mgl64.Vec3 { return over(1)(0) }), true},
		{"full-chests", roof(func() world.Block { return block.NewChest() }, slices.Repeat([]item.Stack{sticks}, 27)...), false},
		{"furnaces", roof(func() world.Block { return block.NewFurnace(cube.North) }, sticks), false},
	} {
		b.Run(bench.name, func(b *testing.B) {
			var worlds [2]*testkit.World
			for i, kind := range []cart.Kind{cart.Hopper, cart.Chest} {
				w := testkit.NewWorld(b)
				for z := range side {
					for _, piece := range w.LayAt(cell(z*side), fmt.Sprint("E", side)) {
						w.Stock(w.Cart(kind, piece), slices.Repeat([]item.Stack{testkit.Coal(1)}, 5)...)
					}
				}
				if bench.piled {
					for _, c := range w.Carts() {
						w.Teleport(c, cell(0).Vec3Middle())
					}
				}
				bench.furnish(w)
				w.Step(10)
				worlds[i] = w
			}
			var spent [2]time.Duration
			for b.Loop() {
				for i, w := range worlds {
					start := time.Now()
					w.Step(1)
					spent[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(spent[0])/float64(spent[1]), "hopper/chest")
			b.ReportMetric(float64((spent[0]-spent[1]).Microseconds())/float64(b.N), "extra-µs/tick")
		})
	}
}
