package ui

import (
	"slices"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/timetable"
)

// draft is a timetable that a player is writing. A change makes a new draft, so each form
// keeps the one that it showed.
type draft struct {
	cab Cab
	// seen is the text of the stops that the train had when it was begun.
	seen  string
	stops timetable.Timetable
}

// loop returns the train's timetable, which a single trip is not.
func (c Cab) loop() timetable.Timetable {
	if c.Journey.State().Once {
		return nil
	}
	return c.Journey.Timetable()
}

func (c Cab) openTimetable(p *player.Player) {
	draft{c, c.Journey.Timetable().String(), c.loop()}.open(p)
}

func (d draft) button(label lang.Text, press func(p *player.Player)) button {
	return d.cab.button(label, owner.Route, press)
}

// replace returns d with stops in the place of those from index i up to j.
func (d draft) replace(i, j int, stops ...timetable.Stop) draft {
	d.stops = slices.Concat(d.stops[:i], stops, d.stops[j:])
	return d
}

// open shows p all the stops.
func (d draft) open(p *player.Player) {
	var buttons []button
	for i, stop := range d.stops {
		label := lang.EditorStop(i+1, stop.Station)
		if len(stop.Steps) > 0 {
			label = lang.Lines(label, lang.List(describeSteps(stop.Steps)...))
		}
		buttons = append(buttons, d.button(label, draftStop{d, i}.open))
	}
	if len(d.stops) < timetable.MaxStops {
		buttons = append(buttons, d.button(lang.EditorAdd, d.openAdd))
	}
	buttons = append(buttons, d.button(lang.EditorSave, d.save))
	body := lang.EditorEmpty
	if len(d.stops) > 0 {
		body, buttons = lang.EditorBody, append(buttons, d.button(lang.EditorClear, d.replace(0, len(d.stops)).open))
	}
	sendMenu(p, lang.CabTimetable, body, buttons...)
}

func (d draft) openAdd(p *player.Player) {
	d.cab.pickStation(p, lang.EditorAdd, lang.EditorPick, d.open, func(p *player.Player, station string) {
		d.replace(len(d.stops), len(d.stops), timetable.Stop{Station: station}).open(p)
	})
}

func (d draft) save(p *player.Player) {
	c, id, text := d.cab, d.cab.Engine.Locomotive().ID(), d.stops.String()
	switch {
	case !c.stillRuns(p, d.seen):
	case text == d.seen && len(c.loop()) > 0:
		// Setting it again would send the train back to its first stop.
		p.Message(lang.TimetableSet(id, text).For(p))
	case !c.routed(p, c.Router.SetTimetable(p.Tx(), id, text, p.UUID())):
		d.open(p)
	case len(d.stops) == 0:
		p.Message(lang.TimetableCleared(id).For(p))
	default:
		p.Message(lang.TimetableSet(id, text).For(p))
		c.setOff(p)
	}
}
