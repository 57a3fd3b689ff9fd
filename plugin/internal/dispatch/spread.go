package dispatch

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// Distances spread in three stages, each of which takes over at a number of ways.
const (
	// First they spread evenly, to detourTicks more than a train's own distance and a quarter of it.
	detourTicks = 600
	// From maxEven on, they favour the homeLines nearest to the train, and end slackTicks past it. They
	// are still true, but slow track at one end no longer has them spread far along fast track.
	maxEven, homeLines, slackTicks = 128, 96, 100
	// From maxExact on, they head for the train alone, weighing the rest of the way farGreed times,
	// and then spread farWidth ways to each side.
	maxExact, farGreed, farWidth = 2000, 1.5, 4
)

// aim estimates the ticks between a train and a way. Its zero value has them all alike.
type aim struct {
	// home holds the least ticks to the lines near the train, and away is the least to any other.
	home map[*line]float64
	away float64
	// pace is the ticks that each block from pos is taken to cost.
	pos  cube.Pos
	pace float64
	// widened counts the ways spread to each side once the train is reached, and edge is what is left of the next.
	widened int
	edge    queue[entry]
}

func (a *aim) ticks(w *way) float64 {
	if a.pace > 0 {
		apart := w.Entry().Pos.Sub(a.pos).Vec3()
		return a.pace * (math.Abs(apart[0]) + math.Abs(apart[2]))
	}
	if ticks, ok := a.home[w.line]; ok {
		return ticks
	}
	return a.away
}

// homeOf returns the aim for t on l.
func (d *Dispatcher) homeOf(t *Train, l *line) aim {
	a := aim{home: make(map[*line]float64, homeLines)}
	open := make(queue[*line], 0, homeLines)
	for open.push(0, l); len(open) > 0 && len(a.home) < homeLines; {
		ticks, at := open.pop()
		if _, known := a.home[at]; known {
			continue
		}
		d.work--
		a.home[at], a.away = ticks, ticks
		if at != l {
			ticks += at.Length * t.pace(&at.ways[0])
		}
		for i := range at.ways {
			for _, e := range d.exits(&at.ways[i]) {
				open.push(ticks, e.to.line)
			}
		}
	}
	return a
}

// prepare spreads the distances that t needs for a plan, and reports false if the work of this tick ran out first.
func (d *Dispatcher) prepare(t *Train) bool {
	next := d.distancesTo(t, 0)
	// One that gets nowhere may need a long way round.
	next.wide = next.wide || t.askedAt > 0 && d.now-t.askedAt >= followTicks
	if !d.spread(next, t.limit().to) {
		return false
	}
	// Across a large network a plan ends short of the stop, and has no use for the one after.
	far := len(next.entering) >= maxExact && d.ticksEitherWay(next, t.limit().to) > horizonTicks+detourTicks
	if far || len(next.serving) == 0 {
		return true
	}
	return d.spread(d.distancesTo(t, 1), stand{way: d.way(track.Way{Section: next.serving[0]})})
}

// spread extends f past s, and reports false if the work of this tick ran out first.
func (d *Dispatcher) spread(f *distances, s stand) bool {
	for n := 0; len(f.entering) < maxExact; n++ {
		even := len(f.entering) < maxEven
		// Looking at s costs more than settling a way.
		if len(f.open) == 0 || n%8 == 0 && d.passed(f, s, f.wide || even) {
			f.aimAt(aim{})
			return true
		}
		if d.work <= 0 {
			return false
		}
		if !even && f.aim.home == nil {
			f.aimAt(d.homeOf(f.train, s.way.line))
		}
		f.beyond = max(f.beyond, f.open[0].cost)
		d.enterNearest(f)
	}
	return d.spreadFar(f, s)
}

// passed reports whether f has spread far enough beyond s.
func (d *Dispatcher) passed(f *distances, s stand, wide bool) bool {
	own := d.ticksEitherWay(f, s)
	if wide {
		return f.beyond > 1.25*own+detourTicks
	}
	return f.beyond > own+slackTicks
}

// spreadFar is the last stage of spread.
func (d *Dispatcher) spreadFar(f *distances, s stand) bool {
	if f.aim.pace == 0 {
		if d.reached(f, s) {
			f.aimAt(aim{})
			return true
		}
		f.aimAt(aim{pos: s.way.Entry().Pos, pace: farGreed * f.ticks / f.blocks})
	}
	for len(f.open) > 0 && !d.reached(f, s) {
		if d.work <= 0 {
			return false
		}
		d.enterNearest(f)
	}
	// The loops and the other tracks along the way have to be known too.
	for f.aim.widened < farWidth {
		if len(f.aim.edge) == 0 {
			f.aim.edge, f.open = f.open, nil
		}
		for ; len(f.aim.edge) > 0; f.aim.edge = f.aim.edge[1:] {
			if d.work <= 0 {
				return false
			}
			d.enter(f, f.aim.edge[0].value)
		}
		f.aim.widened++
	}
	f.aimAt(aim{})
	return true
}

// reached reports whether f has spread to s.
func (d *Dispatcher) reached(f *distances, s stand) bool {
	settled := func(e exit) bool { return f.settled(e.to) && f.train.takes(e) }
	return slices.Contains(f.serving, s.way.Section) || slices.ContainsFunc(d.exits(s.way), settled) || slices.ContainsFunc(d.exits(s.way.back), settled)
}

func (f *distances) push(e entry) {
	if !f.settled(e.way) {
		f.open.push(e.ticks+f.aim.ticks(e.way), e)
	}
}

// aimAt ranks what is open by a new aim.
func (f *distances) aimAt(a aim) {
	if f.aim.none() && a.none() {
		return
	}
	old := f.open
	f.aim, f.open = a, make(queue[entry], 0, len(old))
	for _, e := range old {
		f.push(e.value)
	}
}

func (a *aim) none() bool { return a.home == nil && a.pace == 0 }

func (d *Dispatcher) enterNearest(f *distances) {
	_, e := f.open.pop()
	d.enter(f, e)
}

// enter notes e unless its way is known already, and opens the ways that lead to it.
func (d *Dispatcher) enter(f *distances, e entry) {
	w := e.way
	if f.settled(w) {
		return
	}
	d.work--
	f.entering[w.id], f.beyond = float32(e.ticks), max(f.beyond, e.ticks)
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
