package plugin_test

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

func TestSpawnTrainPlacesAllOrNothing(t *testing.T) {
	unnamed := errors.New("any error")
	for name, tc := range map[string]struct {
		rail     cube.Pos
		facing   cube.Direction
		trailers []cart.Kind
		want     error
	}{
		"a good train":      {cube.Pos{6}, cube.East, testkit.Minecarts(4), nil},
		"no rail":           {cube.Pos{6, 0, 1}, cube.East, nil, cart.ErrNoRail},
		"above the world":   {cube.Pos{6, 9000}, cube.East, nil, cart.ErrNoRail},
		"too little track":  {cube.Pos{2}, cube.East, testkit.Minecarts(2), plugin.ErrShortTrack},
		"a cart in the way": {cube.Pos{17}, cube.West, testkit.Minecarts(2), cart.ErrOccupied},
		"a full chunk":      {cube.Pos{7}, cube.East, testkit.Minecarts(5), cart.ErrChunkFull},
		"a full world":      {cube.Pos{38}, cube.East, testkit.Minecarts(7), cart.ErrWorldFull},
		"too many trailers": {cube.Pos{38}, cube.East, testkit.Minecarts(8), unnamed},
		"a second furnace":  {cube.Pos{6}, cube.East, []cart.Kind{cart.Furnace}, unnamed},
		"no such kind":      {cube.Pos{6}, cube.East, []cart.Kind{99}, unnamed},
		"no such direction": {cube.Pos{6}, 9, nil, unnamed},
	} {
		w := testkit.NewWorld(t, func(s *config.Settings) { s.Carts.MaxPerChunk, s.Carts.MaxPerWorld = 5, 8 })
		w.Cart(cart.Minecart, w.Lay("E40")[20])
		w.Do(func(tx *world.Tx) {
			train, err := w.Trains.SpawnTrain(tx, testkit.Origin.Add(tc.rail), tc.facing, tc.trailers...)
			if !errors.Is(err, tc.want) && (!errors.Is(tc.want, unnamed) || err == nil) {
				t.Fatalf("%s: got %v, want %v", name, err, tc.want)
			}
			if placed := len(w.Trains.Carts(tx)) - 1; err != nil && placed > 0 || err == nil && (placed != 5 || len(train.Carts()) != 5) {
				t.Errorf("%s: %d carts were placed", name, placed)
			}
		})
	}
}

func TestSpawnTrainRefusesFouledPoints(t *testing.T) {
	w := testkit.NewWorld(t)
	main := w.Lay("E12")
	points := main[5]
	w.LayAt(points.Pos().Side(cube.FaceNorth), "N3")
	standing := w.Cart(cart.Minecart, points)
	w.Do(func(*world.Tx) { testkit.Vehicle(standing).Place(points, 0.1, 0) })
	w.SetPoints(points.Pos(), cube.North, cube.East)
	w.Do(func(tx *world.Tx) {
		_, err := w.Trains.SpawnTrain(tx, points.Pos().Side(cube.FaceNorth), cube.North, cart.Chest)
		if n := len(w.Trains.Carts(tx)); !errors.Is(err, cart.ErrOccupied) || n != 1 {
			t.Errorf("got %v and %d carts, want a refusal", err, n)
		}
	})
}

func TestFindingCartsAndTrains(t *testing.T) {
	w := testkit.NewWorld(t)
	elsewhere := testkit.Open(t, w.Trains, world.Config{Synchronous: true}, "")
	track := w.Lay("E60")
	train, loose, lone := w.Train(track[5], cart.Minecart, cart.Chest), w.Cart(cart.Hopper, track[20]), w.Train(track[30])
	twin := elsewhere.Train(elsewhere.Lay("E9")[5])
	seat := train.Trailers()[0]

	w.Player(seat.Position(), world.GameModeSurvival).Do(func(tx *world.Tx, p *player.Player) {
		if got, want := w.Trains.Carts(tx), slices.Concat(train.Carts(), []*cart.Cart{loose}, lone.Carts()); !slices.Equal(got, want) {
			t.Errorf("Carts = %v, want %v", got, want)
		}
		if got := w.Trains.Loaded(tx); !slices.Equal(got, []*locomotive.Train{train, lone}) {
			t.Errorf("Loaded = %v", got)
		}
		for c, want := range map[*cart.Cart]*locomotive.Train{seat: train, lone.Locomotive(): lone, loose: nil, twin.Locomotive(): nil} {
			if got, ok := w.Trains.TrainOf(tx, c); got != want || ok != (want != nil) {
				t.Errorf("TrainOf the %v cart = %p, want %p", c.Kind(), got, want)
			}
		}
		for id, want := range map[int64]*locomotive.Train{lone.ID(): lone, loose.ID(): nil, -1: nil} {
			if got, ok := w.Trains.Train(tx, id); got != want || ok != (want != nil) {
				t.Errorf("Train(%d) = %p, want %p", id, got, want)
			}
		}
		train.SetFuel(tx, time.Minute)
		want := locomotive.Summary{ID: train.ID(), Position: train.Locomotive().Position(), Trailers: 2, Fuel: time.Minute}
		if got := w.Trains.List(tx); len(got) != 2 || got[0] != want {
			t.Errorf("List = %+v, want %+v and one more", got, want)
		}
		if got := w.Trains.Stats(tx); got.Carts != 5 || got.Trains != 2 || got.Unloaded != 0 {
			t.Errorf("Stats = %+v", got)
		}
		if _, ok := w.Trains.Riding(p); ok {
			t.Error("the player rides before getting in")
		}
		seat.Board(p)
		if got, ok := w.Trains.Riding(p); got != seat || !ok {
			t.Error("the player does not ride after getting in")
		}
	})
	if got := w.Trains.Worlds(); !slices.Equal(got, []*world.World{w.World, elsewhere.World}) {
		t.Errorf("Worlds = %v", got)
	}
}

func TestAPIInAWorldWithoutTrains(t *testing.T) {
	trains, w := testkit.NewTrains(t), world.Config{Synchronous: true}.New()
	defer w.Close()
	if err := w.Do(func(tx *world.Tx) {
		if _, err := trains.SpawnCart(tx, cart.Chest, testkit.Origin, cube.East); !errors.Is(err, cart.ErrNoYard) {
			t.Errorf("SpawnCart: %v", err)
		}
		if _, ok := trains.Train(tx, 1); ok || len(trains.Carts(tx))+len(trains.Loaded(tx))+len(trains.List(tx)) > 0 || trains.Stats(tx) != (plugin.Stats{}) {
			t.Error("something was found")
		}
	}).Wait(context.Background()); err != nil {
		t.Error(err)
	}
}

func TestCartTagsAndSetters(t *testing.T) {
	w := testkit.NewWorld(t)
	train := w.Train(w.Lay("E40")[5], cart.Chest)
	loco, c := train.Locomotive(), train.Trailers()[0]
	w.Do(func(tx *world.Tx) {
		for _, tag := range []cart.Tag{"a", "b", "a", cart.TagTrain} {
			loco.AddTag(tag)
			c.AddTag(tag)
		}
		c.RemoveTag("a")
		c.RemoveTag("absent")
		if got := c.Tags(); !slices.Equal(got, []cart.Tag{"train", "trainMove", "b"}) {
			t.Errorf("the trailer has %v", got)
		}
		if got := loco.Tags(); !slices.Equal(got, []cart.Tag{"a", "b"}) {
			t.Errorf("the locomotive has %v", got)
		}
		from := loco.Position()
		for _, bad := range []float64{math.NaN(), math.Inf(1), 1e300} {
			loco.SetSpeed(bad)
			loco.SetVelocity(mgl64.Vec3{bad})
			loco.Teleport(tx, mgl64.Vec3{0, bad})
		}
		if loco.Position() != from || loco.Speed() != 0 {
			t.Errorf("wild numbers left it at %v going %v", loco.Position(), loco.Speed())
		}
	})
}

func TestSettingsInForceAreTheHostsOwnCopy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	conf := plugin.Config{Settings: config.Default(), Path: path}
	conf.Settings.Trains.Operators = []string{"Alex"}
	trains, err := conf.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	conf.Settings.Trains.Operators[0] = "Steve"
	trains.Settings().Trains.Operators[0] = "Steve"
	if trains.Apply(config.Settings{}) == nil || trains.Reload() == nil || testkit.NewTrains(t).Reload() == nil {
		t.Error("empty settings or a missing file were accepted")
	}
	if got := trains.Settings().Trains.Operators; !slices.Equal(got, []string{"Alex"}) {
		t.Errorf("the operators are now %v", got)
	}
	if err := errors.Join(os.WriteFile(path, []byte("[Trains]\nMaxTrailers = 2"), 0o600), trains.Reload()); err != nil || trains.Settings().Trains.MaxTrailers != 2 {
		t.Errorf("after a reload: %v, %+v", err, trains.Settings().Trains)
	}
}

func TestWhoIsAnOperator(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	if _, _, err := plugin.Install(server.Config{}, path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no file: %v", err)
	}
	if err := os.WriteFile(path, []byte("[Trains]\nOperators = ['Alex']"), 0o600); err != nil {
		t.Fatal(err)
	}
	// These servers have no listener, so sign-in is never contacted.
	install := func(signIn bool) *plugin.Trains {
		srv, trains, err := plugin.Install(server.Config{Log: testkit.Log(t), AuthDisabled: !signIn, DisableResourceBuilding: true}, path)
		if err != nil {
			t.Fatal(err)
		}
		srv.Listen()
		_ = srv.Close()
		return trains
	}
	online, offline := install(true), install(false)
	own, err := plugin.Config{Settings: online.Settings(), Operator: func(p *player.Player) bool { return p.Name() == "Steve" }}.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	for i, tc := range []struct {
		trains     *plugin.Trains
		name, xuid string
		want       bool
	}{
		{online, "alex", "1", true}, {online, "Alex", "", false}, {online, "Steve", "2", false},
		{offline, "Alex", "1", false}, {own, "Steve", "", true}, {own, "Alex", "1", false},
	} {
		testkit.NewWorld(t).Do(func(tx *world.Tx) {
			p := tx.AddEntity(world.NewEntity(player.Type, player.Config{Name: tc.name, XUID: tc.xuid})).(*player.Player)
			if got := tc.trains.Operator(p); got != tc.want {
				t.Errorf("case %d: %s is an operator: %v", i, tc.name, got)
			}
		})
	}
}

func TestHostMovesACartEntity(t *testing.T) {
	to := testkit.Origin.Add(cube.Pos{50}).Vec3Middle()
	for name, move := range map[string]func(w, other *testkit.World, c *cart.Cart) *testkit.World{
		"teleported": func(w, _ *testkit.World, c *cart.Cart) *testkit.World {
			w.Do(func(tx *world.Tx) { c.Teleport(tx, to) })
			return w
		},
		"re-added at once": func(w, _ *testkit.World, c *cart.Cart) *testkit.World {
			w.Do(func(tx *world.Tx) { tx.AddEntityAt(tx.RemoveEntity(c), to) })
			return w
		},
		"re-added later": func(w, _ *testkit.World, c *cart.Cart) *testkit.World {
			w.Do(func(tx *world.Tx) { tx.RemoveEntity(c) })
			w.Step(3)
			w.Do(func(tx *world.Tx) { tx.AddEntityAt(c.H(), to) })
			return w
		},
		"added to another world": func(w, other *testkit.World, c *cart.Cart) *testkit.World {
			w.Do(func(tx *world.Tx) { tx.RemoveEntity(c) })
			other.Do(func(tx *world.Tx) { tx.AddEntityAt(c.H(), to) })
			return other
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorld(t)
			other := testkit.Open(t, w.Trains, world.Config{Synchronous: true}, "")
			other.Lay("E60")
			train := w.Train(w.Lay("E60")[8], cart.Minecart, cart.Chest)
			c := train.Trailers()[1]
			w.Do(func(*world.Tx) { _ = c.Inventory().SetItem(3, item.NewStack(item.Diamond{}, 9)) })

			dest := move(w, other, c)
			var chests []*cart.Cart
			for _, in := range []*testkit.World{w, other} {
				in.Step(3)
				in.Do(func(tx *world.Tx) {
					for e := range tx.Entities() {
						if c, ok := e.(*cart.Cart); !ok {
							t.Errorf("a %s is left over", e.H().Type().EncodeEntity())
						} else if c.Kind() == cart.Chest && in == dest && slices.Contains(w.Trains.Carts(tx), c) {
							chests = append(chests, c)
						} else if c.Kind() == cart.Chest {
							t.Error("the chest cart has a double")
						}
					}
				})
			}
			if len(chests) != 1 || len(train.Trailers()) != 1 {
				t.Fatalf("%d chest carts, and the train has %d trailers; want 1 and 1", len(chests), len(train.Trailers()))
			}
			c = chests[0]
			if s, _ := c.Inventory().Item(3); s.Count() != 9 || !c.OnRails() || c.Position().Sub(to).Len() > 0.1 || len(c.Tags()) > 0 {
				t.Errorf("it is at %.2f with %v and the tags %v", c.Position(), s, c.Tags())
			}
		})
	}
}

func TestCartMovedToAWorldThatClosesAtOnceIsKept(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		trains, folder := testkit.NewTrains(t), t.TempDir()
		open := func() *testkit.World {
			db, err := mcdb.Open(folder)
			if err != nil {
				t.Fatal(err)
			}
			return testkit.Open(t, trains, world.Config{Provider: db, Synchronous: true}, folder)
		}
		from, to := testkit.Open(t, trains, world.Config{}, ""), open()
		from.WatchLand(testkit.Origin, 0)
		c := from.Cart(cart.Chest, from.Lay("E6")[2])
		from.Stock(c, item.NewStack(item.Diamond{}, 9))
		from.Do(func(tx *world.Tx) { tx.RemoveEntity(c) })

		// The cart's own world hears of the move only once the other has closed.
		busy := make(chan struct{})
		from.World.Do(func(*world.Tx) { <-busy })
		to.Do(func(tx *world.Tx) { tx.AddEntity(c.H()) })
		_ = to.Close()
		close(busy)
		time.Sleep(time.Second)

		carts := append(from.Carts(), open().Carts()...)
		if len(carts) != 1 || testkit.ItemTotal(carts[0].Inventory().Items()) != 9 {
			t.Errorf("there are %d carts, want one with its cargo", len(carts))
		}
	})
}

func TestHostTakesTheLastCartAway(t *testing.T) {
	for name, tc := range map[string]struct {
		take  func(tx *world.Tx, c *cart.Cart)
		drops int
	}{
		"Remove":       {func(tx *world.Tx, c *cart.Cart) { c.Remove(tx); c.Remove(tx) }, 1},
		"Close":        {func(_ *world.Tx, c *cart.Cart) { _, _ = c.Close(), c.Close() }, 1},
		"RemoveEntity": {func(tx *world.Tx, c *cart.Cart) { _ = tx.RemoveEntity(c).Close() }, 0},
	} {
		w := testkit.NewWorld(t)
		c := w.Cart(cart.Chest, w.Lay("E3")[1])
		w.Do(func(tx *world.Tx) {
			_ = c.Inventory().SetItem(0, item.NewStack(item.Diamond{}, 9))
			tc.take(tx, c)
		})
		w.Do(func(tx *world.Tx) {
			if carts, others := len(w.Trains.Carts(tx)), len(slices.Collect(tx.Entities())); carts != 0 || others != tc.drops || !c.Dead() {
				t.Errorf("%s: %d carts and %d entities are left, want 0 and %d", name, carts, others, tc.drops)
			}
		})
	}
}

func TestLongTeleportLeavesRiderAndTrainBehind(t *testing.T) {
	for moved, wantTrailers := range []int{0, 0, 1} {
		w := testkit.NewWorld(t)
		train := w.Train(w.Lay("E20")[8], cart.Minecart, cart.Minecart)
		c := train.Carts()[moved]
		from, to := c.Position(), mgl64.Vec3{400, 1000, 400}
		rider := w.Player(from, world.GameModeCreative)
		rider.Do(func(tx *world.Tx, p *player.Player) {
			c.Board(p)
			c.Teleport(tx, to)
			if c.Rider() != nil || p.Position().Sub(from).Len() > 2 || len(train.Trailers()) != wantTrailers {
				t.Errorf("cart %d: the rider is at %.1f, and %d trailers are left", moved, p.Position(), len(train.Trailers()))
			}
		})
		w.Step(2)
		if c.Position().Y() >= to.Y() {
			t.Errorf("cart %d hangs in the air", moved)
		}
	}
}

func TestDetectorGoesOffHoweverItsCartLeaves(t *testing.T) {
	for name, leave := range map[string]func(w *testkit.World, tx *world.Tx, c *cart.Cart){
		"rolls off": func(_ *testkit.World, _ *world.Tx, c *cart.Cart) { c.SetSpeed(0.4) },
		"is broken": func(_ *testkit.World, _ *world.Tx, c *cart.Cart) { c.Hurt(5, block.LavaDamageSource{}) },
		"is closed": func(_ *testkit.World, tx *world.Tx, c *cart.Cart) { _ = tx.RemoveEntity(c).Close() },
	} {
		w := testkit.NewWorld(t)
		track := w.Lay("brake E1 detector E1 plain E30")
		c := w.Cart(cart.Minecart, track[1])
		on := func() bool { return apiRailOn(w, track[0].Pos()) }
		w.Until(3, on)
		w.Step(50)
		if !on() {
			t.Errorf("%s: the signal ended while the cart stood there", name)
		}
		w.Do(func(tx *world.Tx) { leave(w, tx, c) })
		// Its checks come every 20 ticks, and the signal takes one more.
		w.Until(22, func() bool { return !on() })
	}
}

// apiRailOn reports whether the rail at pos is on. It does not wake unloaded carts.
func apiRailOn(w *testkit.World, pos cube.Pos) bool {
	_, state := w.Block(pos).EncodeBlock()
	return state["rail_data_bit"] == true || state["rail_data_bit"] == uint8(1)
}

func TestFastCartsSetOffEveryRailTheyCross(t *testing.T) {
	for start := range 4 {
		w := testkit.NewWorld(t)
		track := w.Lay("copper E90 detector E3 plain E3 activator E1 plain E30")
		train := w.Train(track[4+start], cart.Minecart)
		seat := train.Trailers()[0]
		w.Player(seat.Position(), world.GameModeCreative).Do(func(_ *world.Tx, p *player.Player) { seat.Board(p) })
		w.Until(100, func() bool { return seat.Position().X() > float64(track[94].Pos().X()) })
		for _, p := range track[90:93] {
			if !apiRailOn(w, p.Pos()) {
				t.Errorf("from rail %d: the detector at %v is off", start, p.Pos())
			}
		}
		if seat.Rider() == nil {
			t.Errorf("from rail %d: the rider is out before the activator", start)
		}
		w.Step(3)
		if seat.Rider() != nil {
			t.Errorf("from rail %d: the rider is still in", start)
		}
	}
}
