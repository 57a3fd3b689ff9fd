package sim

import (
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/google/uuid"
)

const (
	// reportAfter is how long a train is stuck before that is reported, in seconds.
	reportAfter = 60
	// patience is how long a locked train waits for a stranger's that stands for a reason of its own.
	patience = 5 * time.Minute
	// toldOnJoining is how many of their stuck trains in one world a player is told of as they join.
	toldOnJoining = 3
)

// stuck reports whether the train that s describes needs somebody to come and help it.
func (w *World) stuck(s *locomotive.Summary) bool {
	switch s.Status {
	case locomotive.Stuck, locomotive.Blocked, locomotive.Derailed:
		return true
	case locomotive.OutOfFuel:
		return s.Destination != ""
	case locomotive.Parked:
		// Anyone may have cut the power.
		return s.Locked && s.Destination != "" && s.Station == ""
	case locomotive.Following:
		return w.obstacleOf(s) != nil
	}
	return false
}

// obstacleOf returns the train that the one which s describes waits for, if that will not move on by itself.
func (w *World) obstacleOf(s *locomotive.Summary) *train {
	ahead := w.byID[s.WaitingFor]
	if ahead == nil || !ahead.Fire().Lit && !ahead.Fire().Parked {
		return ahead
	}
	theirs := ahead.Summary()
	switch {
	case s.Waited > 0 && (theirs.Status == locomotive.Blocked || theirs.WaitingFor == s.ID && theirs.Waited > 0):
		return ahead
	case s.Waited >= patience && theirs.Speed == 0 && theirs.WaitingFor == 0 && w.byID[s.ID].Locomotive().Outranks(theirs.Owner):
		return ahead
	}
	return nil
}

// Stuck reports whether a train of the world of tx needs somebody to come and help it.
func (s *Server) Stuck(tx *world.Tx, train *locomotive.Train) bool {
	summary := train.Summary()
	return s.worldOf(tx.World()).stuck(&summary)
}

// watchStuck looks at t once a second, and before it falls asleep. It reports whether t has to stay
// awake for its minute to be counted. A wreck that is nobody's does not, or every start-up would log it.
func (t *train) watchStuck(tx *vehicle.Tx, drowsy bool) (counting bool) {
	due := (tx.Tick()+t.Locomotive().ID())%vehicle.TicksPerSecond == 0
	if !due && !drowsy {
		return false
	}
	s := t.Summary()
	t.obstacle = nil
	if !t.world.stuck(&s) {
		t.stuckSeconds = 0
		return false
	}
	if s.Locked && t.stuckSeconds >= clearAfter && s.Waited >= clearAfter*time.Second {
		t.obstacle = t.world.obstacleOf(&s)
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
	w, cause := t.world, causeOf(s)
	dim, pos := tx.World().Dimension(), cube.PosFromVec3(s.Position)
	w.server.log.Warn("train stuck for a minute", "ID", s.ID, "name", s.Name, "owner", s.OwnerName, "dimension", dim, "pos", pos, "cause", cause.String())
	tx.Carts.Tell(s.Owner, lang.StuckNotice(lang.TrainCalled(s.ID, s.Name), w.placeOf(s), cause))
	if ahead := w.obstacleOf(s); ahead != nil && s.Owner != uuid.Nil && ahead.Locomotive().Deed().Owner != s.Owner {
		theirs := ahead.Summary()
		tx.Carts.Tell(theirs.Owner, lang.InTheWay(lang.TrainCalled(theirs.ID, theirs.Name), w.placeOf(&theirs), w.server.Owners.Called(s.Owner)))
	}
}

func causeOf(s *locomotive.Summary) lang.Text {
	if err := s.Problem.Err(); err != nil && s.Status == locomotive.Stuck {
		return lang.Explain(err)
	}
	if s.Status == locomotive.Following {
		return lang.WaitingFor(s.WaitingFor, max(s.Waited.Truncate(time.Minute), reportAfter*time.Second))
	}
	return lang.Status(s.Status)
}

func (w *World) placeOf(s *locomotive.Summary) lang.Text {
	return lang.Place(lang.Dimension(w.carts.World().Dimension()), cube.PosFromVec3(s.Position))
}

// joined notes a player who has joined, and tells them of their trains that got stuck meanwhile.
func (s *Server) joined(p *player.Player) {
	id := s.Owners.Meet(p).ID
	for _, w := range *s.worlds.Load() {
		w.carts.World().Do(func(tx *world.Tx) {
			w.enter(tx)
			for _, notice := range w.stuckNotices(id) {
				w.carts.Tell(id, notice)
			}
		})
	}
}

// stuckNotices describes the trains of a player that have been reported as stuck, and still are.
func (w *World) stuckNotices(id uuid.UUID) (notices []lang.Text) {
	count := 0
	for t := range w.liveTrains {
		if t.stuckSeconds <= reportAfter || t.Locomotive().Deed().Owner != id {
			continue
		}
		count++
		if count <= toldOnJoining {
			s := t.Summary()
			notices = append(notices, lang.StillStuck(lang.TrainCalled(s.ID, s.Name), w.placeOf(&s), causeOf(&s)))
		}
	}
	if count > toldOnJoining {
		notices = append(notices, lang.MoreStuck(lang.Trains(count)))
	}
	return notices
}
