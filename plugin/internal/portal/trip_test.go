package portal_test

import (
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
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
		c = arrival(t, c, overworld, nether)
		if c.Velocity().X() < 1.9 {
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
	c = carts[len(carts)-1]
	if len(carts) != 3 || testkit.Body(c).Piece != track[2] || c.Velocity().X() < 0.3 {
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
	overworld.Step(100)
	if len(overworld.Carts()) != 2 || trailers[0].Rider() == nil {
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
	nether.Step(40)
	if !testkit.Near(trains[1].Locomotive().Velocity().X(), 0.38) {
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
		testkit.WantSpaced(t, train, 3)
		if train.Trailers()[2].Position().X() < 30 {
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
		end.Step(300)
		if c.Dead() || !testkit.Body(c).Grounded {
			t.Fatalf("the cart fell off the platform, to %.1f", c.Position())
		}

		// A world that the game made has no height for its spawn until a player needs one.
		overworld.SetSpawn(spawn)
		overworld.Fill(testkit.At(0, -1, 30), testkit.At(0, -1, 30), block.Stone{})
		end.Fill(cube.PosFromVec3(c.Position()), cube.PosFromVec3(c.Position()), block.EndPortal{})
		c = arrival(t, c, end, overworld)
		overworld.Step(10)
		if !c.Position().ApproxEqual(testkit.At(0, 0, 30).Vec3Middle()) || testkit.CoalIn(c.Inventory()) != 7 {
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
	w.Step(5)
	if c.Dead() || !c.OnRails() {
		t.Errorf("gone %v, on rails %v", c.Dead(), c.OnRails())
	}
}
