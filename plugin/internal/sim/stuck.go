package sim

import (
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/google/uuid"
)

// reportAfter is how long a train is stuck before that is reported, in seconds.
const reportAfter = 60

// stuck reports whether the train that s describes needs somebody to come and help it.
func (w *World) stuck(s *locomotive.Summary) bool {
	switch s.Status {
	case locomotive.Stuck, locomotive.Blocked, locomotive.Derailed:
		return true
	case locomotive.OutOfFuel:
		return s.Destination != ""
	case locomotive.Following:
		ahead := w.byID[s.WaitingFor]
		return ahead != nil && !ahead.Fire().Lit && !ahead.Fire().Parked
	}
	return false
}

// Stuck reports whether a train of the world of tx needs somebody to come and help it.
func (s *Server) Stuck(tx *world.Tx, train locomotive.Summary) bool {
	return s.worldOf(tx.World()).stuck(&train)
}

// watchStuck looks at t once a second, and before it falls asleep. It reports whether t has to stay
// awake for its minute to be counted. A wreck that is nobody's does not, or every start-up would log it.
func (t *train) watchStuck(tx *vehicle.Tx, drowsy bool) (counting bool) {
	due := (tx.Tick()+t.Locomotive().ID())%vehicle.TicksPerSecond == 0
	if !due && !drowsy {
		return false
	}
	s := t.Summary()
	if !t.world.stuck(&s) {
		t.stuckSeconds = 0
		return false
	}
	if due && t.stuckSeconds <= reportAfter {
		t.stuckSeconds++
		if t.stuckSeconds > reportAfter {
			t.reportStuck(tx, &s)
		}
	}
	return t.stuckSeconds <= reportAfter && (s.Owner != uuid.Nil || s.Destination != "")
}

func (t *train) reportStuck(tx *vehicle.Tx, s *locomotive.Summary) {
	cause := lang.Status(s.Status)
	if err := s.Problem.Err(); err != nil && s.Status == locomotive.Stuck {
		cause = lang.Explain(err)
	} else if s.Status == locomotive.Following {
		cause = lang.WaitingFor(s.WaitingFor, reportAfter*time.Second)
	}
	dim, pos := tx.World().Dimension(), cube.PosFromVec3(s.Position)
	t.world.server.log.Warn("train stuck for a minute", "ID", s.ID, "name", s.Name, "owner", s.OwnerName, "dimension", dim, "pos", pos, "cause", cause.String())
	tx.Carts.Tell(s.Owner, lang.StuckNotice(lang.TrainCalled(s.ID, s.Name), lang.Place(lang.Dimension(dim), pos), cause))
}
