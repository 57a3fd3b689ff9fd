package headway_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// A fast train does not look at all of its way in every tick.
func TestFastTrainSoonSeesPointsSwitchedFarAhead(t *testing.T) {
	for delay := range 5 {
		w := testkit.NewWorld(t)
		main := w.Lay("copper E300")
		siding := w.LayAt(main[200].Pos().Side(cube.FaceSouth), "copper S10")
		w.SetPoints(main[200].Pos(), cube.West, cube.East)
		standing, running := w.Train(siding[1]), w.Train(main[2])
		w.Do(func(tx *world.Tx) { standing.Stop(tx) })
		w.Until(300, func() bool { return eastOfOrigin(running) > 176 })
		w.Step(delay)
		w.SetPoints(main[200].Pos(), cube.West, cube.South)
		w.Step(5)
		if running.Summary().Status != locomotive.Following {
			t.Errorf("5 ticks after the points were switched, it is %+v", running.Summary())
		}
	}
}
