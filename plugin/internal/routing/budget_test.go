package routing_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

// A hundred trains stand on more track than is looked at in one tick.
func TestEveryTrainOfANetworkSetsOffAfterARestart(t *testing.T) {
	testkit.SkipShort(t)
	testkit.Bubble(t, func(t *testing.T) {
		const trains = 98
		n := testkit.NewNetwork(t, trains)
		f := n.Surveyed(t)
		n.Populate(f, trains, 1, testkit.Minecarts(3)...)
		w := f.Unloading()
		before := w.List()
		w.Await("every train to run some blocks", func(tx *world.Tx) bool {
			for i, s := range w.Trains.List(tx) {
				if s.Position.Sub(before[i].Position).Len() < 5 {
					return false
				}
			}
			return len(before) == trains
		})
	})
}
