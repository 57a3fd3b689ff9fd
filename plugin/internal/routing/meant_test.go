package routing_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/sim"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/google/uuid"
)

// The cab's form sets the whole timetable again, whichever stop was changed.
func TestNewTimetablePassesOverAStrangersNearerSign(t *testing.T) {
	for name, tc := range map[string]struct {
		had   string
		owned bool
	}{"for the stop that it had": {had: "C; A"}, "for its owner's station": {had: "A", owned: true}} {
		t.Run(name, func(t *testing.T) {
			r := newRailway(t)
			r.wye()
			writer, stranger := r.Player(at(0, 5).Vec3Middle(), world.GameModeCreative), r.Player(at(2, 5).Vec3Middle(), world.GameModeCreative)
			r.write(writer, 41, 28, "§lC")
			s := r.add(15, 0, east, 1, tc.had)
			r.write(stranger, 30, -1, "C")
			server, friend := sim.ServerOf(r.World.World), uuid.UUID{1}
			if err := server.Owners.Trust(writer.UUID(), friend); err != nil {
				t.Fatal(err)
			}
			if tc.owned {
				testkit.Vehicle(s.Locomotive()).TimetableGiven(owner.Actor{ID: writer.UUID()})
			}
			var err error
			r.Do(func(tx *world.Tx) { err = server.SetTimetable(tx, s.ID(), "C: 5; A", friend) })
			if err != nil {
				t.Fatal(err)
			}
			s.stops = []string{"C", "A"}
			r.awaitCalls(s, 1)
			if s.cell().Z() != 28 {
				t.Fatal(r)
			}
		})
	}
}
