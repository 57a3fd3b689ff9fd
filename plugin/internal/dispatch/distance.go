package dispatch

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

const (
	// detourTicks is how much further than a train's own distance, and a quarter of it, distances are found.
	detourTicks = 600
	// maxExact is how many ways get their true distances. Beyond them, the distances spread towards the
	// train alone, weighing the rest of the way farGreed times, and then farWidth ways to each side.
	maxExact, farGreed, farWidth = 2000, 1.5, 4
)

var unreachable = math.Inf(1)

// distances holds how long a train would take to a station on empty track. It spreads out from
// the station only as far as it has been asked to.
type distances struct {
	train   *Train
	station track.StationID
	serving []*track.Section
	version int
	// entering gives the ticks from the start of a way.
	entering map[*way]float64
	// beyond is the most of those, and so the guess for any other way.
	beyond float64
	// ticks and blocks add up those ways.
	ticks, blocks float64
	open          queue[entry]
	aim           *aim
	// trouble is why the train cannot get there, once that has been found out.
	trouble Trouble
}

type entry struct {
	way   *way
	ticks float64
}

// aim is a place to spread towards, and the ticks that each block from it is taken to cost.
type aim struct {
	pos  cube.Pos
	pace float64
}

// distancesTo returns the distances of t to the stop that comes a number after its next.
func (d *Dispatcher) distancesTo(t *Train, later int) *distances {
	station := t.stops[(t.next+later)%len(t.stops)].Station
	if f := t.distances[station]; f != nil && f.version == d.version {
		return f
	}
	f := &distances{train: t, station: station, serving: d.net.Serving(station), version: d.version, entering: map[*way]float64{}}
	for _, s := range f.serving {
		for from := range uint8(2) {
			w := d.way(track.Way{Section: s, From: from})
			if ticks := f.within(stand{way: w, at: -clearance}); ticks < unreachable {
				f.push(entry{w, ticks})
			}
		}
	}
	if t.distances == nil {
		t.distances = map[track.StationID]*distances{}
	}
	t.distances[station] = f
	return f
}

// current reports whether the station of f still has the platforms that f was made for. A
// new one on track that has never been asked about does not count as a change to the Network.
func (d *Dispatcher) current(f *distances) bool {
	return slices.Equal(f.serving, d.net.Serving(f.station))
}

// prepare spreads the distances that t needs for a plan, and reports false if the work of this tick ran out first.
func (d *Dispatcher) prepare(t *Train) bool {
	next := d.distancesTo(t, 0)
	if !d.spread(next, t.limit().to) {
		return false
	}
	return len(next.serving) == 0 || d.spread(d.distancesTo(t, 1), stand{way: d.way(track.Way{Section: next.serving[0]})})
}

// spread extends f well past s, and reports false if the work of this tick ran out first.
func (d *Dispatcher) spread(f *distances, s stand) bool {
	for n := 0; len(f.entering) < maxExact; n++ {
		// Looking at s costs more than settling a way.
		if len(f.open) == 0 || n%8 == 0 && f.beyond > 1.25*d.ticksEitherWay(f, s)+detourTicks {
			return true
		}
		if d.work <= 0 {
			return false
		}
		d.settle(f)
	}
	if f.aim == nil && d.reached(f, s) {
		return true
	}

	if f.aim == nil {
		f.aim = &aim{s.way.Entry().Pos, farGreed * f.ticks / f.blocks}
		f.reorder()
	}
	for len(f.open) > 0 && !d.reached(f, s) {
		if d.work <= 0 {
			return false
		}
		d.settle(f)
	}
	// The loops and the other tracks along the way have to be known too.
	f.aim = nil
	for range farWidth {
		edge := f.open
		f.open = nil
		for _, e := range edge {
			d.enter(f, e.value)
		}
	}
	return true
}

// reached reports whether f has spread to s.
func (d *Dispatcher) reached(f *distances, s stand) bool {
	settled := func(e exit) bool {
		_, ok := f.entering[e.to]
		return ok && f.train.takes(e)
	}
	return slices.Contains(f.serving, s.way.Section) || slices.ContainsFunc(d.exits(s.way), settled) || slices.ContainsFunc(d.exits(s.way.back), settled)
}

func (f *distances) push(e entry) {
	rank := e.ticks
	if f.aim != nil {
		apart := e.way.Entry().Pos.Sub(f.aim.pos).Vec3()
		rank += f.aim.pace * (math.Abs(apart[0]) + math.Abs(apart[2]))
	}
	f.open.push(rank, e)
}

// reorder ranks what is open by a new aim.
func (f *distances) reorder() {
	old := f.open
	f.open = nil
	for _, e := range old {
		f.push(e.value)
	}
}

func (d *Dispatcher) settle(f *distances) {
	_, e := f.open.pop()
	d.enter(f, e)
}

// enter notes e unless its way is known already, and opens the ways that lead to it.
func (d *Dispatcher) enter(f *distances, e entry) {
	w := e.way
	if _, settled := f.entering[w]; settled {
		return
	}
	d.work--
	f.entering[w], f.beyond = e.ticks, max(f.beyond, e.ticks)
	f.ticks, f.blocks = f.ticks+w.Length*f.train.pace(w), f.blocks+w.Length
	for _, back := range d.exits(w.back) {
		before := back.to.back
		if x, ok := d.exit(before, w); !ok || !f.train.takes(x) || before.barred() {
			continue
		}
		f.push(entry{before, e.ticks + junctionTicks + before.Length*f.train.pace(before)})
		if there := f.train.firstTurn(stand{way: before.back, at: -clearance}); there < unreachable {
			f.push(entry{before.back, e.ticks + junctionTicks + turnTicks + 2*there*f.train.pace(before)})
		}
	}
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
		on, settled := f.entering[e.to]
		if !settled && len(f.open) == 0 {
			continue
		}
		if !settled {
			on = f.beyond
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
