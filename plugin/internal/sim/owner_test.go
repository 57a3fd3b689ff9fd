package sim_test

import (
	"bytes"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/sim"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
)

var alex = owner.Actor{ID: uuid.UUID{1}}

// lockedTrain returns a stopped train of alex's.
func lockedTrain(t *testing.T, w *testkit.World, on railphysics.Piece, trailers ...cart.Kind) *locomotive.Train {
	train := w.Train(on, trailers...)
	w.Do(train.Stop)
	if err := testkit.Vehicle(train.Locomotive()).SetLocked(alex, true); err != nil {
		t.Fatal(err)
	}
	return train
}

// placeCart has p place a cart, and returns it.
func placeCart(w *testkit.World, p testkit.Player, kind vehicle.Kind, on railphysics.Piece) *cart.Cart {
	p.Do(func(tx *world.Tx, p *player.Player) {
		kind.Item().(item.UsableOnBlock).UseOnBlock(on.Pos(), cube.FaceUp, on.Pos().Vec3(), tx, p, &item.UseContext{})
	})
	carts := w.Carts()
	return carts[len(carts)-1]
}

func TestLockNewTrains(t *testing.T) {
	for _, on := range []bool{false, true} {
		w := testkit.NewWorld(t, func(s *config.Settings) { s.Railway.LockNewTrains = on })
		track, p := w.Lay("E9"), w.Player(testkit.At(0, 0, 3).Vec3(), world.GameModeSurvival)
		loco, chest := placeCart(w, p, vehicle.Furnace, track[1]), placeCart(w, p, vehicle.Chest, track[7])
		if a, b := testkit.Vehicle(loco).Deed(), testkit.Vehicle(chest).Deed(); a != (owner.Deed{Owner: p.UUID(), Locked: on}) || b != (owner.Deed{Owner: p.UUID()}) {
			t.Errorf("with LockNewTrains %v, the locomotive has %v and the chest %v", on, a, b)
		}
	}
}

func TestLockKeepsOffWhatNobodyAnswersFor(t *testing.T) {
	for name, tc := range map[string]func(w *testkit.World, train *locomotive.Train) (worked bool){
		"a blast": func(w *testkit.World, train *locomotive.Train) bool {
			chest := train.Trailers()[0]
			w.Do(func(*world.Tx) { chest.Explode(world.EntityExplosionSource{Entity: chest, ExplosionSize: 4}, 1) })
			return chest.Dead()
		},
		"lava": func(w *testkit.World, train *locomotive.Train) (worked bool) {
			w.Do(func(*world.Tx) { _, worked = train.Locomotive().Hurt(1, block.LavaDamageSource{}) })
			return worked
		},
		"a push": func(w *testkit.World, train *locomotive.Train) bool {
			before := train.Locomotive().Position()
			w.Player(before.Sub(cube.Pos{1}.Vec3().Mul(0.3)), world.GameModeSurvival)
			w.Step(5)
			return train.Locomotive().Position() != before
		},
		"a stranger's train": func(w *testkit.World, train *locomotive.Train) bool {
			chest := train.Trailers()[0]
			w.Do(train.Locomotive().Remove)
			thief := w.Train(w.LayAt(testkit.Origin, "E20")[5])
			w.Do(thief.Stop)
			w.Step(2)
			return chest.Locomotive() != nil
		},
		"a stranger's hopper cart": func(w *testkit.World, train *locomotive.Train) bool {
			chest := train.Trailers()[0]
			below := placeCart(w, w.Player(testkit.At(0, 0, 9).Vec3(), world.GameModeSurvival), vehicle.Hopper, w.LayAt(testkit.At(0, 0, 4), "E1")[0])
			w.Set(testkit.At(0, 1, 4), block.WoodTrapdoor{})
			w.Stock(chest, item.NewStack(item.Diamond{}, 20))
			w.Teleport(chest, testkit.At(0, 2, 4).Vec3Middle())
			w.Step(25)
			return !below.Inventory().Empty()
		},
	} {
		for _, locks := range []bool{true, false} {
			w := testkit.NewWorld(t)
			train := lockedTrain(t, w, w.Lay("E20")[5], cart.Chest)
			err := w.Trains.Apply(testkit.Settings(func(s *config.Settings) { s.Railway.Locks, s.Physics.PushImmunity = locks, false }))
			if worked := tc(w, train); worked == locks || err != nil {
				t.Errorf("with Locks %v, %s worked: %v (%v)", locks, name, worked, err)
			}
		}
	}
}

func TestTrainLockedByTheConsoleTakesItsCartsBack(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("E20")
	train := w.Train(track[5], cart.Chest)
	chest := train.Trailers()[0]
	if err := testkit.Vehicle(train.Locomotive()).SetLocked(owner.Console, true); err != nil {
		t.Fatal(err)
	}
	for _, trailers := range []int{0, 1} {
		if err := w.Trains.Apply(testkit.Settings(func(s *config.Settings) { s.Trains.MaxTrailers = trailers })); err != nil {
			t.Fatal(err)
		}
		w.Step(1)
		if coupled := chest.Locomotive() != nil; coupled != (trailers > 0) {
			t.Errorf("with room for %d trailers, its chest cart is coupled: %v", trailers, coupled)
		}
	}
}

func TestOwnersSurviveARestart(t *testing.T) {
	f := testkit.NewFolder(t)
	w := f.Open()
	track := w.Lay("E20")
	w.Stock(lockedTrain(t, w, track[5], cart.Chest).Trailers()[0], item.NewStack(item.Diamond{}, 20))
	stranger, under := w.Player(testkit.At(0, 0, 3).Vec3(), world.GameModeSurvival), track[4].Pos().Side(cube.FaceDown)
	use := wire.Edit{Kind: wire.Use, Pos: under.Side(cube.FaceDown), Face: cube.FaceUp, Held: item.NewStack(block.Hopper{}, 1)}
	stranger.Edit(use, func() { w.Container(under, testkit.Hopper(cube.FaceDown)) })
	id := stranger.UUID()
	stranger.Do(func(tx *world.Tx, p *player.Player) { _ = tx.RemoveEntity(p).Close() })

	robbed := func() bool {
		w = f.Restart()
		w.Step(20)
		return testkit.ItemTotal(w.Carts()[1].Inventory().Items()) < 20
	}
	if robbed() {
		t.Error("a stranger's hopper took cargo")
	}
	f.Must(sim.ServerOf(w.World).Owners.Trust(alex.ID, id))
	if !robbed() {
		t.Error("a friend's hopper took nothing")
	}
}

func TestStuckTrainIsLoggedOnce(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Lay("E200")
		w.OpenStation(track[190], "Harbour")
		train := w.Train(track[1])
		w.Do(func(tx *world.Tx) {
			train.Locomotive().SetNameTag("Night\nMail")
			f.Must(w.Trains.SetTimetable(tx, train.ID(), "Harbour"))
			train.SetFuel(tx, time.Second)
		})
		f.Close()

		var log lockedBuffer
		var err error
		f.Trains, err = plugin.Config{Settings: config.Default()}.New(slog.New(slog.NewTextHandler(&log, nil)))
		f.Must(err)
		f.Start(world.Config{ChunkUnloadInterval: testkit.UnloadInterval})
		time.Sleep(59 * time.Second)
		if log.String() != "" {
			t.Errorf("within a minute it logged %s", log.String())
		}
		time.Sleep(150 * time.Second)
		if got := log.String(); strings.Count(got, "\n") != 1 || !strings.Contains(got, `name="Night Mail"`) || !strings.Contains(got, "pos=") || !strings.Contains(got, "out of fuel") {
			t.Errorf("it logged %q", got)
		}
	})
}

type lockedBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}

func TestActivatorRailSparesALockedTrain(t *testing.T) {
	for _, locks := range []bool{true, false} {
		w := testkit.NewWorld(t)
		train := lockedTrain(t, w, w.Lay("E6 activator E1 plain E40")[4], cart.Dispenser, cart.TNT)
		dispenser, tnt := train.Trailers()[0], train.Trailers()[1]
		w.Stock(dispenser, item.NewStack(item.Diamond{}, 1))
		if err := w.Trains.Apply(testkit.Settings(func(s *config.Settings) { s.Railway.Locks = locks })); err != nil {
			t.Fatal(err)
		}
		w.Do(func(tx *world.Tx) { train.Start(tx) })
		w.Step(40)
		if fired := dispenser.Inventory().Empty(); fired == locks || tnt.Primed() == locks {
			t.Errorf("with Locks %v, the dispenser fired: %v, and the TNT is primed: %v", locks, fired, tnt.Primed())
		}
	}
}
