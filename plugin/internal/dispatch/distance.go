package dispatch

import (
	"math"
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// keptStops is the longest timetable for which distances are kept from one round of it to the next.
const keptStops = 4

var unreachable = math.Inf(1)

// distances holds how long a train would take to a station on empty track. It spreads out from
// the station only as far as it has been asked to.
type distances struct {
	train   *Train
	station track.StationID
	serving []*track.Section
	// version is that in which it was begun.
	version int
	// entering gives the ticks from the start of a way, by its id. It is most of what a train weighs.
	entering map[uint32]float32
	// wide is set if it has spread further than usual, for a train that was getting nowhere.
	wide bool
	// beyond is no less than any of those, and is the guess for any other way.
	beyond float64
	// ticks and blocks add up those ways.
	ticks, blocks float64
	open          queue[entry]
	aim           aim
	// trouble is why the train cannot get there, as of the version troubleOf.
	trouble   Trouble
	troubleOf int
}

type entry struct {
	way   *way
	ticks float64
}

// distancesTo returns the distances of t to the stop that comes a number after its next.
func (d *Dispatcher) distancesTo(t *Train, later int) *distances {
	station := t.stops[(t.next+later)%len(t.stops)].Station
	if f := t.distancesTo(station); f != nil {
		return f
	}
	f := &distances{train: t, station: station, serving: d.net.Serving(station), version: d.version, entering: map[uint32]float32{}}
	for _, s := range f.serving {
		for from := range uint8(2) {
			w := d.way(track.Way{Section: s, From: from})
			if ticks := f.within(stand{way: w, at: -clearance}); ticks < unreachable {
				f.push(entry{w, ticks})
			}
		}
	}
	t.distances = append(t.distances, f)
	return f
}

// distancesTo returns those that t has to a station, or nil.
func (t *Train) distancesTo(station track.StationID) *distances {
	for _, f := range t.distances {
		if f.station == station {
			return f
		}
	}
	return nil
}

func (t *Train) forget(f *distances) {
	t.distances = slices.DeleteFunc(t.distances, func(other *distances) bool { return other == f })
}

// outdate drops the distances to the stop that t is leaving, unless they will do for the next time. Track
// beyond them may have become the quicker way.
func (d *Dispatcher) outdate(t *Train) {
	if f := t.distancesTo(t.stops[t.next].Station); f != nil && (len(t.stops) > keptStops || f.wide || f.version != d.version || !d.current(f)) {
		t.forget(f)
	}
}

// covers reports whether f has spread to l.
func (f *distances) covers(l *line) bool {
	return f.settled(&l.ways[0]) || f.settled(&l.ways[1]) || slices.Contains(f.serving, l.Section)
}

func (f *distances) settled(w *way) bool {
	_, ok := f.entering[w.id]
	return ok
}

// current reports whether the station of f still has the platforms that f was made for. A
// new one on track that has never been asked about does not count as a change to the Network.
func (d *Dispatcher) current(f *distances) bool {
	return slices.Equal(f.serving, d.net.Serving(f.station))
}

// firstTurn returns the first place on the way of s, from s on, at which t may turn.
func (t *Train) firstTurn(s stand) float64 {
	first := unreachable
	for i := range s.way.Platforms {
		p := &s.way.Platforms[i]
		if !t.stopsAt(p) {
			continue
		}
		if t.alongside(s, p) {
			return s.at
		}
		if at := t.mark(s.way, p); at > s.at && !s.way.barred() {
			first = min(first, at)
		}
	}
	return first
}

// within returns the ticks from s to a platform of the station ahead on the same way.
func (f *distances) within(s stand) float64 {
	ticks := unreachable
	for i := range s.way.Platforms {
		p := &s.way.Platforms[i]
		if p.Station != f.station {
			continue
		}
		if f.train.alongside(s, p) {
			return 0
		}
		if at := f.train.mark(s.way, p); at > s.at && !s.way.barred() {
			ticks = min(ticks, (at-s.at)*f.train.pace(s.way))
		}
	}
	return ticks
}

// ticksAhead returns the ticks from s without turning on its way, or a guess where f has not spread.
func (d *Dispatcher) ticksAhead(f *distances, s stand) float64 {
	ticks := f.within(s)
	if s.way.barred() {
		return ticks
	}
	for _, e := range d.exits(s.way) {
		if !f.train.takes(e) {
			continue
		}
		known, settled := f.entering[e.to.id]
		if !settled && len(f.open)+len(f.aim.edge) == 0 {
			continue
		}
		on := f.beyond
		if settled {
			on = float64(known)
		}
		ticks = min(ticks, (s.way.Length-s.at)*f.train.pace(s.way)+junctionTicks+on)
	}
	return ticks
}

// ticks returns the ticks from s to the station of f, turning only at stops.
func (d *Dispatcher) ticks(f *distances, s stand) float64 {
	ticks := d.ticksAhead(f, s)
	if there := f.train.firstTurn(s); there < unreachable {
		m := f.train.along(s, there)
		ticks = min(ticks, m.ticks+turnTicks+d.ticksAhead(f, m.to.turned(f.train.span)))
	}
	return ticks
}

// ticksEitherWay is like ticks, but lets the train back out at s.
func (d *Dispatcher) ticksEitherWay(f *distances, s stand) float64 {
	return min(d.ticks(f, s), backTicks+d.ticks(f, s.turned(f.train.span)))
}
