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

const (
	// displayTicks is the least time between changes of a Display.
	displayTicks = 5
	// steadyTicks is the longest time between them. A client fades the line out in three
	// seconds whatever the durations of titles are, so one that has no news counts on.
	steadyTicks = 2 * vehicle.TicksPerSecond
)

// Display is the line that the riders of one train see above the hotbar. Its zero value has
// shown nothing.
type Display struct {
	shown reading
	// since is the tick from which the reading has been the same, and from the odometer then.
	since int64
	from  float64
	// tally is what is shown after a reading that has lasted.
	tally tally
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

// tally is how far the train has run since its reading changed, or else how long it has stood.
type tally struct {
	blocks int
	stood  time.Duration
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
		d.shown, d.since = now, 0
	}
	d.count(tx.Tick(), e.Trail().Head)
	d.riders = slices.DeleteFunc(d.riders, func(h *world.EntityHandle) bool {
		return !slices.ContainsFunc(e.Carts(), func(c *vehicle.Cart) bool { return c.Rider() == h })
	})
	for _, c := range e.Carts() {
		if c.Rider() == nil || slices.Contains(d.riders, c.Rider()) {
			continue
		}
		if p, ok := c.FindRider(tx); ok {
			d.riders = append(d.riders, p.H())
			p.SendTitle(title.New().WithActionText(d.text().For(p)))
		}
	}
}

// count starts or advances the tally, and has the riders shown the line again if it has.
func (d *Display) count(tick int64, head float64) {
	switch ticks := tick - d.since; {
	case d.since == 0:
		d.since, d.from, d.tally = tick, head, tally{}
	case ticks < steadyTicks || ticks%vehicle.TicksPerSecond != 0:
		return
	case d.shown.speed > 0 && int(head-d.from) > d.tally.blocks:
		d.tally = tally{blocks: int(head - d.from)}
	case d.shown.speed == 0:
		d.tally = tally{stood: time.Duration(ticks/vehicle.TicksPerSecond) * time.Second}
	default:
		return
	}
	d.riders = d.riders[:0]
}

func (d *Display) text() lang.Text {
	switch line := d.shown.text(); {
	case d.tally.blocks > 0:
		return lang.DisplayRun(line, lang.Blocks(d.tally.blocks))
	case d.tally.stood > 0:
		return lang.DisplayStood(line, d.tally.stood)
	default:
		return line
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
