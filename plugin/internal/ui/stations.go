package ui

import (
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// pickStation has p pick the name of a station, from the nearest to the train on.
func (c Cab) pickStation(p *player.Player, title, body lang.Text, back func(*player.Player), picked func(*player.Player, string)) {
	here, stations := c.Engine.Locomotive().Position(), c.Railway.Stations()
	distance := func(s track.Station) float64 { return s.Signs[0].Vec3().Sub(here).LenSqr() }
	slices.SortStableFunc(stations, func(a, b track.Station) int { return cmp.Compare(distance(a), distance(b)) })

	var buttons []button
	// Routing settles which is meant, of those that share a name.
	listed := map[string]bool{}
	for _, s := range stations {
		if !listed[s.ID.Key] {
			listed[s.ID.Key] = true
			buttons = append(buttons, c.button(lang.Verbatim(s.Name), owner.Route, func(p *player.Player) { picked(p, s.Name) }))
		}
	}
	if len(buttons) == 0 {
		body = lang.GoToNoStations
	}
	sendPages(p, title, body, buttons, c.button(lang.Back, owner.Route, back))
}

func (c Cab) openGoTo(p *player.Player) {
	body, seen := lang.GoToBody, c.Journey.Timetable().String()
	if len(c.loop()) > 0 {
		body = lang.GoToReplaces
	}
	c.pickStation(p, lang.CabGoTo, body, c.Open, func(p *player.Player, station string) {
		id := c.Engine.Locomotive().ID()
		if c.stillRuns(p, seen) && c.routed(p, c.Router.Go(p.Tx(), id, station, p.UUID())) {
			p.Message(lang.TrainSent(id, station).For(p))
			c.setOff(p)
		}
	})
}

// stillRuns reports whether the train has the stops that p last saw, and otherwise tells them.
func (c Cab) stillRuns(p *player.Player, seen string) bool {
	same := c.Journey.Timetable().String() == seen
	if !same {
		p.Message(lang.StopsChanged.For(p))
	}
	return same
}

// routed reports whether the train has taken its new stops, and otherwise tells p why not.
func (c Cab) routed(p *player.Player, err error) bool {
	if err != nil {
		p.Message(lang.Refused(lang.TimetableRefused(lang.Explain(err))).For(p))
	}
	return err == nil
}

// setOff has the train run to the stops that p has just given it.
func (c Cab) setOff(p *player.Player) {
	c.Controls.Release()
	c.start(p)
}
