package sim

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/ui"
)

// Cab returns the forms and controls of t.
func (t *train) Cab() ui.Cab {
	w := t.world
	return ui.Cab{Carts: w.carts, Engine: &t.Engine, Journey: &t.journey, Controls: &t.controls, Railway: w.routing, Router: w.server}
}

// CabOf returns the cab of the train that p rides, if they ride one and cabs are on.
func (s *Server) CabOf(p *player.Player) (ui.Cab, bool) {
	w, tx := s.enter(p.Tx())
	if w == nil || !tx.Rules.Railway.Cab {
		return ui.Cab{}, false
	}
	seat := w.carts.Ridden(p.UUID())
	if seat == nil || trainOf(seat) == nil {
		return ui.Cab{}, false
	}
	return trainOf(seat).Cab(), true
}

// blockClicked shows p the departures if the block at pos is a station's sign, and reports whether it has.
func (s *Server) blockClicked(p *player.Player, pos cube.Pos) bool {
	w, tx := s.enter(p.Tx())
	return w != nil && tx.Rules.Railway.Stations && tx.Rules.Railway.Departures && ui.OpenBoard(tx, w.routing, p, pos)
}
