package layout_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

func TestLoopCanBeFollowedAllTheWayRound(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("copper E20 stone S6 boost W4 U2 W4 D2 detector W8 N6")
	if len(track) != 52 {
		t.Fatalf("%d pieces, want 52", len(track))
	}
	w.Do(func(tx *world.Tx) {
		for i, p := range track {
			if next, _, stop := railphysics.Follow(vehicle.Enter(tx).KnownLand(), p); stop != railphysics.Clear || next != track[(i+1)%len(track)] {
				t.Errorf("piece %d leads to %+v, with stop %d", i, next, stop)
			}
		}
	})
}

func TestGapsAndDropsLayNothing(t *testing.T) {
	track := testkit.NewWorld(t).LayAt(cube.Pos{0, 64, 0}, "N1 G3 V2 N1")
	if len(track) != 2 || track[1].Pos() != (cube.Pos{0, 62, -4}) {
		t.Errorf("laid %+v", track)
	}
}

func TestBadTextIsRefused(t *testing.T) {
	testkit.NewWorld(t).Do(func(tx *world.Tx) {
		for _, text := range []string{"E", "X3", "E-1", "E100001", "gold", "é", "E2 W2"} {
			if _, err := layout.Lay(tx, testkit.Origin, text); err == nil {
				t.Errorf("%q was accepted", text)
			}
		}
	})
}
