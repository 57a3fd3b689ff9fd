package routing

import (
	"cmp"
	"math"
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/dispatch"
	"github.com/dragonfly-trains/trains/plugin/internal/portal"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// crossingTicks is what a portal is taken to cost, and crampedTicks what one costs besides
	// that has too little track beyond it.
	crossingTicks, crampedTicks = 100, 1e6
	// Permits are not saved. So after a restart, a train that is between passing places waits
	// exposedTicks for those at portals to say so, and any other shelteredTicks.
	exposedTicks, shelteredTicks = 20, 60
	// retreatTicks is how long a train tries to get off the line for another, before it goes on instead.
	retreatTicks = 1200
)

// via is the way of a routed train to its next stop, if that leads through portals. The
// dispatcher then has the first mouth in the place of that stop.
type via struct {
	hops      []hop
	stretch   stretch
	chosenFor choice
	// gap is what keeps it from a stop in the other world, if that is known. unreported is set
	// until report has seen the last choice.
	gap        locomotive.Problem
	unreported bool
	// open is set once the dispatcher may take the train to the mouth. Until then blocker is
	// the train that it waits for, if any.
	open    bool
	blocker int64
	permit  *Permit
	// retreatUntil is the tick up to which a train at its mouth may be sent back to a passing place.
	retreatUntil int
}

// choice is all that the way depends on.
type choice struct {
	near, far   *chart
	section     *track.Section
	next, carts int
	calling     bool
	// chartAt is set for a train that has found no way. Track can be mended without any change to a chart.
	chartAt int
}

// hop is one trip through a portal.
type hop struct {
	enter, exit place
	beyond      *mouth
	// loop is the longest passing place before it, in blocks.
	loop float64
}

// followPortals keeps the way of a routed train up to date, and has it wait for its permit.
func (j *Journey) followPortals() {
	c, v := j.control, &j.via
	if !j.placed() {
		if !j.engine.Locomotive().OnRails() {
			j.dropPermit()
		}
		return
	}
	near := c.chart.Load()
	if len(near.mouths) == 0 && len(v.hops) == 0 {
		if v.chosenFor.near != nil {
			// The last portal has gone out.
			v.chosenFor, v.gap, v.unreported = choice{}, locomotive.Problem{}, true
		}
		j.dropPermit()
		return
	}
	_, far := c.farChart()
	now := choice{near: near, far: far, section: j.section, next: j.state.Next, carts: len(j.engine.Carts()), calling: j.state.Calling}
	if len(v.hops) == 0 && j.train.Trouble().Kind != dispatch.NoTrouble {
		now.chartAt = c.chartAt
	}
	if now != v.chosenFor {
		v.chosenFor = now
		j.choose()
	}
	if j.placed() {
		j.seekPermit()
	}
}

// choose finds the quickest way to the next stop.
func (j *Journey) choose() {
	c, v, room := j.control, &j.via, portal.Room(len(j.engine.Carts()))
	was := v.mouth()
	v.hops, v.stretch, v.gap, v.unreported = nil, stretch{}, locomotive.Problem{}, true
	if p, ok := j.position(); ok && !j.state.Calling && v.chosenFor.far != nil && len(v.chosenFor.far.mouths) > 0 {
		// It can call at whatever it stands beside, and may turn.
		w, stop := p.Spot.Way, j.state.Stops[j.state.Next]
		here := c.legsFrom(track.Spot{Way: w, At: p.Spot.At - room}, track.Spot{Way: w.Reverse(), At: w.Length - p.Spot.At})
		station := track.NewStationID(stop.Station, stop.Writer)
		v.hops = c.hopsTo(station, here, room)
		if len(v.hops) == 0 && len(c.network.Serving(station)) == 0 {
			v.gap = j.gapBefore(station, here, room)
		}
	}
	for i, h := range v.hops {
		if i > 0 && h.loop >= room {
			break
		}
		s := &v.stretch
		s.enters, s.exits, s.end = append(s.enters, h.enter), append(s.exits, h.exit), place{}
		if h.beyond.other.Kind == track.DeadEnd {
			s.end = place{h.exit.in, h.beyond.other}
		}
	}
	if v.mouth() != was {
		j.redirect()
	}
}

// mouth returns the first one on the way, if there is any.
func (v *via) mouth() place {
	if len(v.hops) == 0 {
		return place{}
	}
	return v.hops[0].enter
}

// hopsTo returns the portals on the quickest way to a station, for a train that needs some
// room and has the legs given before it.
func (c *Control) hopsTo(station track.StationID, here legs, room float64) (best []hop) {
	type reached struct {
		in    *Control
		legs  legs
		ticks float64
		hops  []hop
	}
	least, seen := math.Inf(1), map[place]bool{}
	for open := []reached{{in: c, legs: here}}; len(open) > 0 && open[0].ticks < least; {
		r := open[0]
		open = open[1:]
		if l, ok := r.legs[station]; ok && r.ticks+l.ticks < least {
			best, least = r.hops, r.ticks+l.ticks
		}
		near := r.in.chart.Load()
		beyond, far := r.in.farChart()
		for i := 0; far != nil && i < len(near.mouths); i++ {
			m := &near.mouths[i]
			l, ok := r.legs[track.MouthID(m.End)]
			if !ok {
				continue
			}
			x := near.exit(m, far)
			if x == nil || seen[place{beyond, x.End}] {
				continue
			}
			h := hop{place{r.in, m.End}, place{beyond, x.End}, x, l.loop}
			next := reached{beyond, x.legs, r.ticks + l.ticks + crossingTicks, append(slices.Clip(r.hops), h)}
			if x.room < room {
				next.ticks += crampedTicks
			}
			open = append(open, next)
		}
		if n := len(r.hops); n > 0 {
			seen[r.hops[n-1].exit] = true
		}
		slices.SortStableFunc(open, func(a, b reached) int { return cmp.Compare(a.ticks, b.ticks) })
	}
	return best
}

// redirect gives the dispatcher the train's stops afresh, with any mouth barred.
func (j *Journey) redirect() {
	v, stops := &j.via, j.stops()
	if len(v.hops) > 0 {
		stops[j.state.Next] = dispatch.Stop{Station: track.MouthID(v.mouth().End)}
	}
	j.train.SetStops(stops, j.state.Next, j.state.MayTurn)
	if len(v.hops) > 0 {
		j.train.Bar()
	}
	v.open, v.blocker, v.retreatUntil = false, 0, 0
	if v.chosenFor.near.shelters(v.mouth().End, portal.Room(len(j.engine.Carts()))) {
		v.retreatUntil = j.control.now + retreatTicks
	}
	j.find()
}

// seekPermit tells other worlds where the train is, and asks for its stretch once it needs that.
func (j *Journey) seekPermit() {
	c, v := j.control, &j.via
	now := Permit{holder: c, id: j.engine.Locomotive().ID(), on: j.mouthsHere()}
	held := v.permit
	asked := held != nil && len(held.enters) > 0 && held.enters[0] == v.mouth()
	atMouth := len(v.hops) > 0 && slices.Contains(now.on[:], v.mouth())
	idle := !j.engine.Fire().Lit && j.engine.Locomotive().Speed() == 0
	if len(v.hops) > 0 && (atMouth || !idle && (asked || j.dueAtPortal())) {
		now.stretch, now.granted = v.stretch, asked && held.granted
	}
	if held == nil {
		if len(now.enters) == 0 && now.on == [2]place{} {
			return
		}
		held = &Permit{}
		v.permit = held
	}
	if now.on != held.on || now.granted != held.granted || !slices.Equal(now.enters, held.enters) {
		c.Permits.set(held, now)
	}
	if len(held.enters) > 0 && !held.granted {
		v.blocker = c.Permits.grant(held, c.now < v.retreatUntil)
	}
	switch {
	case held.granted && !v.open:
		v.open, v.blocker = true, 0
		j.train.Unbar()
	case !held.granted && v.open:
		j.redirect()
	}
}

// dueAtPortal reports whether the train has come as near to its mouth as it can without a permit.
func (j *Journey) dueAtPortal() bool {
	c := j.control
	return j.train.DrawnUp() && (c.now > shelteredTicks || c.now > exposedTicks && !c.dispatcher.Sheltered(j.train))
}

// mouthsHere returns those of the Section that the train is on.
func (j *Journey) mouthsHere() (on [2]place) {
	w := j.train.Way()
	for _, p := range w.Platforms {
		if i := slices.Index(w.Ends[:], p.Station.Mouth); p.Station.IsMouth() && i >= 0 {
			on[i] = place{j.control, p.Station.Mouth}
		}
	}
	return on
}

// blocker returns the ID of the train that keeps this one waiting, or 0.
func (j *Journey) blocker() int64 { return cmp.Or(j.via.blocker, j.train.Blocker()) }

// facePortal turns a train that has come to its mouth tail first.
func (j *Journey) facePortal(tx *vehicle.Tx) {
	if j.train.Way().Far() != j.via.mouth().End && j.engine.Fire().Lit {
		j.engine.Turn(tx)
	}
}

// AtPortal reports whether a routed train has come to a portal that it is to go through.
func (j *Journey) AtPortal() bool {
	return j.via.open && j.placed() && j.order.Then == dispatch.Call && j.order.Arrived
}

// Aim returns where the train has to come out of the portal that last leads into. A plain
// train keeps to its lane, if the far side is known.
func (j *Journey) Aim(last railphysics.Piece) portal.Aim {
	if j.AtPortal() {
		x := j.via.hops[0].beyond
		return portal.Aim{Rail: x.Pos, Binding: true, Cramped: x.room < portal.Room(len(j.engine.Carts()))}
	}
	near := j.control.chart.Load()
	_, far := j.control.farChart()
	i := slices.IndexFunc(near.mouths, func(m mouth) bool { return m.Pos == last.Pos() && m.Side == last.Out() })
	if i < 0 || far == nil {
		return portal.Aim{}
	}
	if x := near.exit(&near.mouths[i], far); x != nil {
		return portal.Aim{Rail: x.Pos}
	}
	return portal.Aim{}
}

// abroad reports whether the train's next stop has signs beyond the portals.
func (j *Journey) abroad() bool {
	stop := j.state.Stops[j.state.Next]
	id := track.NewStationID(stop.Station, stop.Writer)
	return slices.ContainsFunc(j.control.farStations(), func(s track.Station) bool { return s.ID == id })
}
