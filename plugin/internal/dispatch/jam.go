package dispatch

import (
	"math"
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

const (
	// maxCrew is the most trains in a joint search.
	maxCrew = 8
	// firstJamWork is the work that a train's first joint search may take. Each one after gets
	// twice as much, up to maxJamWork, which bounds its memory.
	firstJamWork, maxJamWork = 8000, 1 << 20
	// Prices, in ticks: for any move, for backing out, and estimates for a call yet to be made and a train yet to be moved.
	shuntTicks, reverseTicks, uncalledTicks, misplacedTicks = 20, 200, 120, 100
)

// jam is a best-first search for an order in which some trains can move, one at a time and from
// where their plans end, so that the first of them makes its call. It may take many ticks.
type jam struct {
	*Dispatcher
	goal
	crew []*Train
	// from holds where each train's plan ended when the search began.
	from []stand
	want *wish
	next *distances
	// start is the ticks that the first train had to run then.
	start  float64
	places []*place
	index  [maxCrew]map[standKey]int32
	open   queue[*shunt]
	best   map[arrangement]float64
	// greed is how much the estimate outweighs the cost so far. It grows with each failure.
	greed float64
	// left is the work that it may still take.
	left int
}

// arrangement holds an index of places for each train.
type arrangement struct {
	at     [maxCrew]int32
	called bool
}

// shunt is an arrangement, and the hops of one train that led to it.
type shunt struct {
	arrangement
	cost float64
	who  int
	hops []*hop
	prev *shunt
}

// newJam starts a search for t and the trains nearest to its way.
func (d *Dispatcher) newJam(t *Train, g goal, want *wish) *jam {
	t.jamWork = min(max(2*t.jamWork, firstJamWork), maxJamWork)
	j := &jam{Dispatcher: d, goal: g, crew: []*Train{t}, want: want.clone(), best: map[arrangement]float64{}, left: t.jamWork}
	j.greed = 2 + math.Log2(float64(t.jamWork)/firstJamWork)
	enlist := func(other *Train) {
		if !other.stalled && len(j.crew) < maxCrew && !slices.Contains(j.crew, other) {
			j.crew = append(j.crew, other)
		}
	}
	for _, b := range want.blockers[:min(len(want.blockers), maxCrew/2)] {
		enlist(b)
	}
	near := []*way{t.last().to.way, t.last().to.way.back}
	for i := 0; i < len(near) && i < maxLook && len(j.crew) < maxCrew; i++ {
		for p := range new(parking).on(near[i].line, t) {
			enlist(p.train)
		}
		for _, e := range d.exits(near[i]) {
			if !slices.Contains(near, e.to) {
				near = append(near, e.to)
			}
		}
	}
	if !t.plain() {
		j.next = d.distancesTo(t, 0)
	}
	root := &shunt{}
	for i, member := range j.crew {
		j.from, j.index[i] = append(j.from, member.last().to), map[standKey]int32{}
		root.at[i] = j.placeOf(i, member.last().to)
	}
	j.start = j.places[root.at[0]].ticks
	j.offer(root)
	return j
}

// stirred reports whether the latest change to the track was near any that j has looked at.
func (j *jam) stirred() bool {
	stirred := func(s stretch) bool { return s.on.stirredIn == j.version }
	return slices.ContainsFunc(j.want.track, stirred) || slices.ContainsFunc(j.places, func(p *place) bool {
		return p.way.line.stirredIn == j.version || slices.ContainsFunc(p.hops, func(h *hop) bool { return slices.ContainsFunc(h.gained, stirred) })
	})
}

func (j *jam) offer(s *shunt) {
	first, t := j.places[s.at[0]], j.crew[0]
	if t.plain() {
		s.called = s.called || s.prev != nil && s.who == 0 && first.way != j.from[0].way
	} else {
		s.called = s.called || t.serves(first.stand) != nil || j.start-first.ticks >= horizonTicks
	}
	if best, ok := j.best[s.arrangement]; ok && best <= s.cost {
		return
	}
	j.best[s.arrangement] = s.cost
	estimate := 0.0
	if !s.called {
		estimate = uncalledTicks + first.ticks
	}
	for i := range j.crew {
		if p := j.places[s.at[i]]; !p.refuge && !j.exposed || i > 0 && !s.called && p.wanted {
			estimate += misplacedTicks
		}
	}
	j.open.push(s.cost+j.greed*estimate, s)
}

// solved reports whether the call has been made in s, and the trains that moved may stay where they are.
func (j *jam) solved(s *shunt) bool {
	if !s.called {
		return false
	}
	p := parking{without: j.crew}
	for i, t := range j.crew {
		p.moved = append(p.moved, parked{t, j.places[s.at[i]].stand})
	}
	for i, t := range j.crew {
		here := j.places[s.at[i]]
		free := j.exposed && !t.plain() || here.stand == j.from[i]
		if !free && (!here.refuge || !j.wayOut(t, here.stand, &p)) {
			return false
		}
	}
	return true
}

// untangle goes on with the joint searches for some work.
func (d *Dispatcher) untangle(work int) {
	for floor := d.work - work; len(d.jams) > 0 && d.work > floor; {
		j := d.jams[0]
		t := j.crew[0]
		lifted := slices.ContainsFunc(j.crew, func(t *Train) bool { return !t.Placed() })
		if t.jam == j && !lifted && !j.run(d.work-floor) {
			return
		}
		if t.jam == j {
			t.jam = nil
		}
		d.jams = slices.Delete(d.jams, 0, 1)
	}
}

// run goes on with j for some work, and reports whether it has ended.
func (j *jam) run(work int) bool {
	d, t, start := j.Dispatcher, j.crew[0], j.work
	for len(j.open) > 0 && start-d.work < work {
		d.work--
		_, s := j.open.pop()
		if s.cost > j.best[s.arrangement] {
			continue
		}
		if j.solved(s) {
			t.jamAt = d.now + soonTicks
			if j.commit(s) {
				t.request = request{tryAt: d.now + soonTicks}
			}
			return true
		}
		for who := range j.crew {
			j.expand(s, who)
		}
	}
	j.left -= start - d.work
	if len(j.open) > 0 && j.left > 0 {
		return false
	}
	// It rests for longer than it took, so that other jams get their turn.
	t.jamAt = d.now + jamTicks + 8*(t.jamWork-j.left)/workPerTick
	if (j.back || t.plain()) && (len(j.open) == 0 || t.jamWork == maxJamWork) && len(j.want.blockers) > 0 {
		t.trouble = Trouble{Kind: Crowded, Loop: j.loopSite()}
	}
	return true
}

// commit adds the moves that lead to s to the plans, each after all that was planned before it. It
// changes nothing, and reports false, if the plans have since moved on.
func (j *jam) commit(s *shunt) bool {
	var order []*shunt
	for ; s.prev != nil; s = s.prev {
		if t := j.crew[s.who]; t.stalled || t.last().to.key(t.span) != j.from[s.who].key(t.span) {
			return false
		}
		order = append(order, s)
	}
	var before extensions
	for _, s := range slices.Backward(order) {
		t := j.crew[s.who]
		before.note(t)
		for _, h := range s.hops {
			depart := j.ready(t.last())
			for c := range rivals(t, h.gained) {
				depart = max(depart, c.end())
			}
			if depart == forever {
				before.undo()
				return false
			}
			t.add(h.move, depart)
		}
		t.planCall()
	}
	return true
}

// loopSite returns the middle of the longest single track between the first train and the one in its way.
func (j *jam) loopSite() track.Spot {
	theirs := j.want.blockers[0].last().to
	var best track.Spot
	room := -1.0
	for i, w := range j.want.ways {
		from, to := 0.0, w.Length
		if i == 0 {
			from = j.from[0].at
		}
		if w.line == theirs.way.line {
			to = w.Along(theirs.way.Along(theirs.at))
		}
		if length := max(to-from, from-to); length > room && !j.looped(w.line) || room < 0 {
			best, room = track.Spot{Way: w.Way, At: (from + to) / 2}, length
		}
		if w.line == theirs.way.line {
			break
		}
	}
	return best
}
