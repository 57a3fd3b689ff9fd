package dispatch

import "slices"

const (
	// maxExpansions bounds one search.
	maxExpansions = 3000
	// urgency is how much more the time to the next stop counts than the time after it.
	urgency = 4
	// onwardShare is how much of the time after the next stop is made good by heading for the one after.
	onwardShare = 0.75
	// horizonTicks is the running after which a routed train's plan may end short of its stop,
	// and plainTicks the running after which a plain train's may end.
	horizonTicks, plainTicks = 2400, 200

	// Prices, in ticks: backing out, turning at a stop that is not the one due, and, for a
	// search that goes through parked trains, one that faces the same way, the other way, or is stalled.
	backTicks, strayTurnTicks               = 1200, 200
	followingTicks, facingTicks, stuckTicks = 60, 300, 6000
	// wrongSideShare is the share of its time that running against the usual direction adds.
	wrongSideShare = 0.5
	// longestLoop is the length, in blocks, beyond which a passing loop counts as a double line.
	longestLoop = 48
)

// goal is what a search is for. Its zero value asks for the nearest refuge.
type goal struct {
	// onward asks for the next stop first, or else a good way towards it.
	onward bool
	// through goes through parked trains, at a price, and takes no notice of the rest.
	through bool
	// back allows backing out, and exposed allows ending in no refuge.
	back, exposed bool
	// keepSide forbids running against the traffic of a double line.
	keepSide bool
	// avoid is track on which the train may not end, for the sake of pushers.
	avoid   []stretch
	pushers []*Train
}

// node is a place that a search has reached, and the way there.
type node struct {
	move
	prev *node
	// depart is when the move starts, and ready when the next can. The train has to be gone by until.
	depart, ready, until int
	cost                 float64
	// run is the ticks spent moving so far.
	run float64
	// call is set if the node is the call itself, and called from then on. onward is the ticks to the
	// stop after, from the call.
	call, called bool
	onward       float64
	// final is set if a plain train has no move from here.
	final bool
}

type nodeKey struct {
	standKey
	until  int
	called bool
	// lap tells apart the times that a plain train comes round a short ring.
	lap int32
}

// search is safe-interval path planning for one train, among the claims of the others.
type search struct {
	*Dispatcher
	goal
	train *Train
	root  *node
	// next and after lead to the stop to be called at and to the one to head for then.
	next, after *distances
	// start is what is left to run at the root.
	start   float64
	parking parking

	open queue[*node]
	best map[nodeKey]float64
	// end is the best node that meets the goal, and nearest the best that gets closer to it.
	end, nearest         *node
	endCost, nearestLeft float64

	scratch
}

// find searches on from the step of t at index from. It returns the node at which the plan would
// end, and one to end at if there is none. Either may be nil.
func (d *Dispatcher) find(t *Train, from int, g goal) (end, nearest *node) {
	s := &d.search
	*s = search{Dispatcher: d, goal: g, train: t, open: s.open[:0], best: s.best, scratch: s.scratch}
	if len(s.best) > maxExpansions/8 || s.best == nil {
		// Clearing a map takes as long as it was ever large.
		s.best = map[nodeKey]float64{}
	}
	clear(s.best)
	s.parking, s.endCost = parking{empty: g.through, without: g.pushers}, unreachable

	first := t.plan[from]
	called := slices.ContainsFunc(t.plan[:from+1], func(s *step) bool { return s.call })
	s.root = s.keep(node{move: move{to: first.to}, ready: d.ready(first), until: forever, called: called || !g.onward})
	if !g.through {
		for c := range rivals(t, first.body) {
			if !c.stays && !c.step.granted && (first.granted || c.step.depart > first.depart) {
				s.root.until = min(s.root.until, c.step.depart)
			}
		}
	}
	if !t.plain() {
		s.next = d.distancesTo(t, 0)
		s.after = s.next
		if called || g.onward {
			s.after = d.distancesTo(t, 1)
		}
		s.root.onward = s.onwardFrom(first.to)
	}
	s.start = s.left(s.root)
	s.nearestLeft = s.start - touching
	s.offer(s.root)
	for n := 0; len(s.open) > 0 && n < maxExpansions && d.work > d.floor; n++ {
		cost, at := s.open.pop()
		if cost >= s.endCost {
			break
		}
		if at.cost <= s.best[s.key(at)] {
			s.options = s.moves(s.options[:0], t, at.to)
			at.final = t.plain() && len(s.options) == 0
			s.consider(at, cost)
			s.expand(at)
		}
	}
	return s.end, s.nearest
}

func (s *search) key(n *node) nodeKey {
	k := nodeKey{standKey: n.to.key(s.train.span), until: n.until, called: n.called}
	if s.train.plain() {
		k.lap = int32(s.left(n))
	}
	return k
}

// left estimates the ticks that the train has to run from n before it may think of parking.
func (s *search) left(n *node) float64 {
	switch {
	case n.called:
		return 0
	case s.train.plain():
		return max(plainTicks-n.run, 0)
	case s.back || n == s.root:
		return s.ticksEitherWay(s.next, n.to) - s.turnRebate(n)
	}
	return s.ticks(s.next, n.to)
}

// turnRebate returns the price of backing out that left need not count, because the train may turn at n.
func (s *search) turnRebate(n *node) float64 {
	if !s.mayTurnAtRoot(n) {
		return 0
	}
	both := s.ticksEitherWay(s.next, n.to)
	if both == unreachable {
		return 0
	}
	return both - min(both, s.ticks(s.next, n.to.turned(s.train.span)))
}

func (s *search) mayTurnAtRoot(n *node) bool {
	return n == s.root && s.train.mayTurn && n.to == s.train.plan[0].to
}

// onwardFrom estimates the ticks from a stand to the stop after the call.
func (s *search) onwardFrom(at stand) float64 {
	if ticks := s.ticksEitherWay(s.after, at); ticks < unreachable {
		return ticks
	}
	return 0
}

func (s *search) offer(n *node) {
	s.work--
	key := s.key(n)
	if best, ok := s.best[key]; ok && best <= n.cost {
		return
	}
	estimate := urgency * s.left(n)
	if n.called && !s.train.plain() {
		estimate = onwardShare * (s.onwardFrom(n.to) - n.onward)
	}
	if estimate < unreachable {
		s.best[key] = n.cost
		s.open.push(n.cost+estimate, n)
	}
}

// consider notes n, which costs as given, if the plan could end there.
func (s *search) consider(n *node, cost float64) {
	t, left := s.train, s.left(n)
	done := n.called || n.final || t.plain() && left == 0 || !t.plain() && s.start-left >= horizonTicks
	if n.until != forever || !done && (left >= s.nearestLeft || s.end != nil) {
		return
	}
	if len(s.avoid) > 0 && overlap(n.to.body(s.body[:0], t.span), s.avoid) {
		return
	}
	sheltered := s.refuge(t, n.to)
	if sheltered {
		cost += s.parkingTicks(t, n.to, &s.parking)
	}
	if done && cost >= s.endCost {
		return
	}
	if !n.final && (!sheltered || !s.wayOut(t, n.to, &s.parking)) {
		// A plain train that is in no refuge loses nothing by closing up.
		closesUp := t.plain() && !done && n.to.way == s.root.to.way && !s.refuge(t, s.root.to)
		if !s.exposed && !closesUp || !n.to.clear(t.span) && t.platform(n.to) == nil {
			return
		}
		if !t.plain() {
			cost += exposedTicks
		}
	}
	switch {
	case !done:
		s.nearest, s.nearestLeft = n, left
	case cost < s.endCost:
		s.end, s.endCost = n, cost
	}
}

// expand offers all that the train can do from n, whose moves are in options.
func (s *search) expand(n *node) {
	t := s.train
	if !t.plain() && !n.called {
		if p := t.serves(n.to); p != nil {
			dwell := t.dwell(p)
			s.offer(s.keep(node{move: move{to: n.to}, prev: n, ready: n.ready + dwell, until: n.until, cost: n.cost, call: true, called: true, onward: s.onwardFrom(n.to)}))
		}
	}
	for _, m := range s.options {
		if !s.keepSide || m.to.way == n.to.way || !s.againstTraffic(t, m) {
			s.try(n, m, s.wrongSideTicks(t, m))
		}
	}
	switch {
	case t.plain() || n.turn:
	case n.call || s.mayTurnAtRoot(n) || n == s.root && t.platform(n.to) != nil:
		s.try(n, t.turn(n.to), 0)
	case t.platform(n.to) != nil:
		s.try(n, t.turn(n.to), strayTurnTicks)
	case s.back:
		s.try(n, t.turn(n.to), backTicks)
	}
}

// wrongSideTicks returns the price of m for running against the usual direction of a double line.
func (g *graph) wrongSideTicks(t *Train, m move) float64 {
	if w := m.to.way; !t.plain() && w.wrongSide() && g.bypass(w.line) != nil {
		return wrongSideShare * m.ticks
	}
	return 0
}

// againstTraffic reports whether m is on the wrong side of a double line that is more than a passing loop.
func (g *graph) againstTraffic(t *Train, m move) bool {
	return m.to.way.Length > longestLoop && g.wrongSideTicks(t, m) > 0
}

// try offers m from n, at a price, once for each gap between other trains at its end.
func (s *search) try(n *node, m move, price float64) {
	t, duration := s.train, m.duration()
	s.gained = s.gained[:0]
	if !m.turn {
		s.gained = m.to.gained(s.gained, m.length)
	}
	offer := func(depart, until int) {
		next := s.keep(node{move: m, prev: n, depart: depart, ready: depart + duration, until: until, run: n.run + m.ticks, called: n.called, onward: n.onward})
		if t.plain() {
			next.ready += t.dwell(t.platform(m.to))
		}
		next.cost = float64(depart-n.ready) + m.ticks + price
		if !n.called {
			next.cost *= urgency
		}
		next.cost += n.cost
		s.offer(next)
	}
	if s.through {
		price += s.parkedTicks(m, n.ready)
		if price < unreachable {
			offer(n.ready, forever)
		}
		return
	}

	s.body = m.to.body(s.body[:0], t.span)
	for depart := n.ready; ; {
		depart = s.firstFree(depart, duration)
		if depart+duration > n.until || depart >= forever {
			return
		}
		var next *step
		for c := range rivals(t, s.body) {
			if !c.stays && c.start() > depart && (next == nil || c.step.depart < next.depart) {
				next = c.step
			}
		}
		if next == nil {
			offer(depart, forever)
			return
		}
		offer(depart, next.depart)
		depart = next.arrive
	}
}

// firstFree returns the first time, from depart on, at which what a move gains is free for its duration.
func (s *search) firstFree(depart, duration int) int {
	for moved := true; moved && depart < forever; {
		moved = false
		s.work--
		for c := range rivals(s.train, s.gained) {
			if c.start() < depart+duration && c.end() > depart {
				depart, moved = c.end(), true
			}
		}
	}
	return depart
}

// parkedTicks returns the price of taking m, at a time, through the trains that are parked in its way.
// One that has yet to get there cannot be moved on until it has.
func (s *search) parkedTicks(m move, depart int) (ticks float64) {
	for c := range rivals(s.train, s.gained) {
		if c.end() != forever {
			continue
		}
		ticks += float64(max(c.step.arrive-depart, 0))
		switch other := c.step.train; {
		case slices.Contains(s.pushers, other):
			return unreachable
		case other.stalled:
			ticks += stuckTicks
		case c.step.to.way == m.to.way && !m.to.way.line.stub():
			ticks += followingTicks
		default:
			ticks += facingTicks
		}
	}
	return ticks
}

// follow replaces the plan of t after the step at index from with the way to end.
func (d *Dispatcher) follow(t *Train, from int, end *node) {
	t.truncate(from + 1)
	for _, n := range d.search.path(end) {
		if n.call {
			t.last().call, t.last().dwell = true, n.ready-n.prev.ready
		} else {
			t.add(n.move, n.depart)
		}
	}
	t.last().final = end.final
	t.planCall()
}
