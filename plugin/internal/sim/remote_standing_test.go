package sim_test

import (
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

func longTrains(s *config.Settings) { s.Trains.MaxTrailers = 31 }

func atStation(s locomotive.Summary) bool { return s.Status == locomotive.AtStation }

// withTrain calls f with the first train of w.
func withTrain(w *testkit.World, f func(tx *world.Tx, train *locomotive.Train)) {
	w.Do(func(tx *world.Tx) {
		train, _ := w.Trains.Train(tx, w.Trains.List(tx)[0].ID)
		f(tx, train)
	})
}

func TestFenceHoldsARemoteTrainWithNoLandLoaded(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Lay("E20")
		w.Set(track[19].Pos().Side(cube.FaceEast), block.WoodFence{Wood: block.OakWood()})
		w.Train(track[4], cart.Minecart)

		w = f.Unloading()
		before := awaitTrain(w, "the fence", func(s locomotive.Summary) bool { return s.Status == locomotive.Blocked })
		time.Sleep(25 * time.Second)
		chunks := runFor(w, 25*time.Second)
		s := w.List()[0]
		if burnt := before.Fuel - s.Fuel; s.Position != before.Position || s.Status != locomotive.Blocked || chunks > 0 || burnt < 49*time.Second {
			t.Fatalf("with up to %d chunks loaded, it has gone from %+v to %+v", chunks, before, s)
		}
		w.WatchLand(track[19].Pos(), 1)
		w.LayAt(track[19].Pos(), "E20")
		awaitTravel(w, 5)
	})
}

func TestRemoteDetectorStartsAParkedTrain(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		// Its tail is outside the land that the other train loads.
		w.Train(w.LayAt(testkit.At(0, 0, 1), "E60 brake E1 plain E60")[60], testkit.Minecarts(25)...)
		w.Train(w.Wall(w.Lay("E60 detector E1 plain E20"))[4])

		w = f.Unloading()
		time.Sleep(20 * time.Second)
		if s := w.List()[0]; east(s) < 70 || s.Trailers != 25 {
			t.Errorf("the train is %+v", s)
		}
	}, longTrains, testkit.NoSpeedPenalty)
}

func TestHopperBuiltAtAWaitingTrainWorksOnWithNobodyNear(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Unloading()
		track := w.Lay("E40")
		w.OpenStation(track[10], "Mine\n3600")
		leave := w.WatchLand(track[10].Pos(), 2)
		cargo := w.Train(track[5], cart.Minecart, cart.Chest).Trailers()[1].Inventory()
		awaitTrain(w, "the call", atStation)
		w.Container(track[7].Pos().Side(cube.FaceUp), testkit.Hopper(cube.FaceDown), item.NewStack(item.Diamond{}, 20))
		time.Sleep(time.Second)
		leave()
		time.Sleep(35 * time.Second)
		if n := testkit.ItemTotal(cargo.Items()); n != 20 || w.ChunksLoaded() > 0 {
			t.Errorf("it has taken %d of 20 diamonds, and %d chunks are loaded", n, w.ChunksLoaded())
		}
	})
}

func TestRemoteTrainSeesASignalThatEndedWhileItWasStopped(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Unloading()
		track := w.Lay("E100")
		// The sign is at the border of its chunk.
		lever := w.OpenStation(track[23], "Halt\n1").Side(cube.FaceSouth)
		leave := w.WatchLand(lever, 2)
		w.Set(lever, block.RedstoneBlock{})
		train := w.Train(track[15])
		time.Sleep(8 * time.Second)
		w.Do(train.Stop)
		w.Set(lever, block.Air{})
		time.Sleep(time.Second)
		leave()
		awaitShelved(w)

		w.Do(func(tx *world.Tx) { train.Start(tx) })
		time.Sleep(5 * time.Second)
		if s := w.List()[0]; s.Status != locomotive.Running {
			t.Errorf("the train is %+v", s)
		}
	})
}

func TestTrainStoppedWhileItWaitsToSeeASignalTakesNoPlace(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Lay("E100")
		w.Set(w.OpenStation(track[60], "Halt\n1").Side(cube.FaceSouth), block.RedstoneBlock{})
		w.Train(track[55], testkit.Minecarts(25)...)

		w = f.Unloading()
		time.Sleep(8 * time.Second)
		withTrain(w, func(tx *world.Tx, train *locomotive.Train) { train.Stop(tx) })
		awaitShelved(w)
		f.Must(w.Trains.Apply(testkit.Settings(longTrains, testkit.NoSpeedPenalty)))
		time.Sleep(5 * time.Second)
		if stats := w.Stats(); stats.Unattended > 0 || w.ChunksLoaded() > 0 {
			t.Errorf("%d chunks are loaded, and the stats are %+v", w.ChunksLoaded(), stats)
		}
	}, longTrains, testkit.NoSpeedPenalty, unattendedLimit(0))
}

func TestKeepDistanceTurnedOnGuardsAStoppedRemoteTrain(t *testing.T) {
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Lay("E100")
		w.Train(track[4])
		w.Cart(cart.Furnace, track[60])

		w = f.Unloading()
		time.Sleep(time.Second)
		f.Must(w.Trains.Apply(testkit.Settings()))
		time.Sleep(15 * time.Second)
		if s := w.List()[0]; s.Status != locomotive.Following {
			t.Errorf("the train is %+v", s)
		}
	}, testkit.NoKeepDistance)
}
