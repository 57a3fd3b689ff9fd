package freight_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// remote runs test in a bubble, with a folder to build in.
func remote(t *testing.T, test func(t *testing.T, f *testkit.Folder), opts ...testkit.Option) {
	t.Parallel()
	testkit.Bubble(t, func(t *testing.T) { test(t, testkit.NewFolder(t, opts...)) })
}

// places returns the hopper of b and its chest.
func (b bay) places(chest cube.Face) []cube.Pos { return []cube.Pos{b.pos, b.pos.Side(chest)} }

// supply puts s in the container at pos, as a host would.
func supply(tx *world.Tx, pos cube.Pos, s item.Stack) {
	_, _ = tx.Block(pos).(block.Container).Inventory(tx, pos).AddItem(s)
	terrain.MarkModified(tx, terrain.ChunkOf(pos))
}

// carried returns what the trailers of the first train hold, of which the tender is 0.
func carried(tx *world.Tx, w *testkit.World, trailer int) []item.Stack {
	train, _ := w.Trains.Train(tx, w.Trains.List(tx)[0].ID)
	return train.Trailers()[trailer].Inventory().Items()
}

// smelter builds a furnace under a rail. Its products go through hoppers to a rail further east
// and three blocks lower. It returns the furnace and all of the hoppers.
func smelter(w *testkit.World, in, out railphysics.Piece) (parts []cube.Pos) {
	add := func(pos cube.Pos, b world.Block, stacks ...item.Stack) {
		w.Container(pos, b, stacks...)
		parts = append(parts, pos)
	}
	add(in.Pos().Add(cube.Pos{0, -2, 0}), block.NewFurnace(cube.North), item.Stack{}, item.NewStack(block.Coal{}, 64))
	add(in.Pos().Add(cube.Pos{0, -1, 0}), testkit.Hopper(cube.FaceDown))
	add(in.Pos().Add(cube.Pos{0, -3, 0}), testkit.Hopper(cube.FaceNorth))
	last := out.Pos().Side(cube.FaceNorth)
	for pos := in.Pos().Add(cube.Pos{0, -3, -1}); pos != last; pos[0]++ {
		add(pos, testkit.Hopper(cube.FaceEast))
	}
	add(last, testkit.Hopper(cube.FaceSouth))
	return parts
}

// ironworks is the host of a line whose mine yields some ore for each call.
type ironworks struct {
	plugin.NopHandler
	mine                cube.Pos
	yield, mined, burnt int
	calls               []string
}

func (h *ironworks) HandleArrive(tx *world.Tx, _ *locomotive.Train, station string, _ []*player.Player) {
	h.calls = append(h.calls, station)
	if station == "Mine" {
		supply(tx, h.mine, ore(h.yield))
		h.mined += h.yield
	}
}

func (h *ironworks) HandleRefuel(*world.Context, *locomotive.Train, item.Stack) { h.burnt++ }

func TestOreBecomesIngotsWithNobodyOnline(t *testing.T) {
	testkit.SkipShort(t)
	const coal = 5 * 64
	apart, minutes := testkit.Length(0, 500, 2000), testkit.Length(0, 10, 120)
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Wall(w.Lay(fmt.Sprintf("copper E%d D3 E%d", apart+16, 2*apart+20)))
		names := []string{"Mine", "Smelter", "Store", "Depot"}
		var stops []railphysics.Piece
		for i, name := range names {
			stops = append(stops, track[20+i*apart])
			w.OpenStation(stops[i], name)
		}
		mine := loader(w, stops[0]).places(cube.FaceUp)
		works := smelter(w, track[apart+14], stops[1])
		store := unloader(w, stops[2]).places(cube.FaceDown)
		depot := loader(w, stops[3], testkit.Coal(coal-4)).places(cube.FaceUp)
		wayside := unloader(w, track[apart/2+20]).places(cube.FaceDown)

		train := w.Train(track[12], chests(4)...)
		w.Stock(train.Trailers()[0], testkit.Coal(4))
		w.Do(func(tx *world.Tx) { train.SetFuel(tx, 10*time.Second) })
		route(t, w, train.ID(), "Mine: load raw_iron; Smelter: unload, load iron_ingot; Store: unload all; Depot: fuel")
		host := &ironworks{mine: mine[1], yield: testkit.Length(0, 8, 32)}

		// Land is held for one chunk around a train, which may itself reach into the next.
		const stopRadius = 2
		strayChunks := func(tx *world.Tx) int {
			n := testkit.ChunksLoaded(tx)
			for _, stop := range stops {
				for d := range cube.Range3D(cube.Pos{-stopRadius, 0, -stopRadius}, cube.Pos{stopRadius, 0, stopRadius}) {
					if terrain.Loaded(tx, terrain.ChunkOf(stop.Pos().Add(cube.Pos{16 * d[0], 0, 16 * d[2]}))) {
						n--
					}
				}
			}
			return n
		}
		unloaded := 0
		for range 2 {
			f.Close()
			f.Trains = testkit.NewTrains(t)
			f.Trains.Handle(host)
			w = f.Start(world.Config{ChunkUnloadInterval: testkit.UnloadInterval})
			for range minutes * 60 / 2 {
				time.Sleep(time.Second)
				w.Do(func(tx *world.Tx) {
					if n := strayChunks(tx); n > 0 {
						t.Errorf("%d chunks are loaded away from the stops, with the train %+v", n, w.Trains.List(tx))
					}
					if testkit.ChunksLoaded(tx) == 0 {
						unloaded++
					}
				})
				if t.Failed() {
					return
				}
			}
		}

		w.Do(func(tx *world.Tx) {
			stored, tender := itemsAt(tx, store...), carried(tx, w, 0)
			all := slices.Concat(itemsAt(tx, slices.Concat(mine, works, depot)...), stored, tender)
			for trailer := 1; trailer <= 4; trailer++ {
				all = append(all, carried(tx, w, trailer)...)
			}
			iron, ingots := testkit.Count(all, item.RawIron{})+testkit.Count(all, item.IronIngot{}), testkit.Count(stored, item.IronIngot{})
			t.Logf("%d calls, %d ore mined, %d ingots stored, %d coal burnt, %d s with no land", len(host.calls), host.mined, ingots, host.burnt, unloaded)
			if iron != host.mined || ingots < max(host.mined-host.yield, 2*host.yield) || ingots != testkit.ItemTotal(stored) {
				t.Errorf("of %d ore, %d are left, and the store holds %v", host.mined, iron, stored)
			}
			if left := testkit.Count(tender, item.Coal{}); left+host.burnt != coal || host.burnt == 0 {
				t.Errorf("of %d coal, %d were burnt and %d are in the tender", coal, host.burnt, left)
			}
			if lost := itemsAt(tx, wayside...); len(lost) > 0 || unloaded == 0 {
				t.Errorf("a hopper on the way took %v, and no land was loaded for %d s", lost, unloaded)
			}
			for i, call := range host.calls {
				if call != names[i%len(names)] {
					t.Errorf("it called at %v", host.calls)
					break
				}
			}
		})
	})
}

func TestFurnacesWorkOnBehindTheTrain(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Wall(w.Lay("copper E200"))
		w.OpenStation(track[20], "Smelter")
		w.OpenStation(track[190], "Town")
		hopper := track[20].Pos().Side(cube.FaceDown)
		furnace := hopper.Side(cube.FaceDown)
		w.Container(hopper, testkit.Hopper(cube.FaceDown))
		w.Container(furnace, block.NewFurnace(cube.North), item.Stack{}, testkit.Coal(1))
		train := w.Train(track[12], chests(1)...)
		w.Stock(train.Trailers()[1], ore(8))
		route(t, w, train.ID(), "Smelter: unload; Town: 3600")

		w = f.Unloading()
		time.Sleep(30 * time.Second)
		if s := w.List()[0]; s.Station != "Town" {
			t.Fatalf("the train is %+v", s)
		}
		time.Sleep(time.Minute)
		if n := w.ChunksLoaded(); n > 0 || w.Stats().Unattended > 0 {
			t.Errorf("%d chunks are loaded after the furnace has gone out", n)
		}
		w.Do(func(tx *world.Tx) {
			if got := itemsAt(tx, furnace); testkit.Count(got, item.IronIngot{}) != 8 {
				t.Errorf("the furnace holds %v", got)
			}
		})
	})
}

func TestColdTrainFuelsWithNobodyNear(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Wall(w.Lay("E60"))
		w.OpenStation(track[20], "Depot")
		w.OpenStation(track[50], "Town")
		loader(w, track[20], testkit.Coal(200))
		train := w.Train(track[16], chests(1)...)
		route(t, w, train.ID(), "Depot: 5, fuel; Town: 3600")
		w.Until(200, func() bool { return train.Summary().Station == "Depot" })
		w.Do(func(tx *world.Tx) { train.SetFuel(tx, 0) })

		w = f.Unloading()
		time.Sleep(20 * time.Second)
		if s := w.List()[0]; s.Station != "Town" {
			t.Errorf("the train is %+v", s)
		}
	})
}

// emptyMine builds a line on which a train is to fill up at a mine that has nothing.
func emptyMine(t *testing.T, w *testkit.World) (chest cube.Pos) {
	track := w.Wall(w.Lay("E60"))
	w.OpenStation(track[20], "Mine")
	w.OpenStation(track[50], "Town")
	route(t, w, w.Train(track[12], chests(1)...).ID(), "Mine: load full; Town: 3600")
	return loader(w, track[20]).pos.Side(cube.FaceUp)
}

func TestTrainThatWaitsInVainHoldsNoLand(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		chest := emptyMine(t, f.Open())
		w := f.Unloading()
		time.Sleep(30 * time.Second)
		if s := w.List()[0]; s.Holdup.Kind != locomotive.NoCargo || w.ChunksLoaded() > 0 || w.Stats().Unattended > 0 {
			t.Errorf("the train is %+v, with %d chunks loaded", s, w.ChunksLoaded())
		}
		w.Do(func(tx *world.Tx) { supply(tx, chest, ore(chestful)) })
		time.Sleep(90 * time.Second)
		if s := w.List()[0]; s.Station != "Town" || s.Holdup.Err() != nil {
			t.Errorf("once the mine has ore, the train is %+v", s)
		}
	})
}

func TestTrainSaysThatItHasNoLand(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		emptyMine(t, f.Open())
		w := f.Unloading()
		time.Sleep(30 * time.Second)
		if s := w.List()[0]; s.Station != "Mine" || s.Holdup.Kind != locomotive.NoLand {
			t.Errorf("the train is %+v", s)
		}
	}, func(s *config.Settings) { s.Railway.MaxUnattended = 0 })
}

// TestKillLosesNoFreight goes on, time after time, from what a kill would have left. The store's
// chest is a chunk away from its hopper, so nothing but the train has it saved.
func TestKillLosesNoFreight(t *testing.T) {
	testkit.SkipShort(t)
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Wall(w.LayAt(cube.Pos{0, 64, 0}, "copper E200"))
		w.OpenStation(track[33], "Mine")
		w.OpenStation(track[177], "Store")
		mine := loader(w, track[33]).places(cube.FaceUp)
		hopper := track[177].Pos().Side(cube.FaceDown)
		store := []cube.Pos{hopper, hopper.Side(cube.FaceNorth)}
		w.Container(store[0], testkit.Hopper(cube.FaceNorth))
		w.Container(store[1], block.NewChest())
		route(t, w, w.Train(track[25], chests(1)...).ID(), "Mine: load; Store: unload")

		r, midway := rand.New(rand.NewPCG(1, 2)), 0
		for kill := range testkit.Length(0, 10, 200) {
			w.Do(func(tx *world.Tx) {
				if testkit.ItemTotal(itemsAt(tx, mine...))+testkit.ItemTotal(carried(tx, w, 1)) == 0 {
					tx.SetBlock(store[1], block.NewChest(), nil)
					supply(tx, mine[1], diamond(chestful))
				}
			})
			w = f.Unloading()
			time.Sleep(time.Duration(r.Int64N(int64(10 * time.Second))))
			synctest.Wait()
			left := f.Copy()
			f.Close()
			f = left

			w = f.Open()
			w.Do(func(tx *world.Tx) {
				aboard := testkit.ItemTotal(carried(tx, w, 1))
				if total := aboard + testkit.ItemTotal(itemsAt(tx, slices.Concat(mine, store)...)); total != chestful {
					t.Errorf("after kill %d there are %d diamonds, want %d", kill+1, total, chestful)
				}
				if aboard > 0 && aboard < chestful {
					midway++
				}
			})
		}
		if midway == 0 {
			t.Error("no kill came in the middle of a step")
		}
	}, func(s *config.Settings) { s.Saving.AutosaveSeconds = 1 })
}

func TestColdTrainLooksAgainForFuel(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Wall(w.Lay("E60"))
		w.OpenStation(track[20], "Depot")
		w.OpenStation(track[50], "Town")
		chest := loader(w, track[20]).pos.Side(cube.FaceUp)
		train := w.Train(track[16], chests(1)...)
		route(t, w, train.ID(), "Depot: fuel; Town: 3600")
		w.Until(200, func() bool { return train.Summary().Station == "Depot" })
		w.Do(func(tx *world.Tx) { train.SetFuel(tx, 0) })

		w = f.Unloading()
		time.Sleep(40 * time.Second)
		if s := w.List()[0]; s.Holdup.Kind != locomotive.NoFuel || w.ChunksLoaded() > 0 {
			t.Errorf("the train is %+v, with %d chunks loaded", s, w.ChunksLoaded())
		}
		w.Do(func(tx *world.Tx) { supply(tx, chest, testkit.Coal(64)) })
		time.Sleep(70 * time.Second)
		if s := w.List()[0]; s.Station != "Town" {
			t.Errorf("once the depot has coal, the train is %+v", s)
		}
	})
}
