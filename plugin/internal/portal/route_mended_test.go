package portal_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

func TestRoutedTrainBlockedJustShortOfItsPortalGoesOn(t *testing.T) {
	r := newRealm(t, testkit.NoKeepDistance)
	r.shortcut()
	station(r.nether, 50, "Fortress")
	r.survey()
	obstacle := r.overworld.StoppedTrain(r.overworld.LayAt(at(57, 0), "E3")[1])
	train := mail(r.overworld, 45, cube.East)
	r.route(r.overworld, train, "Fortress")
	r.until(400, "it is blocked", func() bool { return train.Summary().Status == locomotive.Blocked })
	r.overworld.Step(5)
	r.overworld.Do(obstacle.Locomotive().Remove)
	r.until(600, "it gets there", func() bool { return r.served(train, 1, "Fortress") })
}

// With points on each side of the gap and no station before it, other worlds see no change as it is mended.
func TestWayToAPortalIsFoundOnceItIsMended(t *testing.T) {
	r := newRealm(t)
	r.shortcut()
	station(r.nether, 50, "Fortress")
	r.overworld.Set(at(3, -1), nil)
	for _, x := range []int{25, 45} {
		r.overworld.LayAt(at(x, 1), "S3")
		r.overworld.SetPoints(at(x, 0), cube.East, cube.West)
	}
	missing := r.overworld.Block(at(35, 0))
	r.overworld.Set(at(35, 0), nil)
	r.survey()
	train := mail(r.overworld, 20, cube.East)
	r.route(r.overworld, train, "Fortress")
	r.until(400, "it says why it stands", func() bool { return train.Summary().Problem.Kind == locomotive.NoPortal })
	r.overworld.Set(at(35, 0), missing)
	r.until(600, "it gets there", func() bool { return r.served(train, 1, "Fortress") })
}
