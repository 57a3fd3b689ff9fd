package driving_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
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

func TestPointsSetForADriverDivertNoOtherTrain(t *testing.T) {
	w, points := testkit.NewWorld(t), testkit.At(30, 0, 0)
	line := w.Wall(w.Lay("E50"))
	branch := w.LayAt(points.Side(cube.FaceSouth), "S12")
	w.SetPoints(points, cube.East, cube.West)
	plain := w.StoppedTrain(line[5], testkit.Minecarts(1)...)
	d := newDrive(t, w, branch[2].Reverse())
	d.hold(left, 5)
	if d.shape(points) != railphysics.SouthWest {
		t.Fatalf("the points lie %v", d.shape(points))
	}
	w.Do(func(tx *world.Tx) { plain.Start(tx) })
	d.hold(centred, 200)
	if cube.PosFromVec3(plain.Summary().Position) != line[49].Pos() {
		t.Fatalf("the other train is %+v", plain.Summary())
	}
	d.hold(forward, 200)
	d.wantStanding(line[0].Pos())
}
