package sim

import (
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/chunkloader"
	"github.com/dragonfly-trains/trains/plugin/internal/freight"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// leftSmelteries holds the land of the furnaces that a train had at work as it left its world.
type leftSmelteries struct {
	train  int64
	places freight.Smelteries
	needs  chunkloader.Needs
	ticket chunkloader.Ticket
}

// takeSmelteries has w keep the furnaces of t at work. A train that comes and goes has one entry.
func (w *World) takeSmelteries(t *train) {
	places, id := t.journey.Smelteries(), t.Locomotive().ID()
	if len(places) == 0 {
		return
	}
	i := slices.IndexFunc(w.smelteries, func(s *leftSmelteries) bool { return s.train == id })
	if i < 0 {
		i, w.smelteries = len(w.smelteries), append(w.smelteries, &leftSmelteries{train: id})
	}
	w.smelteries[i].places.Add(places)
}

// keepSmelteries loads their land, and reports whether any still need it.
func (w *World) keepSmelteries(tx *vehicle.Tx) bool {
	w.smelteries = slices.DeleteFunc(w.smelteries, func(s *leftSmelteries) bool {
		s.needs.Clear()
		if tx.Rules.Railway.Unattended {
			s.places.Keep(tx, &s.needs)
		} else {
			s.places = nil
		}
		w.server.places.Keep(tx, &s.ticket, &s.needs)
		return len(s.places) == 0 && s.ticket.Idle()
	})
	return len(w.smelteries) > 0
}
