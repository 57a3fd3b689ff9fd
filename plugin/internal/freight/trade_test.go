package freight_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/freight"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/timetable"
)

func TestOneHopperAnywhereServesEveryCart(t *testing.T) {
	// The last cart of 1+4 stands six rails behind the sign.
	for behind, serves := range map[int]bool{-1: false, 0: true, 3: true, 6: true, 7: false} {
		t.Run(fmt.Sprint(behind), func(t *testing.T) {
			y := newYard(t, []cart.Kind{cart.Chest, cart.Hopper, cart.Minecart, cart.Chest})
			mine := loader(y.World, y.track[yardRail-behind], ore(8*64))
			y.call("load")
			if !serves {
				y.waits("waiting for a hopper that points into its rails")
				return
			}
			y.leaves(200)
			y.want("the tender", y.cargo(0).Items())
			y.want("the hopper cart", y.cargo(1).Items(), ore(5*64))
			y.want("the chest cart", y.cargo(3).Items(), ore(3*64))
			y.want("the mine", mine.items())
		})
	}
}

func TestAHopperMovesAStackEveryEightTicks(t *testing.T) {
	y := newYard(t, chests(1))
	y.fill(1, ore(10*64))
	store := unloader(y.World, y.track[yardRail])
	y.call("unload")
	y.Until(8, func() bool { return store.total() > 0 })
	for stacks := 1; stacks <= 10; stacks++ {
		for range 8 {
			if store.total() != stacks*64 {
				t.Fatalf("turn %d: the store has %d", stacks, store.total())
			}
			y.Step(1)
		}
	}
	y.leaves(2)
}

func TestStepsMoveOnlyTheItemThatTheyName(t *testing.T) {
	y := newYard(t, chests(1))
	parcel := diamond(3).WithCustomName("Parcel")
	y.fill(1, testkit.Coal(70), parcel)
	mine := loader(y.World, y.track[yardRail], item.NewStack(block.Cobblestone{}, 400), ore(100))
	store := unloader(y.World, y.track[yardRail-2])
	y.call("unload diamond, load raw_iron")
	y.leaves(200)
	y.want("the train", y.cargo(1).Items(), testkit.Coal(70), ore(100))
	y.want("the mine", mine.items(), item.NewStack(block.Cobblestone{}, 400))
	if got := store.items(); len(got) != 1 || !testkit.SameStack(got[0], parcel) {
		t.Errorf("the store holds %v", got)
	}
}

func TestBothHalvesOfADoubleChestAreUsed(t *testing.T) {
	y := newYard(t, chests(2))
	y.fill(1, ore(chestful))
	y.fill(2, ore(640))
	near := unloader(y.World, y.track[yardRail]).pos.Side(cube.FaceDown)
	far := near.Side(cube.FaceWest)
	y.Do(func(tx *world.Tx) {
		for pos, pair := range map[cube.Pos]cube.Pos{near: far, far: near} {
			saved := map[string]any{"pairx": int32(pair[0]), "pairz": int32(pair[2])}
			tx.SetBlock(pos, block.NewChest().DecodeNBT(saved).(block.Chest), nil)
		}
	})
	y.call("unload all")
	y.leaves(400)
	y.Do(func(tx *world.Tx) { y.want("the chest", itemsAt(tx, near), ore(chestful+640)) })
}

func TestRoutedTrainTradesOnlyAsItsStepsSay(t *testing.T) {
	for _, on := range []bool{true, false} {
		y := newYard(t, []cart.Kind{cart.Chest, cart.Chest, cart.Hopper}, func(s *config.Settings) { s.Railway.Freight = on })
		y.fill(1, diamond(64))
		var mines, stores []bay
		for _, rail := range y.track[12:yardRail] {
			mines, stores = append(mines, loader(y.World, rail, ore(64))), append(stores, unloader(y.World, rail))
		}
		overhead := y.Container(y.track[13].Pos().Side(cube.FaceUp), block.NewChest(), ore(64))
		y.call("2")
		y.leaves(100)
		loaded := slices.ContainsFunc(mines, func(b bay) bool { return b.total() < 64 })
		unloaded := slices.ContainsFunc(stores, func(b bay) bool { return b.total() > 0 })
		if drawn := testkit.ItemTotal(overhead.Items()) < 64; loaded == on || unloaded == on || drawn == on {
			t.Errorf("with Freight %v: loaded %v, unloaded %v, drew from a chest %v", on, loaded, unloaded, drawn)
		}
	}
}

func TestTenderIsNotCargo(t *testing.T) {
	y := newYard(t, chests(1))
	bucket := item.NewStack(item.Bucket{}, 2)
	y.fill(0, testkit.Coal(10), bucket)
	y.fill(1, testkit.Coal(5))
	store := unloader(y.World, y.track[yardRail])
	loader(y.World, y.track[yardRail], testkit.Coal(100))
	y.call("unload all, load")
	y.leaves(200)
	y.want("the tender", y.cargo(0).Items(), testkit.Coal(10), bucket)
	y.want("the chest cart", y.cargo(1).Items(), testkit.Coal(100))
	y.want("the store", store.items(), testkit.Coal(5))
}

func TestFuelFillsTheTenderAndTakesItsBuckets(t *testing.T) {
	y := newYard(t, []cart.Kind{cart.Hopper, cart.Chest})
	bucket := item.NewStack(item.Bucket{}, 2)
	y.fill(0, bucket)
	y.fill(1, bucket)
	depot := loader(y.World, y.track[yardRail], ore(64), testkit.Coal(400))
	store := unloader(y.World, y.track[yardRail])
	y.call("fuel")
	y.leaves(200)
	y.want("the tender", y.cargo(0).Items(), testkit.Coal(320))
	y.want("the chest cart", y.cargo(1).Items(), bucket)
	y.want("the depot", depot.items(), ore(64), testkit.Coal(80))
	y.want("the store", store.items(), bucket)
}

func TestLoneTenderCarriesCargoAndKeepsItsFuel(t *testing.T) {
	y := newYard(t, chests(0))
	loader(y.World, y.track[yardRail], testkit.Coal(20*64), ore(200))
	store := unloader(y.World, y.track[yardRail])
	y.call("fuel, load raw_iron, unload all")
	y.leaves(400)
	y.want("the tender", y.cargo(0).Items(), testkit.Coal(9*64))
	y.want("the store", store.items(), ore(200))
}

func TestFullStoreKeepsTheCargoWhole(t *testing.T) {
	full := func(t *testing.T, steps string) (*yard, bay) {
		y := newYard(t, chests(1))
		y.fill(1, ore(400))
		store := unloader(y.World, y.track[yardRail], diamond(chestful))
		y.call(steps)
		return y, store
	}
	y, store := full(t, "unload")
	y.leaves(200)
	y.want("the train", y.cargo(1).Items(), ore(80))
	y.want("the store", store.items(), ore(320), diamond(chestful))

	y, store = full(t, "unload raw_iron all")
	y.waits("waiting for room to unload its raw_iron")
	y.want("the train", y.cargo(1).Items(), ore(80))
	store.chest.Clear()
	y.leaves(40)
	y.want("the store", store.items(), ore(400))
}

func TestEmptyMineKeepsTheCargoWhole(t *testing.T) {
	y := newYard(t, chests(1))
	y.fill(1, ore(chestful-70))
	mine := loader(y.World, y.track[yardRail], ore(60), diamond(5))
	y.call("load raw_iron full")
	y.waits("waiting for more raw_iron")
	y.want("the train", y.cargo(1).Items(), ore(chestful-10))
	_, _ = mine.chest.AddItem(ore(64))
	y.leaves(40)
	y.want("the train", y.cargo(1).Items(), ore(chestful))
	y.want("the mine", mine.items(), ore(54), diamond(5))
}

func TestMixedLoadIsFullOnceEverySlotIsTaken(t *testing.T) {
	y := newYard(t, []cart.Kind{cart.Chest, cart.Hopper})
	y.fill(1, diamond(1))
	loader(y.World, y.track[yardRail], ore(4*64))
	y.call("load full")
	y.leaves(200)
	y.want("the train", y.cargo(1).Items(), diamond(1), ore(4*64))
}

func TestEmptyTenderWaitsForFuel(t *testing.T) {
	y := newYard(t, chests(1))
	depot := loader(y.World, y.track[yardRail], ore(5))
	y.call("fuel")
	y.waits("waiting for fuel")
	_, _ = depot.chest.AddItem(testkit.Coal(3))
	y.leaves(100)
	y.want("the tender", y.cargo(0).Items(), testkit.Coal(3))
}

func TestBrokenHopperKeepsTheCargoWhole(t *testing.T) {
	y := newYard(t, chests(1))
	y.fill(1, ore(640))
	store := unloader(y.World, y.track[yardRail-1])
	y.call("unload")
	y.Until(40, func() bool { return store.total() == 128 })
	y.Set(store.pos, block.Stone{})
	y.waits("waiting for a hopper under its rails")
	y.want("the train", y.cargo(1).Items(), ore(512))
	y.Container(store.pos, testkit.Hopper(cube.FaceDown))
	y.leaves(100)
	y.want("the store", store.items(), ore(640))
}

func TestLockedHopperMovesNothing(t *testing.T) {
	y := newYard(t, chests(1))
	y.fill(1, ore(64))
	store := unloader(y.World, y.track[yardRail-1])
	locked := y.Block(store.pos).(block.Hopper)
	locked.Powered = true
	y.Set(store.pos.Side(cube.FaceNorth), block.RedstoneBlock{})
	y.Set(store.pos, locked)
	y.call("unload all")
	y.waits("waiting for a hopper that redstone has locked")
	y.want("the train", y.cargo(1).Items(), ore(64))
}

func TestUnknownItemIsRefusedAndTheTrainCarriesOn(t *testing.T) {
	y := newYard(t, chests(1))
	y.fill(1, ore(64))
	loader(y.World, y.track[yardRail])
	unloader(y.World, y.track[yardRail])
	y.call("load diamond full")
	var err error
	y.Do(func(tx *world.Tx) { err = y.Trains.SetTimetable(tx, y.train.ID(), "Yard: unload raw_irn") })
	if err == nil || !strings.Contains(err.Error(), "raw_irn") || !strings.Contains(err.Error(), "raw_iron") {
		t.Errorf("the mistake is %v", err)
	}
	y.waits("waiting for more diamond")
	y.want("the train", y.cargo(1).Items(), ore(64))
}

func TestTrainStaysWhileASlowStoreTakes(t *testing.T) {
	y := newYard(t, chests(1))
	pos := y.track[yardRail].Pos().Side(cube.FaceDown)
	hopper := y.Container(pos, testkit.Hopper(cube.FaceDown), ore(64), ore(64), ore(64), ore(64), ore(64))
	y.fill(1, ore(4))
	furnace := y.Container(pos.Side(cube.FaceDown), block.NewFurnace(cube.North), ore(64), testkit.Coal(5))
	y.call("unload")
	if took := y.leaves(1000); took < 600 {
		t.Errorf("it left after %d ticks", took)
	}
	y.want("the train", y.cargo(1).Items())
	y.want("the smelter", append(hopper.Items(), furnace.Items()...), ore(6*64), item.NewStack(item.IronIngot{}, 4), testkit.Coal(4))
}

func TestHostVetoesEachTransfer(t *testing.T) {
	y := newYard(t, chests(1))
	y.fill(1, diamond(5), ore(70))
	store := unloader(y.World, y.track[yardRail])
	var allowed []string
	y.onTransfer = func(ctx *world.Context, t locomotive.Transfer) {
		if t.Stack.Comparable(diamond(1)) {
			ctx.Cancel()
			return
		}
		allowed = append(allowed, fmt.Sprintf("%s %v %v %d", t.Station, t.Hopper == store.pos, t.Loading, t.Stack.Count()))
	}
	y.call("unload all")
	y.waits("waiting for the server to allow the transfer")
	y.want("the train", y.cargo(1).Items(), diamond(5))
	if want := []string{"Yard true false 64", "Yard true false 6"}; !slices.Equal(allowed, want) {
		t.Errorf("the host allowed %q, want %q", allowed, want)
	}
}

func TestNothingMovesOnceAHandlerHasChangedTheScene(t *testing.T) {
	for name, meddle := range map[string]func(*yard, *world.Tx, bay){
		"timetable": func(y *yard, tx *world.Tx, _ bay) { _ = y.Trains.SetTimetable(tx, y.train.ID(), "End") },
		"chest":     func(_ *yard, tx *world.Tx, b bay) { tx.SetBlock(b.pos.Side(cube.FaceDown), nil, nil) },
		"hopper":    func(_ *yard, tx *world.Tx, b bay) { tx.SetBlock(b.pos, block.Stone{}, nil) },
		"slot":      func(y *yard, _ *world.Tx, _ bay) { _ = y.cargo(1).SetItem(0, diamond(9)) },
		"cart":      func(y *yard, _ *world.Tx, _ bay) { _ = y.train.Trailers()[1].Close() },
		"engine":    func(y *yard, _ *world.Tx, _ bay) { _ = y.train.Locomotive().Close() },
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t, chests(1))
			y.fill(1, ore(64))
			store, asked := unloader(y.World, y.track[yardRail]), false
			y.call("unload")
			y.onTransfer = func(ctx *world.Context, _ locomotive.Transfer) {
				asked = true
				meddle(y, ctx.Tx, store)
			}
			y.Until(10, func() bool { return asked })
			y.want("the store", store.items())
		})
	}
}

func TestStepGoesOnAfterARestart(t *testing.T) {
	y := newYard(t, chests(1))
	y.fill(1, ore(640))
	store := unloader(y.World, y.track[yardRail])
	y.call("unload all")
	y.Until(40, func() bool { return store.total() == 192 })
	id := y.train.ID()
	y.World = y.folder.Restart()
	y.Trains.Handle(y)
	y.Do(func(tx *world.Tx) { y.train, _ = y.Trains.Train(tx, id) })
	y.leaves(100)
	y.Do(func(tx *world.Tx) { y.want("the store", itemsAt(tx, store.pos.Side(cube.FaceDown)), ore(640)) })
	y.want("the train", y.cargo(1).Items())
}

func itemsAt(tx *world.Tx, places ...cube.Pos) (stacks []item.Stack) {
	for _, pos := range places {
		stacks = append(stacks, tx.Block(pos).(block.Container).Inventory(tx, pos).Items()...)
	}
	return stacks
}

func TestWaitingAllocatesNothing(t *testing.T) {
	y := newYard(t, chests(2))
	y.fill(1, ore(100))
	loader(y.World, y.track[yardRail], diamond(400))
	y.call("load raw_iron full")
	y.waits("waiting for more raw_iron")
	step := timetable.Step{Action: timetable.Load, Item: "minecraft:raw_iron", Completely: true}
	y.Do(func(tx *world.Tx) {
		var trade freight.Trade
		second := func() {
			for range vehicle.TicksPerSecond {
				trade.Work(vehicle.Enter(tx), testkit.Engine(y.train), step, openStop{})
			}
		}
		if n := testing.AllocsPerRun(5, second); n > 0 || trade.Holdup().Kind != locomotive.NoCargo {
			t.Errorf("%v allocations a second, with the holdup %v", n, trade.Holdup())
		}
	})
}

// openStop is a station that allows everything.
type openStop struct{}

func (openStop) Calling() bool                               { return true }
func (openStop) Offers(*vehicle.Tx, cube.Pos) bool           { return true }
func (openStop) MayLoad(*vehicle.Tx) bool                    { return true }
func (openStop) Admits(*vehicle.Tx, cube.Pos) bool           { return true }
func (openStop) Allow(*vehicle.Tx, locomotive.Transfer) bool { return true }
