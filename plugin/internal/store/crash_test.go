package store_test

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/df-mc/dragonfly/server/world/portal"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func TestKillReturnsTrainsAsSaved(t *testing.T) {
	f := testkit.NewFolder(t)
	w := f.Open()
	track := w.Lay("E20 S10 W20 N10")
	train := w.MailTrain(track[6])
	w.Step(30)
	w.Save()
	want := w.Manifest()

	w.Step(60)
	w.Cart(cart.Chest, track[50])
	w.Do(train.Carts()[2].Remove)
	f.Copy().Open().WantManifest(want)
}

// wornDisk is a provider that fails to store any chunk once it has none left.
type wornDisk struct {
	world.Provider
	left *atomic.Int32
}

func (d wornDisk) StoreColumn(pos world.ChunkPos, dim world.Dimension, col *chunk.Column) error {
	if d.left.Add(-1) < 0 {
		return errors.New("no space left")
	}
	return d.Provider.StoreColumn(pos, dim, col)
}

func itemsIn(inv *inventory.Inventory) (n int) {
	for _, s := range inv.Items() {
		n += s.Count()
	}
	return n
}

// TestSaveCutShortKeepsATradeWhole has a hopper fill a cart across a chunk border,
// and stops the save after each chunk in turn.
func TestSaveCutShortKeepsATradeWhole(t *testing.T) {
	source, rail := cube.Pos{15, 64, 8}, cube.Pos{16, 64, 8}
	for _, written := range []int32{0, 1} {
		var log strings.Builder
		var left atomic.Int32
		var err error
		f := testkit.NewFolder(t, testkit.NoUnattended)
		f.Wrap = func(p world.Provider) world.Provider { return wornDisk{p, &left} }
		f.Trains, err = plugin.Config{Settings: testkit.Settings(testkit.NoUnattended)}.New(slog.New(slog.NewTextHandler(&log, nil)))
		f.Must(err)
		left.Store(1000)

		w := f.Open()
		hopper := block.NewHopper()
		hopper.Facing = cube.FaceEast
		_, _ = hopper.Inventory(nil, source).AddItem(item.NewStack(item.Diamond{}, 20))
		w.Set(source, hopper)
		c := w.Cart(cart.Chest, w.LayAt(rail, "S1")[0])
		w.Save()
		f.Must(f.Trains.Flush())
		check := func(f *testkit.Folder, inCart int) {
			t.Helper()
			w := f.Open()
			w.Do(func(tx *world.Tx) {
				got, rest := itemsIn(w.Trains.Carts(tx)[0].Inventory()), itemsIn(tx.Block(source).(block.Hopper).Inventory(tx, source))
				if got != inCart || rest != 20-inCart {
					t.Errorf("after %d chunks the cart has %d and the hopper %d, want %d of 20 in the cart", written, got, rest, inCart)
				}
			})
		}

		w.Until(100, func() bool { return itemsIn(c.Inventory()) == 3 })
		left.Store(written)
		w.Save()
		if err := f.Trains.Flush(); err == nil || !strings.Contains(log.String(), "no space left") {
			t.Fatalf("the save gave %v and logged %q", err, log.String())
		}
		check(f.Copy(), 3)

		w.Until(100, func() bool { return itemsIn(c.Inventory()) == 5 })
		left.Store(1000)
		w.Save()
		f.Must(f.Trains.Flush())
		check(f.Copy(), 5)
	}
}

// gateway is an Overworld and a Nether with a portal between them, and a cart with
// cargo that rolls towards it.
type gateway struct {
	near, far         *testkit.Folder
	overworld, nether *testkit.World
	cart              *cart.Cart
}

func (g *gateway) open(synchronous bool) {
	g.overworld = g.near.Start(world.Config{Synchronous: synchronous, PortalDestination: func(world.Dimension) *world.World { return g.nether.World }})
	g.far.Trains = g.near.Trains
	g.nether = g.far.Start(world.Config{Synchronous: synchronous, Dim: world.Nether})
}

func newGateway(near, far *testkit.Folder, synchronous bool) *gateway {
	g := &gateway{near: near, far: far}
	g.open(synchronous)
	if !synchronous {
		g.overworld.WatchLand(testkit.Origin, 1)
	}
	track, mouth := g.overworld.Lay("E3"), testkit.Origin.Add(cube.Pos{3})
	for _, w := range []*testkit.World{g.overworld, g.nether} {
		w.Do(func(tx *world.Tx) {
			for y := -1; y <= 3; y++ {
				for z := -1; z <= 2; z++ {
					if y == -1 || y == 3 || z == -1 || z == 2 {
						tx.SetBlock(mouth.Add(cube.Pos{0, y, z}), block.Obsidian{}, terrain.Quiet)
					}
				}
			}
			portal.ActivateNetherPortal(tx, mouth)
		})
	}
	g.cart = g.overworld.Cart(cart.Chest, track[1])
	g.overworld.Do(func(*world.Tx) { _, _ = g.cart.Inventory().AddItem(item.NewStack(item.Diamond{}, 9)) })
	g.overworld.Save()
	g.nether.Save()
	g.overworld.Do(func(*world.Tx) { g.cart.SetSpeed(0.3) })
	return g
}

// afterKill returns the carts that a kill would leave in each world.
func (g *gateway) afterKill() (counts [2]int) {
	left := &gateway{near: g.near.Copy()}
	left.far = left.near
	if g.far != g.near {
		left.far = g.far.Copy()
	}
	left.open(true)
	defer left.near.Close()
	defer left.far.Close()
	return [2]int{left.overworld.Stats().Carts, left.nether.Stats().Carts}
}

func TestKillAfterAPortalTripLeavesOneCart(t *testing.T) {
	for name, c := range map[string]struct {
		saves      string
		twoFolders bool
		want       [2]int
	}{
		"no save":                   {"", false, [2]int{1, 0}},
		"the far side saves":        {"n", false, [2]int{1, 0}},
		"the near side saves":       {"o", false, [2]int{0, 1}},
		"both save":                 {"no", false, [2]int{0, 1}},
		"the far side is elsewhere": {"o", true, [2]int{0, 1}},
		"it is elsewhere, unsaved":  {"", true, [2]int{1, 0}},
		"it is elsewhere and saves": {"n", true, [2]int{1, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			near := testkit.NewFolder(t)
			far := near
			if c.twoFolders {
				far = testkit.NewFolder(t)
			}
			g := newGateway(near, far, true)
			g.overworld.Until(50, g.cart.Dead)
			for _, letter := range c.saves {
				map[rune]*testkit.World{'o': g.overworld, 'n': g.nether}[letter].Save()
			}
			if got := g.afterKill(); got != c.want {
				t.Errorf("the worlds have %v carts, want %v", got, c.want)
			}
		})
	}
}

func TestSaveOfTheFarSideBringsOnThatOfTheNearSide(t *testing.T) {
	t.Parallel()
	testkit.Bubble(t, func(t *testing.T) {
		f := testkit.NewFolder(t)
		g := newGateway(f, f, false)
		g.nether.Await("the cart", func(tx *world.Tx) bool { return g.nether.Trains.Stats(tx).Carts == 1 })
		f.Must(f.Trains.Flush())
		before := receipt(f)
		g.nether.Save()
		g.overworld.Await("a write", func(*world.Tx) bool { return receipt(f) != before })
		if got := g.afterKill(); got != [2]int{0, 1} {
			t.Errorf("the worlds have %v carts, want one in the Nether", got)
		}
	})
}

func TestCartWaitingInAPortalGoesOnAfterARestart(t *testing.T) {
	t.Parallel()
	f := testkit.NewFolder(t)
	g := &gateway{near: f, far: f}
	newGateway(f, f, true)
	f.Close()

	// The Nether is too busy to look for the far side until the Overworld has saved.
	g.overworld = f.Start(world.Config{Synchronous: true, PortalDestination: func(world.Dimension) *world.World { return g.nether.World }})
	g.nether = f.Start(world.Config{Dim: world.Nether})
	free := make(chan struct{})
	g.nether.World.Do(func(*world.Tx) { <-free })
	g.overworld.Step(30)
	g.overworld.Save()
	left := f.Copy()
	close(free)

	g = &gateway{near: left, far: left}
	g.open(true)
	g.overworld.Until(5, func() bool { return g.nether.Stats().Carts == 1 })
}

func TestCartMovedToAnUnviewedWorldIsKept(t *testing.T) {
	t.Parallel()
	testkit.Bubble(t, func(t *testing.T) {
		f := testkit.NewFolder(t)
		from, to := f.Start(world.Config{}), f.Start(world.Config{Dim: world.Nether, ChunkUnloadInterval: testkit.UnloadInterval})
		c := from.Cart(cart.Chest, from.Lay("E1")[0])
		var h *world.EntityHandle
		from.Do(func(tx *world.Tx) {
			_, _ = c.Inventory().AddItem(item.NewStack(item.Diamond{}, 9))
			h = tx.RemoveEntity(c)
		})
		to.Do(func(tx *world.Tx) { tx.AddEntity(h) })
		to.Await("the cart to arrive and unload", func(tx *world.Tx) bool { return to.Trains.Stats(tx).Unloaded == 1 })

		if n := f.Restart().Stats().Carts; n != 0 {
			t.Errorf("%d carts stayed behind", n)
		}
		to = f.Start(world.Config{Dim: world.Nether, Synchronous: true})
		if got := to.Manifest(); strings.Count(got, "chest") != 1 || !strings.Contains(got, "Count:9") {
			t.Errorf("the Nether has\n%s", got)
		}
	})
}

// receipt returns the number of the last write to the cart store.
func receipt(f *testkit.Folder) string {
	data, _ := os.ReadFile(filepath.Join(f.Dir, "trains", "SAVED"))
	return string(data)
}

func TestCartRemovedJustBeforeTheEndIsTheOnlyOneGone(t *testing.T) {
	testkit.SkipShort(t)
	testkit.Bubble(t, func(t *testing.T) {
		for _, synchronous := range []bool{true, false} {
			for _, end := range []string{"close", "kill"} {
				for removed := range 4 {
					f := testkit.NewFolder(t, testkit.NoUnattended)
					w := f.Start(world.Config{Synchronous: synchronous})
					carts := w.MailTrain(w.Lay("E12")[9]).Carts()
					w.Do(func(tx *world.Tx) { _ = tx.RemoveEntity(carts[removed]).Close() })
					if end == "kill" {
						w.Save()
						f = f.Copy()
					}
					got := f.Restart().Manifest()
					for i, c := range carts {
						if kept := strings.Contains("\n"+got, fmt.Sprintf("\n%d ", c.ID())); kept == (i == removed) {
							t.Errorf("with cart %d removed before a %s, the world has\n%s", removed+1, end, got)
						}
					}
					if strings.Contains(got, "Count:10") == (removed == 2) || strings.Count(got, "trainMove") != max(removed-1, 0) {
						t.Errorf("with cart %d removed before a %s, the world has\n%s", removed+1, end, got)
					}
				}
			}
		}
	})
}

func TestClosedWorldOfASharedFolderOpensAgain(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		for _, synchronous := range []bool{true, false} {
			f := testkit.NewFolder(t)
			f.Start(world.Config{Synchronous: synchronous})
			conf := world.Config{Dim: world.Nether, Synchronous: synchronous}
			nether := f.Start(conf)
			train := nether.MailTrain(nether.Lay("E90")[9])
			nether.Do(train.Stop)
			_ = nether.Close()
			if n := len(f.Trains.Worlds()); n != 1 {
				t.Errorf("%d worlds are listed, want only the open one", n)
			}
			nether = f.Start(conf)
			nether.Do(func(tx *world.Tx) {
				if again, ok := f.Trains.Train(tx, train.ID()); !ok || len(again.Trailers()) != 3 || len(f.Trains.Worlds()) != 2 {
					t.Errorf("the Nether came back with %+v", f.Trains.List(tx))
				}
			})
		}
	})
}

// The race detector is what fails this.
func TestCartMovedBetweenTickingWorldsIsOpenedInOneOnly(t *testing.T) {
	t.Parallel()
	trains := testkit.NewTrains(t)
	from, to := testkit.Open(t, trains, world.Config{}, ""), testkit.Open(t, trains, world.Config{}, "")
	from.WatchLand(testkit.Origin, 0)
	to.WatchLand(testkit.Origin, 0)
	track := from.Lay("E6")
	to.Lay("E6")
	from.Cart(cart.Minecart, track[0])
	c := from.Cart(cart.Minecart, track[4])
	from.Do(func(tx *world.Tx) {
		h := tx.RemoveEntity(c)
		to.World.Do(func(tx *world.Tx) { tx.AddEntity(h) })
		tx.Defer(func(tx *world.Tx) { trains.Stats(tx) })
	})
	to.AwaitCarts(1, 0)
	from.AwaitCarts(1, 0)
}
