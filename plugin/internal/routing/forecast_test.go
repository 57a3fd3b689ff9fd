package routing_test

import (
	"slices"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/google/uuid"
)

// horseshoe lays a line whose ends are close together, with three stations.
func horseshoe(t *testing.T) *railway {
	r := newRailway(t)
	r.line(0, 0, "E60 S8 W61")
	r.station(10, -1, "Mine")
	r.station(50, -1, "Town")
	r.station(10, 9, "Port")
	return r
}

// wantCallIn runs until s calls at a station, and fails unless that takes about the time given.
func (r *railway) wantCallIn(s *service, station string, in time.Duration) {
	r.t.Helper()
	start := r.now
	r.until(2000, "the call at "+station, func() bool { return s.Summary().Station == station })
	if took := time.Duration(r.now-start) * 50 * time.Millisecond; (took - in).Abs() > time.Second {
		r.t.Errorf("the call at %s was due in %v, and came in %v", station, in, took)
	}
}

func departures(s *service, station string) []routing.Departure {
	return testkit.Cab(s.Train).Railway.Departures(track.NewStationID(station, uuid.Nil), at(0, 0))
}

func TestNextStopAndTheTimeToIt(t *testing.T) {
	for timetable, want := range map[string]string{"": "Town", "Port; Mine": "Port"} {
		r := horseshoe(t)
		s := r.add(14, 0, cube.East, 2, timetable)
		r.run(30)
		name, in := testkit.Cab(s.Train).Journey.NextStop()
		if name != want {
			t.Fatalf("with the timetable %q, the next stop is %q", timetable, name)
		}
		r.wantCallIn(s, want, in)
	}
}

func TestDeparturesOfARoutedTrain(t *testing.T) {
	r := horseshoe(t)
	s := r.add(4, 0, cube.East, 2, "Mine: 5; Port; Town")
	r.until(3000, "a whole round", func() bool { return len(s.calls) == 4 })
	r.run(20)
	if due := departures(s, "Mine"); len(due) != 1 || !due[0].Here {
		t.Errorf("at Mine, the departures are %+v", due)
	}
	due := departures(s, "Town")
	if len(due) != 1 || due[0].Here || !slices.Equal(due[0].To, []string{"Mine", "Port"}) {
		t.Fatalf("at Town, the departures are %+v", due)
	}
	r.wantCallIn(s, "Town", due[0].In)
}

func TestDeparturesOfAPlainTrain(t *testing.T) {
	r := horseshoe(t)
	s := r.add(14, 0, cube.East, 2, "")
	r.run(30)
	if due := departures(s, "Mine"); len(due) != 0 {
		t.Errorf("behind the train, the departures are %+v", due)
	}
	due := departures(s, "Town")
	if len(due) != 1 || !slices.Equal(due[0].To, []string{"Port"}) {
		t.Fatalf("at Town, the departures are %+v", due)
	}
	r.wantCallIn(s, "Town", due[0].In)
	if due := departures(s, "Town"); len(due) != 1 || !due[0].Here {
		t.Errorf("with the train there, the departures are %+v", due)
	}
}
