package station_test

import (
	"maps"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

func TestCargoShuttle(t *testing.T) {
	testkit.SkipShort(t)
	runCargoShuttle(t, world.Config{Synchronous: true})
}

func TestCargoShuttleInAWorldThatUnloads(t *testing.T) {
	testkit.SkipShort(t)
	testkit.Bubble(t, func(t *testing.T) {
		// Land is unloaded soon after the train has let go of it.
		runCargoShuttle(t, world.Config{ChunkUnloadInterval: 5 * time.Second})
	})
}

// runCargoShuttle carries a chest's contents 1,000 blocks, in two loads, with
// nobody online. The world is restarted during loading, on the way and during unloading.
func runCargoShuttle(t *testing.T, conf world.Config) {
	folder := t.TempDir()
	w := testkit.OpenSaved(t, testkit.NewTrains(t), conf, folder)
	track := w.Lay("copper E1001")
	w.OpenStation(track[0], "Mine\n15\nturn")
	w.OpenStation(track[1000], "Works\n16\nturn")
	up, down := cube.Pos{0, 1, 0}, cube.Pos{0, -1, 0}
	loader, unloader := track[1].Pos().Add(up), track[999].Pos().Add(down)
	source, sink := loader.Add(up), unloader.Add(down)
	for pos, b := range map[cube.Pos]world.Block{source: block.NewChest(), loader: block.NewHopper(), unloader: block.NewHopper(), sink: block.NewChest()} {
		w.Set(pos, b)
	}
	contents := func(tx *world.Tx, pos cube.Pos) *inventory.Inventory {
		return tx.Block(pos).(block.Container).Inventory(tx, pos)
	}
	count := func(invs ...*inventory.Inventory) map[string]int {
		n := map[string]int{}
		for _, inv := range invs {
			for _, s := range inv.Items() {
				name, _ := s.Item().EncodeItem()
				n[name+s.CustomName()] += s.Count()
			}
		}
		return n
	}
	want := map[string]int{"minecraft:iron_ingot": 64, "minecraft:diamond": 5, "minecraft:diamondHope": 1}
	w.Do(func(tx *world.Tx) {
		for _, s := range []item.Stack{item.NewStack(item.Diamond{}, 5), item.NewStack(item.Diamond{}, 1).WithCustomName("Hope"), item.NewStack(item.IronIngot{}, 64)} {
			_, _ = contents(tx, source).AddItem(s)
		}
	})
	id := w.Train(track[10].Reverse(), cart.Chest).ID()

	// await lets time pass. It looks only at what is loaded, so as not to help the train.
	await := func(what string, done func(tx *world.Tx, train *locomotive.Train, x int) bool) {
		t.Helper()
		for ticks, ok := 0, false; !ok; ticks++ {
			if ticks > 6000 {
				t.Fatalf("gave up waiting for %s", what)
			}
			if conf.Synchronous {
				w.Step(1)
			} else {
				time.Sleep(time.Second / cart.TicksPerSecond)
			}
			w.Do(func(tx *world.Tx) {
				if trains := w.Trains.Loaded(tx); len(trains) == 1 {
					ok = done(tx, trains[0], int(trains[0].Locomotive().Position().X())-testkit.Origin.X())
				}
			})
		}
	}
	aboard := func(train *locomotive.Train) int {
		return count(train.Trailers()[0].Inventory())["minecraft:iron_ingot"]
	}
	audit := func(when string) {
		t.Helper()
		w.Do(func(tx *world.Tx) {
			train, _ := w.Trains.Train(tx, id)
			got := count(contents(tx, source), contents(tx, loader), train.Trailers()[0].Inventory(), contents(tx, unloader), contents(tx, sink))
			if carts := len(w.Trains.Carts(tx)); !maps.Equal(got, want) || carts != 2 {
				t.Errorf("%s there are %d carts and %v, want 2 and %v", when, carts, got, want)
			}
		})
	}

	for _, stage := range []struct {
		name    string
		reached func(train *locomotive.Train, x int) bool
	}{
		{"loading", func(train *locomotive.Train, x int) bool { return x == 0 && aboard(train) > 5 }},
		{"the way out", func(train *locomotive.Train, x int) bool { return x > 500 && aboard(train) > 0 }},
		{"unloading", func(train *locomotive.Train, x int) bool { return x == 1000 && aboard(train) < 20 }},
	} {
		await(stage.name, func(_ *world.Tx, train *locomotive.Train, x int) bool { return stage.reached(train, x) })
		audit("during " + stage.name)
		_ = w.Close()
		w = testkit.OpenSaved(t, testkit.NewTrains(t), conf, folder)
	}
	await("the last item", func(tx *world.Tx, _ *locomotive.Train, x int) bool {
		return x == 1000 && maps.Equal(count(contents(tx, sink)), want)
	})
	audit("at the end")
}

// TestShuttleKeepsFuelAndFreightApart runs the cargo shuttle of the guide, whose tender
// passes over both hoppers on every trip.
func TestShuttleKeepsFuelAndFreightApart(t *testing.T) {
	testkit.SkipShort(t)
	for _, freight := range []world.Item{item.RawIron{}, item.Charcoal{}, block.Log{}} {
		w := testkit.NewWorld(t)
		track := w.Lay("E31")
		w.OpenStation(track[0], "Mine\n5\nturn")
		w.OpenStation(track[30], "Works\n8\nturn")
		loader, unloader := track[3].Pos().Side(cube.FaceUp), track[27].Pos().Side(cube.FaceDown)
		mine, store := loader.Side(cube.FaceUp), unloader.Side(cube.FaceDown)
		for pos, b := range map[cube.Pos]world.Block{mine: block.NewChest(), loader: block.NewHopper(), unloader: block.NewHopper(), store: block.NewChest()} {
			w.Set(pos, b)
		}
		train := w.Train(track[10].Reverse(), cart.Chest, cart.Chest)
		tender, load, coal := train.Trailers()[0].Inventory(), item.NewStack(freight, 40), item.NewStack(item.Coal{}, 64)
		var stored *inventory.Inventory
		w.Do(func(tx *world.Tx) {
			_, _ = tender.AddItem(coal)
			_, _ = tx.Block(mine).(block.Container).Inventory(tx, mine).AddItem(load)
			stored = tx.Block(store).(block.Container).Inventory(tx, store)
		})
		w.Step(2500)

		// Freight that burns is fuel to a tender that passes under it.
		taken, _ := tender.Item(1)
		if _, burns := freight.(item.Fuel); !tender.ContainsItem(coal) || !burns && !taken.Empty() || taken.Count() > 8 {
			t.Errorf("carrying %T, the tender holds %v", freight, tender)
		}
		if got := stored.Items(); len(got) != 1 || !got[0].Equal(load.Grow(-taken.Count())) {
			t.Errorf("carrying %T, the store holds %v", freight, got)
		}
	}
}

func TestRestoredTenderKeepsItsFuel(t *testing.T) {
	testkit.SkipShort(t)
	folder, conf := t.TempDir(), world.Config{Synchronous: true}
	w := testkit.OpenSaved(t, testkit.NewTrains(t), conf, folder)
	train := w.Train(w.Lay("E10")[6], cart.Chest, cart.Chest)
	id, drain := train.ID(), testkit.Body(train.Trailers()[0]).Piece.Pos().Side(cube.FaceDown)
	coal, bucket := item.NewStack(item.Coal{}, 5), item.NewStack(item.Bucket{}, 1)
	w.Do(func(tx *world.Tx) {
		train.Stop(tx)
		_, _ = train.Trailers()[0].Inventory().AddItem(coal)
		_, _ = train.Trailers()[0].Inventory().AddItem(bucket)
	})
	_ = w.Close()

	w = testkit.OpenSaved(t, testkit.NewTrains(t), conf, folder)
	// The train is restored between ticks, so the hopper acts before it does.
	w.Do(func(tx *world.Tx) { train, _ = w.Trains.Train(tx, id) })
	w.Set(drain, block.NewHopper())
	w.Step(30)
	if got := train.Trailers()[0].Inventory().Items(); len(got) != 1 || !got[0].Equal(coal) {
		t.Errorf("the tender holds %v, want all of its coal and no bucket", got)
	}
}
