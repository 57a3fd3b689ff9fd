package sim_test

import (
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

// TestKillLosesNothingWhileLandComesAndGoes carries diamonds between two places that unload
// while the trains are away, and each time goes on from what a kill would have left.
func TestKillLosesNothingWhileLandComesAndGoes(t *testing.T) {
	const diamonds = 27 * 64
	remote(t, func(t *testing.T, f *testkit.Folder) {
		w := f.Open()
		track := w.Lay("copper E300 S4 W300 N4")
		w.OpenStation(track[40], "Mine\n3")
		w.OpenStation(track[280], "Works\n3")
		loader, unloader := track[38].Pos().Side(cube.FaceUp), track[278].Pos().Side(cube.FaceDown)
		source, sink := loader.Side(cube.FaceUp), unloader.Side(cube.FaceDown)
		_, _ = w.Container(source, block.NewChest()).AddItem(item.NewStack(item.Diamond{}, diamonds))
		w.Container(loader, testkit.Hopper(cube.FaceDown))
		w.Container(unloader, testkit.Hopper(cube.FaceDown))
		w.Container(sink, block.NewChest())
		w.Train(track[20], cart.Chest)
		w.Train(track[10], cart.Chest)

		count := func(w *testkit.World) (total, delivered int) {
			w.Do(func(tx *world.Tx) {
				for _, pos := range []cube.Pos{source, loader, unloader, sink} {
					delivered = testkit.ItemTotal(tx.Block(pos).(block.Container).Inventory(tx, pos).Items())
					total += delivered
				}
				for _, s := range w.Trains.List(tx) {
					train, _ := w.Trains.Train(tx, s.ID)
					total += testkit.ItemTotal(train.Trailers()[0].Inventory().Items())
				}
			})
			return total, delivered
		}
		r, delivered, unloads := rand.New(rand.NewPCG(1, 2)), 0, 0
		// When land loads is up to the scheduler, so it may take more kills to meet both.
		for kill, least := 0, testkit.Length(8, 20, 200); kill < least || kill < 100 && (delivered == 0 || unloads == 0); kill++ {
			w = f.Unloading()
			if runFor(w, time.Duration(r.Int64N(int64(15*time.Second)))) > w.ChunksLoaded() {
				unloads++
			}
			synctest.Wait()
			left := f.Copy()
			f.Close()
			f = left

			var total int
			total, delivered = count(f.Open())
			if total != diamonds {
				t.Fatalf("after kill %d there are %d diamonds, want %d", kill+1, total, diamonds)
			}
		}
		if delivered == 0 || unloads == 0 {
			t.Errorf("%d diamonds were delivered, and land unloaded before %d kills", delivered, unloads)
		}
	}, func(s *config.Settings) { s.Saving.AutosaveSeconds = 4 })
}
