package routing_test

import (
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

func TestRoutesCrossLandThatIsNotLoaded(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		r := newRailway(t)
		r.singleLine(600)
		r.loop(290, 310, 3)
		r.line(450, 1, "S60")
		r.station(451, 58, "C")
		r.add(15, 0, east, 7, "B; C; A")
		r.add(585, 0, west, 2, "A; C")
		r.run(100)
		r.folder.Close()

		open := func() {
			r.World = r.folder.Start(world.Config{ChunkUnloadInterval: testkit.UnloadInterval})
			r.Do(func(*world.Tx) { r.Trains.Handle(r) })
		}
		// serve lets time pass, and checks that each train makes calls in it with no land loaded.
		serve := func() {
			var before [2]int
			r.Do(func(*world.Tx) { before = [2]int{len(r.trains[0].calls), len(r.trains[1].calls)} })
			time.Sleep(7 * time.Minute)
			r.Do(func(tx *world.Tx) {
				for i, s := range r.Trains.List(tx) {
					if len(r.trains[i].calls) < before[i]+2 || s.Trailers != r.trains[i].carts-1 || s.Status == locomotive.Stuck {
						t.Errorf("%+v after %v", s, r.trains[i].calls)
					}
				}
				if _, loaded := tx.BlockLoaded(at(290, 0)); loaded || r.Trains.Stats(tx).Carts > 0 {
					t.Errorf("land is loaded: %+v", r.Trains.Stats(tx))
				}
			})
		}
		open()
		serve()

		r.Save()
		var calls [2][]string
		r.Do(func(*world.Tx) { calls = [2][]string{r.trains[0].calls, r.trains[1].calls} })
		killed := r.folder.Copy()
		r.folder.Close()
		r.folder, r.trains[0].calls, r.trains[1].calls = killed, calls[0], calls[1]
		open()
		serve()
		if r.shape(290, 0) != railphysics.SouthWest || r.shape(450, 0) != railphysics.EastWest {
			t.Error("points were left set")
		}
	})
}
