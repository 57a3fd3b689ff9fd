package sim

import (
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/timetable"
	"github.com/google/uuid"
)

// railwayHandler returns the host's handler, if it handles calls at stations.
func (s *Server) railwayHandler() locomotive.RailwayHandler { return s.policy.Load().railway }

// trainByID returns a train of the world of tx without loading its land.
func (s *Server) trainByID(worldTx *world.Tx, id int64) (*train, *vehicle.Tx, error) {
	w, tx := s.enter(worldTx)
	if w == nil || w.byID[id] == nil {
		return nil, nil, lang.NoSuchTrain(id).Err()
	}
	return w.byID[id], tx, nil
}

// SetTimetable gives a train the timetable in text. author, who may be uuid.Nil, settles which
// station a name means. A player needs leave to route the train, and locks it.
func (s *Server) SetTimetable(worldTx *world.Tx, id int64, text string, author uuid.UUID) error {
	t, tx, err := s.trainToRoute(worldTx, id, author)
	if err != nil {
		return err
	}
	if err := t.journey.SetTimetable(tx, text, author); err != nil {
		return err
	}
	if len(t.journey.Timetable()) > 0 {
		t.Locomotive().TimetableGiven(s.Owners.Absent(author))
	}
	return nil
}

// trainToRoute readies a train for new stops, if author may give it any. uuid.Nil is the host
// or the console.
func (s *Server) trainToRoute(worldTx *world.Tx, id int64, author uuid.UUID) (*train, *vehicle.Tx, error) {
	t, tx, err := s.trainByID(worldTx, id)
	if err == nil && author != uuid.Nil {
		err = t.Locomotive().Check(s.Owners.Absent(author), owner.Route)
	}
	if err != nil {
		return nil, nil, err
	}
	t.Wake(tx)
	t.world.chartBeyond()
	return t, tx, nil
}

// Go sends a train to one station, where it stays.
func (s *Server) Go(worldTx *world.Tx, id int64, station string, author uuid.UUID) error {
	t, tx, err := s.trainToRoute(worldTx, id, author)
	if err != nil {
		return err
	}
	return t.journey.Go(tx, station, author)
}

// Timetable returns that of a train, which is empty if it is plain or is not in the world of tx.
func (s *Server) Timetable(tx *world.Tx, id int64) timetable.Timetable {
	t, _, err := s.trainByID(tx, id)
	if err != nil {
		return nil
	}
	return t.journey.Timetable()
}
