package portal_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// dimensions returns three worlds whose portals lead to each other as a server's do.
func dimensions(t *testing.T, opts ...testkit.Option) (overworld, nether, end *testkit.World) {
	trains, worlds := testkit.NewTrains(t, opts...), map[world.Dimension]*testkit.World{}
	for _, dim := range []world.Dimension{world.Overworld, world.Nether, world.End} {
		worlds[dim] = testkit.Open(t, trains, world.Config{Dim: dim, Synchronous: true, PortalDestination: func(to world.Dimension) *world.World {
			if to == dim {
				to = world.Overworld
			}
			return worlds[to].World
		}}, "")
	}
	return worlds[world.Overworld], worlds[world.Nether], worlds[world.End]
}

// arrival steps from until c has left it, and returns the one cart that to then has.
func arrival(t *testing.T, c *cart.Cart, from, to *testkit.World) *cart.Cart {
	t.Helper()
	from.Until(200, c.Dead)
	carts := to.Carts()
	if len(carts) != 1 || carts[0].Kind() != c.Kind() {
		t.Fatalf("%d carts arrived, want one %v", len(carts), c.Kind())
	}
	return carts[0]
}

func TestCartTakesItsCargoToTheNetherAndBack(t *testing.T) {
	overworld, nether, _ := dimensions(t)
	// The far portal stands at right angles, and too far out to be found without scaling.
	here, there := cube.Pos{808, 64, 8}, cube.Pos{101, 70, 1}
	c := overworld.Cart(cart.Chest, overworld.LayAt(here.Sub(cube.Pos{8}), "E8")[4])
	overworld.Portal(here, cube.Z)
	nether.Portal(there, cube.X)
	nether.LayAt(there.Side(cube.FaceSouth), "S120")
	// A hopper lies under the last rail, and another under the portal's frame.
	under := overworld.Container(here.Sub(cube.Pos{1, 1}), testkit.Hopper(cube.FaceDown))
	below := overworld.Container(here.Sub(cube.Pos{0, 2}), testkit.Hopper(cube.FaceDown))
	overworld.Stock(c, testkit.Coal(64))
	overworld.Do(func(*world.Tx) {
		c.SetNameTag("Freight")
		c.AddTag("mine")
		c.SetSpeed(0.4)
	})

	c = arrival(t, c, overworld, nether)
	overworld.Step(20)
	if total := testkit.CoalIn(c.Inventory()) + testkit.CoalIn(under) + testkit.CoalIn(below) + testkit.Count(overworld.Dropped(), item.Coal{}); total != 64 || under.Empty() {
		t.Errorf("%d coal over both worlds, %d of it in the hopper; want 64, and some", total, testkit.CoalIn(under))
	}
	if v := c.Velocity(); !c.OnRails() || v.Z() < 0.3 || c.NameTag() != "Freight" || !c.HasTag("mine") {
		t.Errorf("%q, tagged %v, came out at %.2f going %.2f", c.NameTag(), c.Tags(), c.Position(), v)
	}

	nether.Step(300)
	nether.Teleport(c, there.Add(cube.Pos{0, 0, 3}).Vec3Middle())
	nether.Step(1)
	c.SetSpeed(-0.4)
	c = arrival(t, c, nether, overworld)
	if cube.PosFromVec3(c.Position()) != here.Side(cube.FaceWest) || c.Velocity().X() >= 0 || testkit.CoalIn(c.Inventory())+testkit.CoalIn(under) != 64 {
		t.Errorf("came back at %.2f going %.2f with %v", c.Position(), c.Velocity(), c.Inventory())
	}
}

func TestCartDoesNotBounceBetweenPortals(t *testing.T) {
	overworld, nether, _ := dimensions(t)
	c := overworld.Cart(cart.Minecart, overworld.Lay("E4")[3])
	overworld.Portal(testkit.At(4, 0, 0), cube.Z)
	nether.Portal(testkit.At(0, 0, 0), cube.Z)
	c.SetSpeed(0.05)
	c = arrival(t, c, overworld, nether)
	nether.Step(700)
	if _, inside := nether.Block(cube.PosFromVec3(c.Position())).(block.Portal); c.Dead() || !inside {
		t.Errorf("at %.2f, left again: %v", c.Position(), c.Dead())
	}
}

func TestNoCartJumpsAPortal(t *testing.T) {
	for start := range 4 {
		overworld, nether, _ := dimensions(t)
		c := overworld.Cart(cart.Chest, overworld.Lay("copper E8 G1 E20")[start])
		overworld.Portal(testkit.At(8, 0, 0), cube.Z)
		nether.Portal(testkit.At(0, 0, 0), cube.Z)
		nether.LayAt(testkit.At(1, 0, 0), "copper E20")
		c.SetSpeed(2)
		if c = arrival(t, c, overworld, nether); c.Velocity().X() < 1.9 {
			t.Errorf("from rail %d: came out going %.2f", start, c.Velocity())
		}
	}
}

func TestCartComesOutOfAPortalBeyondThoseThatStandThere(t *testing.T) {
	overworld, nether, _ := dimensions(t)
	c := overworld.Cart(cart.Chest, overworld.Lay("E8")[5])
	overworld.Portal(testkit.At(8, 0, 0), cube.Z)
	nether.Portal(testkit.At(0, 0, 0), cube.Z)
	track := nether.LayAt(testkit.At(1, 0, 0), "E20")
	nether.Cart(cart.Minecart, track[0])
	nether.Cart(cart.Minecart, track[1])
	c.SetSpeed(0.4)
	overworld.Until(200, c.Dead)
	carts := nether.Carts()
	if c = carts[len(carts)-1]; len(carts) != 3 || testkit.Body(c).Piece != track[2] || c.Velocity().X() < 0.3 {
		t.Errorf("the last of %d carts is at %.2f going %.2f", len(carts), c.Position(), c.Velocity())
	}
}

func TestPortalBreaksATrain(t *testing.T) {
	overworld, nether, _ := dimensions(t)
	train := overworld.Train(overworld.Lay("copper E80 G1 E20")[6], cart.Minecart, cart.Chest)
	overworld.Portal(testkit.At(80, 0, 0), cube.Z)
	nether.Portal(testkit.At(0, 0, 0), cube.Z)
	nether.LayAt(testkit.At(1, 0, 0), "E60")
	// This one has the number that the traveller had at home.
	resident := nether.Train(nether.LayAt(testkit.At(0, 0, 9), "E60")[1])
	trailers := train.Trailers()
	testkit.Seat(t, overworld, trailers[0])

	ticks := overworld.Until(200, train.Locomotive().Dead)
	for _, c := range trailers {
		if c.Dead() || c.Locomotive() != nil || len(c.Tags()) > 0 || c.Speed() > 0 {
			t.Errorf("the %v has the tags %v and a speed of %v", c.Kind(), c.Tags(), c.Speed())
		}
	}
	if overworld.Step(100); len(overworld.Carts()) != 2 || trailers[0].Rider() == nil {
		t.Error("the trailers did not stay behind with their rider")
	}
	var trains []*locomotive.Train
	nether.Do(func(tx *world.Tx) { trains = nether.Trains.Loaded(tx) })
	if len(trains) != 2 || trains[1].ID() == resident.ID() {
		t.Fatalf("the Nether has %d trains, want two with different numbers", len(trains))
	}
	want := locomotive.MaxFuel - time.Duration(ticks)*time.Second/20
	if f := trains[1].Fire(); !f.Lit || f.Fuel != want {
		t.Errorf("its fire is %+v, want it lit with %v", f, want)
	}
	if nether.Step(40); !testkit.Near(trains[1].Locomotive().Velocity().X(), 0.38) {
		t.Errorf("it runs on at %.3f", trains[1].Locomotive().Velocity())
	}
}

func TestRiderIsPutDownAtAPortal(t *testing.T) {
	overworld, nether, _ := dimensions(t)
	overworld.Fill(testkit.At(0, -1, -2), testkit.At(8, -1, 2), block.Stone{})
	c := overworld.Cart(cart.Minecart, overworld.Lay("E4")[0])
	overworld.Portal(testkit.At(4, 0, 0), cube.Z)
	nether.Portal(testkit.At(0, 0, 0), cube.Z)
	rider := testkit.Seat(t, overworld, c)
	c.SetSpeed(0.4)
	if arrival(t, c, overworld, nether).Rider() != nil {
		t.Error("the cart arrived with its seat taken")
	}
	rider.Do(func(_ *world.Tx, p *player.Player) {
		if _, riding := overworld.Trains.Riding(p); riding || !testkit.Near(p.Position().Y(), 64) {
			t.Errorf("the rider is at %.2f; riding: %v", p.Position(), riding)
		}
	})
}

func TestTrainRunsThroughAPortalThatLeadsNowhere(t *testing.T) {
	overworld, _, _ := dimensions(t)
	for name, w := range map[string]*testkit.World{"no far portal": overworld, "no far world": testkit.NewWorld(t)} {
		train := w.Train(w.Lay("E20 G1 E40")[6], testkit.Minecarts(3)...)
		w.Portal(testkit.At(20, 0, 0), cube.Z)
		w.Step(120)
		if testkit.WantSpaced(t, train, 3); train.Trailers()[2].Position().X() < 30 {
			t.Errorf("%s: the train is held at %.1f", name, train.Locomotive().Position())
		}
	}
}

func TestCartComesToRestThroughEndPortals(t *testing.T) {
	for _, spawn := range []cube.Pos{testkit.At(0, 0, 30), testkit.At(0, 32000, 30)} {
		overworld, _, end := dimensions(t)
		c := overworld.Cart(cart.Chest, overworld.Lay("copper E4")[0])
		overworld.Fill(testkit.At(4, 0, 0), testkit.At(4, 0, 0), block.EndPortal{})
		overworld.Stock(c, testkit.Coal(7))
		c.SetSpeed(2)
		c = arrival(t, c, overworld, end)
		if end.Step(300); c.Dead() || !testkit.Body(c).Grounded {
			t.Fatalf("the cart fell off the platform, to %.1f", c.Position())
		}

		// A world that the game made has no height for its spawn until a player needs one.
		overworld.SetSpawn(spawn)
		overworld.Fill(testkit.At(0, -1, 30), testkit.At(0, -1, 30), block.Stone{})
		end.Fill(cube.PosFromVec3(c.Position()), cube.PosFromVec3(c.Position()), block.EndPortal{})
		c = arrival(t, c, end, overworld)
		if overworld.Step(10); !c.Position().ApproxEqual(testkit.At(0, 0, 30).Vec3Middle()) || testkit.CoalIn(c.Inventory()) != 7 {
			t.Errorf("with the spawn at %v, came home to %.2f with %v", spawn, c.Position(), c.Inventory())
		}
	}
}

func TestTeleportCancelsAPortalTrip(t *testing.T) {
	trains := testkit.NewTrains(t)
	nether := testkit.Open(t, trains, world.Config{Dim: world.Nether}, "")
	w := testkit.Open(t, trains, world.Config{Synchronous: true, PortalDestination: func(world.Dimension) *world.World { return nether.World }}, "")
	track := w.Lay("E4")
	c := w.Cart(cart.Minecart, track[3])
	w.Portal(testkit.At(4, 0, 0), cube.Z)
	nether.Portal(testkit.At(0, 0, 0), cube.Z)

	// The far world is kept busy, so the cart has to wait for it.
	busy := make(chan struct{})
	nether.World.Do(func(*world.Tx) { <-busy })
	c.SetSpeed(0.4)
	w.Step(20)
	if cube.PosFromVec3(c.Position()) != testkit.At(4, 0, 0) {
		t.Errorf("the cart waits at %.2f, want it in the portal", c.Position())
	}
	c.SetSpeed(0)
	w.Teleport(c, track[0].Pos().Vec3Middle())
	close(busy)
	nether.Do(func(*world.Tx) {})
	if w.Step(5); c.Dead() || !c.OnRails() {
		t.Errorf("gone %v, on rails %v", c.Dead(), c.OnRails())
	}
}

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
			if nether.Step(1); save.reads.Load()-before > 8 {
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
		if here.Step(8); cube.PosFromVec3(c.Position()) != testkit.At(4, 0, 0) {
			t.Fatalf("the cart is at %.2f, want it in the portal", c.Position())
		}
		free(here, there)
		if here.Step(25); c.Dead() || c.Position().X() < 12.6 {
			t.Errorf("%s: the cart is at %.2f; gone: %v", name, c.Position(), c.Dead())
		}
	}
}
