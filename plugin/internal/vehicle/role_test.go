package vehicle_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

var (
	rawIron     = item.NewStack(item.RawIron{}, 1)
	emptyBucket = item.NewStack(item.Bucket{}, 1)
	// samples holds something of each sort that the roles tell apart.
	samples = []item.Stack{rawIron, emptyBucket, testkit.Coal(1)}
)

// stopped returns a world with a train that stands with its locomotive on rail 6.
func stopped(t *testing.T, trailers ...cart.Kind) (*testkit.World, *locomotive.Train) {
	w := testkit.NewWorld(t)
	train := w.Train(w.Lay("E10")[6], trailers...)
	w.Do(train.Stop)
	return w, train
}

// held returns how many of each of the samples inv holds.
func held(inv *inventory.Inventory) (n [3]int) {
	for i, s := range samples {
		n[i] = testkit.Count(inv.Items(), s.Item())
	}
	return n
}

func TestWhatHoppersMayDoToAFirstTrailer(t *testing.T) {
	all, fuel := [3]int{1, 1, 1}, [3]int{0, 0, 1}
	for name, tc := range map[string]struct {
		behind       cart.Kind
		change       func(w *testkit.World, train *locomotive.Train)
		takes, gives [3]int
	}{
		"tender":         {cart.Chest, nil, fuel, [3]int{0, 1, 0}},
		"only container": {cart.Minecart, nil, all, [3]int{1, 1, 0}},
		"left as the only container": {cart.Chest, func(w *testkit.World, train *locomotive.Train) {
			w.Do(func(tx *world.Tx) { train.Uncouple(tx, train.Trailers()[1]) })
		}, all, [3]int{1, 1, 0}},
		"uncoupled": {cart.Chest, func(w *testkit.World, train *locomotive.Train) {
			w.Do(func(tx *world.Tx) { train.Uncouple(tx, train.Trailers()[0]) })
		}, all, all},
		"no auto-pull": {cart.Chest, func(w *testkit.World, _ *locomotive.Train) {
			_ = w.Trains.Apply(testkit.Settings(func(s *config.Settings) { s.Trains.FuelAutoPull = false }))
		}, all, all},
	} {
		// Each way returns the inventory that the samples end up in.
		for way, trade := range map[string]func(w *testkit.World, c *cart.Cart, cell cube.Pos) *inventory.Inventory{
			"loaded by a hopper": func(w *testkit.World, c *cart.Cart, cell cube.Pos) *inventory.Inventory {
				w.Container(cell.Side(cube.FaceSouth), testkit.Hopper(cube.FaceNorth), samples...)
				return c.Inventory()
			},
			"under a chest": func(w *testkit.World, c *cart.Cart, cell cube.Pos) *inventory.Inventory {
				w.Container(cell.Side(cube.FaceUp), block.NewChest(), samples...)
				return c.Inventory()
			},
			"under a cart": func(w *testkit.World, c *cart.Cart, cell cube.Pos) *inventory.Inventory {
				above := w.Cart(cart.Chest, w.LayAt(testkit.At(0, 0, 4), "E1")[0])
				w.Stock(above, samples...)
				w.Set(cell.Side(cube.FaceUp), block.WoodTrapdoor{})
				w.Teleport(above, cell.Vec3Middle().Add(mgl64.Vec3{0, 1.2}))
				return c.Inventory()
			},
			"under stacks": func(w *testkit.World, c *cart.Cart, _ cube.Pos) *inventory.Inventory {
				for _, s := range samples {
					w.Do(func(tx *world.Tx) { hover(tx, c.Position().Add(mgl64.Vec3{0, 1}), s) })
				}
				return c.Inventory()
			},
			"unloaded by a hopper": func(w *testkit.World, c *cart.Cart, cell cube.Pos) *inventory.Inventory {
				w.Stock(c, samples...)
				return w.Container(cell.Side(cube.FaceDown), testkit.Hopper(cube.FaceDown))
			},
		} {
			w, train := stopped(t, cart.Hopper, tc.behind)
			c := train.Trailers()[0]
			if tc.change != nil {
				tc.change(w, train)
			}
			inv, want := trade(w, c, testkit.Body(c).Piece.Pos()), tc.takes
			if inv != c.Inventory() {
				want = tc.gives
			}
			w.Step(40)
			if held(inv) != want {
				t.Errorf("%s, %s: iron, buckets and coal moved are %v, want %v", name, way, held(inv), want)
			}
		}
	}
}

func TestTenderDrawsOnlyFuelFromABlockThatChooses(t *testing.T) {
	charcoal := item.NewStack(item.Charcoal{}, 1)
	for name, tc := range map[string]struct {
		above    world.Block
		contents []item.Stack
		want     int
	}{
		"charcoal":    {block.NewFurnace(cube.North), []item.Stack{{}, testkit.Coal(1), charcoal}, 1},
		"iron":        {block.NewFurnace(cube.North), []item.Stack{{}, testkit.Coal(1), rawIron}, 0},
		"pot of coal": {block.DecoratedPot{Item: testkit.Coal(1)}, nil, 1},
		"pot of iron": {block.DecoratedPot{Item: rawIron}, nil, 0},
		"composter":   {block.Composter{Level: 8}, nil, 0},
	} {
		w, train := stopped(t, cart.Hopper, cart.Chest)
		c := train.Trailers()[0]
		if pos := testkit.Body(c).Piece.Pos().Side(cube.FaceUp); tc.contents == nil {
			w.Set(pos, tc.above)
		} else {
			w.Container(pos, tc.above, tc.contents...)
		}
		w.Step(20)
		if len(c.Inventory().Items()) != tc.want {
			t.Errorf("%s: the tender holds %v", name, c.Inventory())
		}
	}
}

func TestHopperServesEitherCartOverItsCell(t *testing.T) {
	w := testkit.NewWorld(t)
	train := w.Train(w.Lay("E10")[6], cart.Chest, cart.Chest)
	tender, freight := train.Trailers()[0], train.Trailers()[1]
	// The train creeps on until the tender is mostly over rail 4, and the freight just.
	w.Step(1)
	w.Do(train.Stop)
	w.Step(20)
	cell := testkit.At(4, 0, 0)
	if x := float64(cell.X()); freight.Position().X()+0.49 <= x || tender.Position().X()-0.49 >= x+1 {
		t.Fatalf("the carts at %v and %v are not both over %v", tender.Position(), freight.Position(), cell)
	}
	w.Container(cell.Side(cube.FaceUp), testkit.Hopper(cube.FaceDown), testkit.Coal(1), rawIron)
	w.Step(20)
	if held(tender.Inventory()) != [3]int{0, 0, 1} || held(freight.Inventory()) != [3]int{1, 0, 0} {
		t.Fatalf("the tender holds %v and the freight cart %v", tender.Inventory(), freight.Inventory())
	}
	drain := w.Container(cell.Side(cube.FaceDown), testkit.Hopper(cube.FaceDown))
	w.Step(20)
	if held(drain) != [3]int{1, 0, 0} {
		t.Errorf("the hopper below took %v, want the iron", drain)
	}
}

func TestTenderOffTheRailsKeepsItsRole(t *testing.T) {
	w, train := stopped(t)
	c := w.Cart(cart.Chest, w.LayAt(testkit.At(0, 0, 4), "E1")[0])
	cell := testkit.At(0, 0, 4)
	w.Set(cell, nil)
	w.Step(5)
	w.Stock(c, testkit.Coal(5), emptyBucket)
	feeder := w.Container(cell.Side(cube.FaceUp), testkit.Hopper(cube.FaceDown), rawIron, testkit.Coal(1))
	drain := w.Container(cell.Side(cube.FaceDown), testkit.Hopper(cube.FaceDown))
	// A real trailer drops out once it stops on the ground, so the test tows this one.
	towed := testkit.Vehicle(c)
	towed.SetLocomotive(testkit.Vehicle(train.Locomotive()))
	towed.SetRole(vehicle.Tender)
	for range 32 {
		w.Do(func(tx *world.Tx) { towed.Step(vehicle.Enter(tx), vehicle.Enter(tx).LandInView(), towed.Drive()) })
		w.Step(1)
	}
	if held(c.Inventory()) != [3]int{0, 0, 6} || held(drain) != [3]int{0, 1, 0} {
		t.Errorf("the tender holds %v, the hopper above %v and the one below %v", c.Inventory(), feeder, drain)
	}
}
