package ui

import (
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
)

// pickStation has p pick the name of a station, from the nearest to the train on.
func (c Cab) pickStation(p *player.Player, title, body lang.Text, back func(*player.Player), picked func(*player.Player, string)) {
	choices := c.stationsByDistance()
	if len(choices) == 0 {
		body = lang.GoToNoStations
	}
	sendPages(p, title, body, choices, func(s nearbyStation) button {
		return c.button(lang.Verbatim(s.name), owner.Route, func(p *player.Player) { picked(p, s.name) })
	}, c.button(lang.Back, owner.Route, back))
}

// nearbyStation is the name of a station, and the square of its distance from the train.
type nearbyStation struct {
	name     string
	distance float64
}

// stationsByDistance returns each name once. Routing settles which is meant, of stations that share one.
func (c Cab) stationsByDistance() []nearbyStation {
	here, stations := c.Engine.Locomotive().Position(), c.Railway.Stations()
	nearby := make([]nearbyStation, 0, len(stations))
	for i, s := range stations {
		next := nearbyStation{s.Name, s.Signs[0].Vec3().Sub(here).LenSqr()}
		if i == 0 || stations[i-1].ID.Key != s.ID.Key {
			nearby = append(nearby, next)
		} else if last := &nearby[len(nearby)-1]; next.distance < last.distance {
			*last = next
		}
	}
	slices.SortFunc(nearby, func(a, b nearbyStation) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	})
	return nearby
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
