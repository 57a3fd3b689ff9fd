package sim

import (
	"cmp"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// This file answers hosts and commands. Package plugin documents each answer.

// enter returns the World of tx, up to date, or nil if trains do not run there.
func (s *Server) enter(tx *world.Tx) (*World, *vehicle.Tx) {
	w := s.worldOf(tx.World())
	if w == nil {
		return nil, nil
	}
	return w, w.enter(tx)
}

// inspect is enter for a caller who lists carts. The tick notices one that the host has
// taken away or that nobody views, but no tick comes once that is true of the last.
func (s *Server) inspect(worldTx *world.Tx) *World {
	w, tx := s.enter(worldTx)
	if w != nil {
		tx.CheckEntities()
		tx.RefreshLand()
	}
	return w
}

// Carts returns the carts that have entities.
func (s *Server) Carts(tx *world.Tx) (carts []*cart.Cart) {
	if w := s.inspect(tx); w != nil {
		for c := range w.carts.Attached() {
			carts = append(carts, (*cart.Cart)(c))
		}
	}
	return carts
}

// Loaded returns the trains that have entities.
func (s *Server) Loaded(tx *world.Tx) (trains []*locomotive.Train) {
	if w := s.inspect(tx); w != nil {
		for t := range w.liveTrains {
			if t.Locomotive().Attached() {
				trains = append(trains, t.Train())
			}
		}
	}
	return trains
}

// List describes every train, in order of ID.
func (s *Server) List(tx *world.Tx) []locomotive.Summary {
	w := s.inspect(tx)
	if w == nil {
		return nil
	}
	list := make([]locomotive.Summary, 0, len(w.trains))
	for t := range w.liveTrains {
		list = append(list, t.Summary())
	}
	slices.SortFunc(list, func(a, b locomotive.Summary) int { return cmp.Compare(a.ID, b.ID) })
	return list
}

func (w *World) liveTrains(yield func(*train) bool) {
	for _, t := range w.trains {
		if !t.Locomotive().Dead() && !yield(t) {
			return
		}
	}
}

// Train returns the train with the ID given, once its land is loaded.
func (s *Server) Train(worldTx *world.Tx, id int64) (*locomotive.Train, bool) {
	w, tx := s.enter(worldTx)
	if w == nil || w.byID[id] == nil {
		return nil, false
	}
	t := w.byID[id]
	tx.LoadLand(t.Carts())
	return t.Train(), true
}

// TrainOf returns the train that c is part of, if any.
func (s *Server) TrainOf(tx *world.Tx, c *cart.Cart) (*locomotive.Train, bool) {
	member := (*vehicle.Cart)(c)
	if w, _ := s.enter(tx); w == nil || member.Registry() != w.carts || member.Dead() || trainOf(member) == nil {
		return nil, false
	}
	return trainOf(member).Train(), true
}

// Riding returns the cart that p is in, if any.
func (s *Server) Riding(p *player.Player) (*cart.Cart, bool) {
	w, _ := s.enter(p.Tx())
	if w == nil {
		return nil, false
	}
	c := w.carts.Ridden(p.UUID())
	return (*cart.Cart)(c), c != nil
}

// Stats are the counts and the cost of the trains in one world.
type Stats struct {
	Carts, Trains, Unloaded int
	Unattended              int
	Tick                    time.Duration
}

// Stats returns the Stats of the world of tx.
func (s *Server) Stats(tx *world.Tx) (stats Stats) {
	w := s.inspect(tx)
	if w == nil {
		return stats
	}
	stats.Carts, stats.Unloaded = w.carts.Entities(), w.carts.Len()-w.carts.Entities()
	for t := range w.liveTrains {
		if t.Locomotive().Attached() {
			stats.Trains++
		}
		if t.ticket.Held() {
			stats.Unattended++
		}
	}
	for _, s := range w.smelteries {
		if s.ticket.Held() {
			stats.Unattended++
		}
	}
	if stats.Carts > 0 || w.clock.wanted.Load() {
		stats.Tick = w.cost
	}
	return stats
}

// Unattended returns the trains that keep their land loaded, over all worlds.
func (s *Server) Unattended() int { return s.places.Len() }

// Claims returns the number of cells that trains have claimed in the world of tx.
func (s *Server) Claims(tx *world.Tx) int { return s.inspect(tx).line.Len() }

// Surveying reports whether any track is still being looked for in the world of tx.
func (s *Server) Surveying(tx *world.Tx) bool { return s.inspect(tx).track.Pending() }

// Hurry ticks the world of tx without waiting for its clock, and returns the number of the next tick.
func (s *Server) Hurry(tx *world.Tx) int64 {
	w := s.worldOf(tx.World())
	w.tick(tx)
	return w.carts.In(tx).Tick()
}
