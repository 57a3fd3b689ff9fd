package dispatch

import "slices"

// Times, in ticks.
const (
	// soonTicks and laterTicks are the least and the most time between a train's tries for a plan.
	soonTicks, laterTicks = 10, 80
	// reviewTicks is the time between a waiting train's looks for a better one.
	reviewTicks = 100
	// aheadTicks is how long before its plan ends that a train asks for more.
	aheadTicks = 80
	// followTicks is how long a train puts up with not gaining on one ahead before that is moved aside.
	followTicks = 300
	// jamTicks is how long it goes without a plan before a joint search, and patienceTicks before backing out.
	jamTicks, patienceTicks = 60, 400
)

// request is a train's efforts to get a plan. It starts afresh with each success.
type request struct {
	// fresh is set if the train has just left a stop, and has yet to plan.
	fresh bool
	// dueAt is since when it has awaited a try, askedAt when it first failed, and tryAt when it may try again.
	dueAt, askedAt, tryAt int
	// heldAt is when a stalled train was last in its way.
	heldAt int
	// closest is the nearest that it has planned to its stop, if gaining is set.
	closest float64
	gaining bool
	// jam is its joint search, if it has one.
	jam *jam
	// jamAt is when it may next have a joint search, and jamWork the work that the last was given.
	jamAt, jamWork int
	trouble        Trouble
}

// asks reports whether t needs planning now.
func (d *Dispatcher) asks(t *Train) bool {
	if t.stalled || d.now < t.tryAt {
		return false
	}
	t.look()
	if t.outlook.calling {
		return false
	}
	ending := t.granted == len(t.plan) || t.outlook.endsAt < d.now+aheadTicks
	if !t.fresh && (!ending || t.callPlanned() || t.last().final) && !d.delayed(t) {
		return false
	}
	if t.dueAt == 0 {
		t.dueAt = d.now
	}
	return true
}

// delayed reports whether t has been waiting for its turn long enough to look for a better plan.
func (d *Dispatcher) delayed(t *Train) bool { return t.waits() && d.now-t.movedAt > 2*soonTicks }

// serve tries to give t a plan through its next stop.
func (d *Dispatcher) serve(t *Train) {
	if !t.plain() && !d.prepare(t) {
		// It goes to the back, so that a long way holds up nobody else.
		t.dueAt = 0
		return
	}
	if t.barred {
		d.drawUp(t)
		return
	}
	if d.improve(t, goal{onward: true}) || t.callPlanned() || d.overcome(t) {
		t.request = request{tryAt: d.now + soonTicks}
		if t.waits() && t.blocker != nil {
			t.tryAt = d.now + reviewTicks
		}
		return
	}
	t.fresh, t.dueAt = false, 0
	t.tryAt = d.now + min(soonTicks+(d.now-t.askedAt)/8, laterTicks)
}

// improve replaces as much of the plan of t as it may with one that meets g.
func (d *Dispatcher) improve(t *Train, g goal) bool {
	if t.granted < len(t.plan) && (t.fresh || t.waits() || !t.plain()) {
		if d.replace(t, t.granted-1, g) {
			return true
		}
	}
	return t.plain() && t.last().arrive > d.now+plainTicks || d.extend(t, g)
}

// extend adds to the plan of t so that it meets g.
func (d *Dispatcher) extend(t *Train, g goal) bool { return d.replace(t, len(t.plan)-1, g) }

// replace replaces the plan of t after the step at index from with one that meets g, if there is one.
func (d *Dispatcher) replace(t *Train, from int, g goal) bool {
	end, _ := d.find(t, from, g)
	if end != nil && g.onward && d.dodges(t, from, end) {
		g.keepSide = true
		end, _ = d.find(t, from, g)
	}
	if end != nil {
		d.follow(t, from, end)
	}
	return end != nil
}

// dodges reports whether the way to end takes t along the wrong side of a double line only to get round
// the end of the plan of a train that it could follow.
func (d *Dispatcher) dodges(t *Train, from int, end *node) bool {
	path := d.search.path(end)
	i := slices.IndexFunc(path, func(n *node) bool { return d.againstTraffic(t, n.move) })
	if i < 0 {
		return false
	}
	wrong := path[i].to.way
	want := d.wantedFrom(t, from, goal{onward: true})
	return want != nil && !slices.Contains(want.ways, wrong) && d.follows(t, want)
}

// creep extends the plan of t to meet g, which it reports, or else as close to that as it can get.
func (d *Dispatcher) creep(t *Train, g goal) bool {
	end, nearest := d.find(t, len(t.plan)-1, g)
	if end != nil {
		d.follow(t, len(t.plan)-1, end)
		return true
	}
	if nearest == nil {
		return false
	}
	d.follow(t, len(t.plan)-1, nearest)
	if left := d.search.nearestLeft; t.plain() || !t.gaining || left < t.closest {
		t.askedAt, t.closest, t.gaining = d.now, left, true
	}
	return false
}

// overcome does what it takes for t, which has no free way, and reports whether it now has a full plan.
func (d *Dispatcher) overcome(t *Train) bool {
	if t.askedAt == 0 {
		t.askedAt = d.now
	}
	g := goal{onward: true}
	want := d.wanted(t, g)
	if want == nil {
		// There is no refuge on its way, so it has to do without.
		g.exposed = true
		want = d.wanted(t, g)
	}
	if want != nil && d.clearWay(t, g, want) {
		return true
	}

	// Once a stalled train has gone, the others get the same time as ever to sort themselves out.
	if !t.plain() && d.now-t.askedAt >= patienceTicks && (t.heldAt == d.now || d.now-t.heldAt >= patienceTicks) {
		back := goal{onward: true, back: true, exposed: true}
		if d.improve(t, back) {
			return true
		}
		if t.heldAt != d.now {
			g, want = back, d.wanted(t, back)
			if want != nil && !want.stalled() && d.pushAll(t, g, want) {
				return true
			}
		}
	}
	if want == nil {
		d.strand(t, g.back)
		return false
	}

	t.blocker = nil
	if len(want.blockers) > 0 {
		t.blocker = want.blockers[0]
	}
	if t.trouble.Kind != Crowded || want.stalled() {
		t.trouble = Trouble{}
	}
	if t.jam == nil && !want.stalled() && !d.follows(t, want) && d.now >= max(t.askedAt+jamTicks, t.jamAt) {
		t.jam = d.newJam(t, g, want)
		d.jams = append(d.jams, t.jam)
	}
	return false
}

// clearWay has the trains in want moved aside for t, or else moves t up behind them. It reports
// whether t now has a full plan.
func (d *Dispatcher) clearWay(t *Train, g goal, want *wish) bool {
	if g.exposed && d.improve(t, g) {
		return true
	}
	up := goal{onward: true, exposed: t.plain() && d.waitsInVain(want), keepSide: d.follows(t, want)}
	if up.keepSide {
		if d.creep(t, up) {
			return true
		}
		// One in a terminus is asked to come out, though not before the way in is needed.
		if t.last().arrive > d.now+aheadTicks || !want.blockers[0].last().to.way.line.stub() {
			return false
		}
	}
	if want.stalled() {
		t.heldAt = d.now
	} else if d.pushAll(t, g, want) {
		return true
	}
	return !up.keepSide && d.creep(t, up)
}

// waitsInVain reports whether a plain train with a wish gains nothing by keeping to refuges.
func (d *Dispatcher) waitsInVain(want *wish) bool {
	if slices.ContainsFunc(want.ways, func(w *way) bool { return w.Detector && w.junction != nil }) {
		// The train may set its own points, so there is no telling where it goes.
		return true
	}
	for _, b := range want.blockers {
		// Waiting helps if the other will come towards it, but not all the way.
		p, meets, parts := parked{b, b.last().to}, false, false
		for _, w := range want.ways {
			comes := d.runsOnto(p, w.back)
			meets, parts = meets || comes, parts || !comes
			if w.line == p.way.line {
				break
			}
		}
		if !b.plain() || meets && parts {
			return false
		}
	}
	return true
}
