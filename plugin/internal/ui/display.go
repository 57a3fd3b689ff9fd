package ui

import (
	"math"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/player/title"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// displayTicks is the least time between changes of a Display.
const displayTicks = 5

// Display is the line that the riders of one train see above the hotbar. Its zero value has
// shown nothing.
type Display struct {
	shown reading
	// riders are those who have been shown it.
	riders []*world.EntityHandle
	// station is where the train last stood, until its departure has been announced.
	station string
}

// reading is all that a Display says. What it does not say is zero.
type reading struct {
	stands bool
	why    standing
	// speed is in blocks a second.
	speed  int
	next   string
	in     time.Duration
	branch routing.Branch
}

// Update sends the display to any rider who has not seen it as it now is, and announces departures.
func (d *Display) Update(tx *vehicle.Tx, e *locomotive.Engine, j *routing.Journey) {
	if tx.Tick()%displayTicks != 0 {
		return
	}
	if !tx.Rules.Railway.Display || !slices.ContainsFunc(e.Carts(), func(c *vehicle.Cart) bool { return c.Rider() != nil }) {
		*d = Display{}
		return
	}
	s := e.Summary()
	now := read(s, j, tx.Rules.Railway.Stations)
	if s.Station == "" && d.station != "" {
		d.announce(tx, e, now.next)
	}
	d.station = s.Station
	if now != d.shown {
		d.shown, d.riders = now, d.riders[:0]
	}
	d.riders = slices.DeleteFunc(d.riders, func(h *world.EntityHandle) bool {
		return !slices.ContainsFunc(e.Carts(), func(c *vehicle.Cart) bool { return c.Rider() == h })
	})
	for _, c := range e.Carts() {
		if c.Rider() == nil || slices.Contains(d.riders, c.Rider()) {
			continue
		}
		if p, ok := c.FindRider(tx); ok {
			d.riders = append(d.riders, p.H())
			p.SendTitle(title.New().WithActionText(now.text().For(p)))
		}
	}
}

func (d *Display) announce(tx *vehicle.Tx, e *locomotive.Engine, next string) {
	departure := lang.Departing(d.station)
	if next != "" {
		departure = lang.DepartingTo(d.station, next)
	}
	for p := range e.Riders(tx) {
		p.Message(departure.For(p))
	}
}

func read(s locomotive.Summary, j *routing.Journey, stations bool) reading {
	r := reading{speed: int(math.Round(s.Speed)), branch: j.Branch()}
	if why := standingOf(s); r.speed == 0 && !why.underWay() {
		r.stands, r.why, r.next = true, why, s.Destination
	} else if stations && !j.Driven() {
		// A driver stops where they like.
		name, in := j.NextStop()
		if j.ViaPortal() {
			r.next = name
		} else if name != "" {
			r.next, r.in = name, in.Truncate(time.Second)+time.Second
		}
	}
	return r
}

func (r reading) text() lang.Text {
	line := lang.DisplaySpeed(r.speed)
	switch {
	case r.stands:
		line = lang.DisplayStanding(r.why.text())
	case r.next != "" && r.in == 0:
		line = lang.DisplayViaPortal(line, r.next)
	case r.next != "":
		line = lang.DisplayNextStop(line, r.next, r.in)
	}
	switch r.branch {
	case routing.Left:
		return lang.DisplayLeft(line)
	case routing.Right:
		return lang.DisplayRight(line)
	}
	return line
}
