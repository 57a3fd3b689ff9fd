package sim

import (
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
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

// AllTrains returns every train of the world of tx in order of ID, and loads no land.
func (s *Server) AllTrains(tx *world.Tx) []*locomotive.Train {
	w := s.inspect(tx)
	if w == nil {
		return nil
	}
	trains := make([]*locomotive.Train, 0, len(w.trains))
	for t := range w.liveTrains {
		trains = append(trains, t.Train())
	}
	slices.SortFunc(trains, func(a, b *locomotive.Train) int { return cmp.Compare(a.ID(), b.ID()) })
	return trains
}

// HasStation reports whether a train of the world of tx could be sent to a station of the name given.
func (s *Server) HasStation(tx *world.Tx, name string) bool {
	w, _ := s.enter(tx)
	key := sign.Key(name)
	return w != nil && slices.ContainsFunc(w.routing.Stations(), func(s track.Station) bool { return s.ID.Key == key })
}

// KnownStations returns the stations of the world of tx, loaded or not, in order of name.
func (s *Server) KnownStations(tx *world.Tx) []track.Station {
	if w := s.inspect(tx); w != nil {
		return w.routing.LocalStations()
	}
	return nil
}
