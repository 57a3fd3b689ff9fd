package portal_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// counting is a provider that counts the chunks read from it.
type counting struct {
	world.NopProvider
	reads atomic.Int64
}

func (p *counting) LoadColumn(pos world.ChunkPos, dim world.Dimension) (*chunk.Column, error) {
	p.reads.Add(1)
	return p.NopProvider.LoadColumn(pos, dim)
}

// linked returns a hand-stepped world whose portals lead to the one that conf describes.
func linked(t *testing.T, conf world.Config, opts ...testkit.Option) (here, there *testkit.World) {
	trains := testkit.NewTrains(t, opts...)
	folder := ""
	if conf.Provider != nil {
		folder = t.TempDir()
	}
	there = testkit.Open(t, trains, conf, folder)
	dim := world.Dimension(world.Overworld)
	if conf.Dim == world.Overworld {
		dim = world.Nether
	}
	return testkit.Open(t, trains, world.Config{Dim: dim, Synchronous: true, PortalDestination: func(world.Dimension) *world.World { return there.World }}, ""), there
}

// abreast sets n carts rolling side by side, each into a block b. No chunk has more than four.
func abreast(w *testkit.World, n int, b world.Block) (carts []*cart.Cart) {
	for z := range n {
		carts = append(carts, w.Cart(cart.Minecart, w.LayAt(testkit.At(0, 0, z*4), "E4")[3]))
		w.Fill(testkit.At(4, -1, z*4), testkit.At(8, -1, z*4), block.Stone{})
		w.Fill(testkit.At(4, 0, z*4), testkit.At(4, 0, z*4), b)
		carts[z].SetSpeed(0.4)
	}
	return carts
}

func TestCartsInAWidePortalShareOneGradualSearch(t *testing.T) {
	for _, partner := range []bool{true, false} {
		save := &counting{}
		nether, overworld := linked(t, world.Config{Dim: world.Overworld, Synchronous: true, Provider: save})
		var carts []*cart.Cart
		for z := range 21 {
			carts = append(carts, nether.Cart(cart.Minecart, nether.LayAt(testkit.At(0, 0, z), "E4")[3]))
		}
		nether.Fill(testkit.At(4, -1, -1), testkit.At(4, 3, 21), block.Obsidian{})
		nether.Fill(testkit.At(4, 0, 0), testkit.At(4, 2, 20), block.Portal{Axis: cube.Z})
		nether.Fill(testkit.At(5, -1, 0), testkit.At(9, -1, 20), block.Stone{})
		if partner {
			overworld.Portal(cube.Pos{200, 64, 136}, cube.Z)
		}
		for _, c := range carts {
			c.SetSpeed(0.4)
		}
		start := save.reads.Load()
		for range 100 {
			before := save.reads.Load()
			nether.Step(1)
			if save.reads.Load()-before > 8 {
				t.Fatalf("%d chunks were read in one tick", save.reads.Load()-before)
			}
		}
		// The 21 cells map to a stretch of 160 blocks, so their areas cover this many chunks.
		if reads := save.reads.Load() - start; reads == 0 || reads > 17*27 {
			t.Errorf("partner %v: %d chunks were read", partner, reads)
		}
		for _, c := range carts {
			if c.Dead() != partner || !partner && c.Position().X() < 13 {
				t.Errorf("partner %v: a cart is at %.1f; gone: %v", partner, c.Position(), c.Dead())
			}
		}
	}
}

func TestCartsWaitInAPortalForRoom(t *testing.T) {
	perChunk := func(s *config.Settings) { s.Carts.MaxPerChunk = 5 }
	for name, c := range map[string]struct {
		dim         world.Dimension
		portal      world.Block
		rails       string
		limit       testkit.Option
		resident    int
		sent, comes int
	}{
		"chunk, End":    {world.End, block.EndPortal{}, "", perChunk, 0, 8, 5},
		"chunk, Nether": {world.Nether, block.Portal{Axis: cube.Z}, "E40", perChunk, 0, 8, 5},
		"world":         {world.End, block.EndPortal{}, "", func(s *config.Settings) { s.Carts.MaxPerWorld = 9 }, 4, 8, 5},
		"pile":          {world.End, block.EndPortal{}, "", func(*config.Settings) {}, 0, 35, 32},
		"end of track":  {world.Nether, block.Portal{Axis: cube.Z}, "E5", func(*config.Settings) {}, 0, 8, 5},
	} {
		for _, synchronous := range []bool{true, false} {
			synctest.Test(t, func(t *testing.T) {
				here, there := linked(t, world.Config{Dim: c.dim, Synchronous: synchronous}, c.limit)
				if c.rails != "" {
					there.Portal(testkit.At(0, 0, 0), cube.Z)
					there.LayAt(testkit.At(1, 0, 0), c.rails)
				}
				for i := range c.resident {
					there.Cart(cart.Minecart, there.LayAt(testkit.At(500, 0, i*2), "E2")[0])
				}
				if !synchronous && c.resident > 0 {
					// They unload, and must count all the same.
					time.Sleep(3 * time.Minute)
				}
				abreast(here, c.sent, c.portal)
				want := func(waiting int) {
					t.Helper()
					for range 60 {
						here.Step(1)
						synctest.Wait()
					}
					if n := len(here.Carts()); n != waiting {
						t.Fatalf("%s, synchronous %v: %d carts wait, want %d", name, synchronous, n, waiting)
					}
				}
				want(c.sent - c.comes)
				there.Do(func(tx *world.Tx) {
					carts := there.Trains.Carts(tx)
					carts[len(carts)-1].Remove(tx)
				})
				want(c.sent - c.comes - 1)
			})
		}
	}
}

// stepAhead steps here, and only then lets there answer what it has asked.
func stepAhead(here, there *testkit.World) {
	busy := make(chan struct{})
	there.World.Do(func(*world.Tx) { <-busy })
	here.Step(1)
	close(busy)
	synctest.Wait()
}

func TestRoomKeptForAnArrivalIsNotGivenAway(t *testing.T) {
	for want, c := range map[error]struct {
		limit testkit.Option
		rail  int
	}{
		cart.ErrOccupied:  {func(*config.Settings) {}, 0},
		cart.ErrChunkFull: {func(s *config.Settings) { s.Carts.MaxPerChunk = 1 }, 3},
		cart.ErrWorldFull: {func(s *config.Settings) { s.Carts.MaxPerWorld = 1 }, 30},
	} {
		synctest.Test(t, func(t *testing.T) {
			here, there := linked(t, world.Config{Dim: world.Nether}, c.limit)
			there.Portal(testkit.At(0, 0, 0), cube.Z)
			track := there.LayAt(testkit.At(1, 0, 0), "E40")
			traveller := abreast(here, 1, block.Portal{Axis: cube.Z})[0]
			var refusals []error
			for i := 0; i < 60 && !traveller.Dead(); i++ {
				there.Do(func(tx *world.Tx) {
					if placed, err := there.Trains.SpawnCart(tx, cart.Minecart, track[c.rail].Pos(), cube.East); err == nil {
						placed.Remove(tx)
					} else {
						refusals = append(refusals, err)
					}
				})
				stepAhead(here, there)
			}
			if !traveller.Dead() || !slices.Equal(refusals, []error{want}) {
				t.Errorf("carts were refused with %v, want %v; the traveller has left: %v", refusals, want, traveller.Dead())
			}
		})
	}
}

// closingSlowly is a provider that calls during as it closes.
type closingSlowly struct {
	world.NopProvider
	during func()
}

func (p *closingSlowly) Close() error {
	p.during()
	return nil
}

func TestNothingIsSentToAWorldThatHasJustClosed(t *testing.T) {
	for name, trailers := range map[string]int{"a cart": 0, "a whole train": 2} {
		testkit.Bubble(t, func(t *testing.T) {
			save := &closingSlowly{}
			here, there := linked(t, world.Config{Dim: world.Nether, Provider: save}, whole)
			save.during = func() { here.Step(2) }
			there.Portal(testkit.At(0, 0, 0), cube.Z)
			track := there.LayAt(testkit.At(1, 0, 0), "E40")
			if trailers == 0 {
				abreast(here, 1, block.Portal{Axis: cube.Z})
			} else {
				here.Portal(testkit.At(8, 0, 0), cube.Z)
				here.Train(here.Lay("E8")[5], testkit.Minecarts(trailers)...)
			}
			for ticks, reserved := 0, false; !reserved; ticks++ {
				if ticks > 200 {
					t.Fatalf("no room was kept for %s", name)
				}
				stepAhead(here, there)
				there.Do(func(tx *world.Tx) { reserved = vehicle.Enter(tx).Occupied(railphysics.Box(track[0].At(0.9))) })
			}
			_ = there.Close()
			if n := len(here.Carts()); n != trailers+1 {
				t.Errorf("of %s, %d carts are left", name, n)
			}
		})
	}
}

func TestCartsSavedAtAnExitCountAgainstItsChunk(t *testing.T) {
	for _, synchronous := range []bool{true, false} {
		folder := t.TempDir()
		synctest.Test(t, func(t *testing.T) {
			// Three come in each run, and there is room for four.
			for _, waiting := range []int{0, 2} {
				trains := testkit.NewTrains(t, func(s *config.Settings) { s.Carts.MaxPerChunk = 4 })
				db, err := mcdb.Open(folder)
				if err != nil {
					t.Fatal(err)
				}
				end := testkit.Open(t, trains, world.Config{Dim: world.End, Synchronous: synchronous, Provider: db}, folder)
				w := testkit.Open(t, trains, world.Config{Synchronous: true, PortalDestination: func(world.Dimension) *world.World { return end.World }}, "")
				abreast(w, 3, block.EndPortal{})
				for range 60 {
					w.Step(1)
					time.Sleep(time.Second / cart.TicksPerSecond)
				}
				if n := len(w.Carts()); n != waiting {
					t.Errorf("synchronous %v: %d carts wait, want %d", synchronous, n, waiting)
				}
				_, _ = w.Close(), end.Close()
			}
			time.Sleep(2 * time.Second)
		})
	}
}

func TestWaitingCartIsFreed(t *testing.T) {
	for name, free := range map[string]func(here, there *testkit.World){
		"the far world closes":  func(_, there *testkit.World) { _ = there.Close() },
		"its portal is put out": func(here, _ *testkit.World) { here.Set(testkit.At(4, 0, 0), nil) },
	} {
		here, there := linked(t, world.Config{Dim: world.Nether, Synchronous: true})
		c := abreast(here, 1, block.Portal{Axis: cube.Z})[0]
		here.Step(8)
		if cube.PosFromVec3(c.Position()) != testkit.At(4, 0, 0) {
			t.Fatalf("the cart is at %.2f, want it in the portal", c.Position())
		}
		free(here, there)
		here.Step(25)
		if c.Dead() || c.Position().X() < 12.6 {
			t.Errorf("%s: the cart is at %.2f; gone: %v", name, c.Position(), c.Dead())
		}
	}
}
