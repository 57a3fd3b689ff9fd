package driving_test

import (
	"testing"

	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func TestDriverBrakesForTrainsThatKeepNoDistance(t *testing.T) {
	for _, across := range []bool{false, true} {
		w := testkit.NewWorld(t, testkit.NoKeepDistance)
		on := w.LayAt(testkit.At(90, 0, -6), "S12")[8]
		line := w.Wall(w.Lay("copper E100"))
		if !across {
			on = line[93]
		}
		other := w.StoppedTrain(on, testkit.Minecarts(2)...)
		d := newDrive(t, w, line[5])
		d.hold(forward, 200)
		gap := line[90].Pos().Vec3Middle().X() - d.train.Locomotive().Position().X()
		if s := d.train.Summary(); s.Speed != 0 || s.WaitingFor != other.ID() || gap < 1.5 || gap > 6 {
			t.Errorf("%v from the other, the train is %+v", gap, s)
		}
	}
}
