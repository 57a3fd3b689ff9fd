package sim

import (
	"context"
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/snapshot"
	"github.com/go-gl/mathgl/mgl64"
)

// Snapshots has each open world publish a snapshot, with the departures of some stations. A
// world that has not ticked by the time that ctx ends is shown as it last was, or left out.
func (s *Server) Snapshots(ctx context.Context, departures []snapshot.Sign) (all []*snapshot.World) {
	worlds := *s.worlds.Load()
	for _, w := range worlds {
		w.board.Ask(departures)
		w.wake()
	}
	for _, w := range worlds {
		if w.ledger.Closing() {
			continue
		}
		if latest := w.board.Await(ctx); latest != nil {
			shown := *latest
			shown.Series = slices.IndexFunc(worlds, func(first *World) bool { return first.store == w.store })
			all = append(all, &shown)
		}
	}
	return all
}

// publishSnapshot publishes w as it is now, if anyone has asked.
func (w *World) publishSnapshot() {
	signs, asked := w.board.Asked()
	if !asked {
		return
	}
	w.clock.watched = watchedTicks
	trains := make([]snapshot.Train, 0, len(w.trains))
	carts := make([]mgl64.Vec3, 0, w.carts.Len())
	for t := range w.liveTrains {
		first := len(carts)
		for _, c := range t.Carts() {
			carts = append(carts, c.Position())
		}
		summary := t.Summary()
		trains = append(trains, snapshot.Train{
			Summary: summary, Stuck: w.stuck(&summary), Carts: carts[first:],
			Odometer: t.Trail().Head, Progress: t.journey.Progress(),
		})
	}
	of := w.carts.World()
	now := snapshot.World{Name: of.Name(), Dimension: of.Dimension(), Trains: trains, Departures: w.departuresAt(signs)}
	w.board.Publish(now, w.track.Memory(), w.routing.LocalStations)
}

// departuresAt returns the departures at those of signs that stand in w.
func (w *World) departuresAt(signs []snapshot.Sign) map[snapshot.Sign][]snapshot.Departure {
	all := map[snapshot.Sign][]snapshot.Departure{}
	for _, sign := range signs {
		if _, here := w.track.Memory().Sign(sign.Pos); !here {
			continue
		}
		var due []snapshot.Departure
		for _, d := range w.routing.Departures(sign.Station, sign.Pos) {
			due = append(due, snapshot.Departure{Train: d.Train.Locomotive().ID(), In: d.In, ViaPortal: d.ViaPortal, To: d.To})
		}
		all[sign] = due
	}
	return all
}
