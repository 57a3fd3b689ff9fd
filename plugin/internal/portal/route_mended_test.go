package portal_test

import (
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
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
	r.until(400, "it says why it stands", func() bool { return train.Summary().Problem.Kind == locomotive.TrackEnds })
	r.overworld.Set(at(35, 0), missing)
	r.until(600, "it gets there", func() bool { return r.served(train, 1, "Fortress") })
}

func TestGapOnTheWayThroughAPortalIsPlaced(t *testing.T) {
	for _, c := range []struct {
		station string
		kind    locomotive.ProblemKind
		// onePortal leaves no way to the station from its other side.
		onePortal bool
	}{
		{"Fortress", locomotive.TrackEnds, false},
		{"Fortress", locomotive.FarTrackEnds, false},
		{"Fortress", locomotive.FarTrackEnds, true},
		{"East", locomotive.FarTrackEnds, false},
	} {
		r := newRealm(t)
		r.shortcut()
		station(r.nether, 50, "Fortress")
		if c.onePortal {
			r.nether.Set(at(99, 0), nil)
		}
		w := r.overworld
		if c.kind == locomotive.FarTrackEnds {
			w = r.nether
		}
		missing := w.Block(at(35, 0))
		w.Fill(at(35, 0), at(36, 0), block.Air{})
		r.survey()
		train := mail(r.overworld, 20, cube.East)
		r.route(r.overworld, train, c.station)
		var told []locomotive.ProblemKind
		for _, x := range []int{35, 36} {
			want := locomotive.Problem{Kind: c.kind, Station: c.station, Pos: at(x-1, 0)}
			r.until(400, want.Err().Error(), func() bool { return train.Summary().Problem == want })
			told = append(told, c.kind)
			w.Set(at(x, 0), missing)
			r.survey()
		}
		r.until(2000, "it gets there", func() bool { return r.served(train, 1, c.station) })
		if !slices.Equal(r.problems, told) {
			t.Errorf("the host heard of %v, want %v", r.problems, told)
		}
	}
}
