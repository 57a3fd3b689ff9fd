package ui

import (
	"strings"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

// The most trains on a board, and the most stops that it names for each.
const boardTrains, boardStops = 8, 4

// OpenBoard shows p the departures from the station whose sign they have clicked at pos. It
// reports false if the click means anything else.
func OpenBoard(tx *vehicle.Tx, railway *routing.Control, p *player.Player, pos cube.Pos) bool {
	written, station, ok := stationAt(tx, pos)
	if !ok || p.Sneaking() {
		return false
	}
	remembered, _ := tx.Track().Sign(pos)
	due := railway.Departures(track.NewStationID(station.Name, remembered.Writer), pos)
	lines := []lang.Text{lang.BoardEmpty}
	if len(due) > 0 {
		lines = nil
	}
	for _, d := range due[:min(len(due), boardTrains)] {
		lines = append(lines, describeDeparture(d))
	}

	buttons := []button{{lang.Close, func(*player.Player) {}}}
	if owners := tx.Carts.Owners(); !written.Waxed && owners.Allows(owners.Actor(p), owner.Station(remembered.Writer), owner.Rewrite) {
		carts := tx.Carts
		buttons = append(buttons, button{lang.BoardEdit, func(p *player.Player) { editSign(carts, p, pos) }})
	}
	sendMenu(p, lang.Verbatim(station.Name), lang.Lines(lines...), buttons...)
	return true
}

func stationAt(tx *vehicle.Tx, pos cube.Pos) (block.Sign, sign.Station, bool) {
	b, _ := tx.BlockLoaded(pos)
	written, ok := b.(block.Sign)
	if !ok {
		return written, sign.Station{}, false
	}
	station, err := sign.Read(written.Front.Text, written.Back.Text)
	return written, station, err == nil
}

// editSign makes the click that the board took the place of, if p is still in the world of carts.
// Dragonfly checks their reach, and what they then write is checked like any other edit.
func editSign(carts *vehicle.Registry, p *player.Player, pos cube.Pos) {
	if tx := vehicle.Enter(p.Tx()); tx != nil && tx.Carts == carts && !p.Sneaking() {
		if _, _, ok := stationAt(tx, pos); ok {
			p.UseItemOnBlock(pos, cube.FaceUp, mgl64.Vec3{})
		}
	}
}

func describeDeparture(d routing.Departure) lang.Text {
	s := d.Train.Summary()
	train, when := nameOf(s), lang.BoardIn(max(d.In, time.Second))
	if len(d.To) > 0 {
		train = lang.BoardTo(train, strings.Join(d.To[:min(len(d.To), boardStops)], ", "))
	}
	switch {
	case !d.Train.Fire().Lit || s.Problem.Err() != nil || s.Status == locomotive.Blocked || s.Status == locomotive.Derailed:
		// There is no telling when it will come.
		when = lang.Status(s.Status)
	case d.Here:
		when = lang.BoardHere
	case d.ViaPortal:
		when = lang.BoardViaPortal
	}
	return lang.BoardLine(train, when)
}
