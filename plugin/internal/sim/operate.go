package sim

import (
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// AnyTrain is Train without loading any land.
func (s *Server) AnyTrain(tx *world.Tx, id int64) (*locomotive.Train, bool) {
	t, _, err := s.trainByID(tx, id)
	if err != nil {
		return nil, false
	}
	return t.Train(), true
}

// AllTrains returns every train of the world of tx, and loads no land.
func (s *Server) AllTrains(tx *world.Tx) (trains []*locomotive.Train) {
	if w := s.inspect(tx); w != nil {
		for t := range w.liveTrains {
			trains = append(trains, t.Train())
		}
	}
	return trains
}

// KnownStations returns the stations of the world of tx, loaded or not, in order of name.
func (s *Server) KnownStations(tx *world.Tx) []track.Station {
	if w := s.inspect(tx); w != nil {
		return w.routing.LocalStations()
	}
	return nil
}
