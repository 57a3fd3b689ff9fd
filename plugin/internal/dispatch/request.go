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

// pushDepth is how many trains deep one is moved aside for another.
const pushDepth = 3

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

// wish is the way that a train would take if parked trains made room.
type wish struct {
	ways  []*way
	track []stretch
	// blockers are those trains, in the order that it would meet them.
	blockers []*Train
}

// wanted returns the wish of t from the end of its plan, or nil if even that cannot meet g.
func (d *Dispatcher) wanted(t *Train, g goal) *wish { return d.wantedFrom(t, len(t.plan)-1, g) }

func (d *Dispatcher) wantedFrom(t *Train, from int, g goal) *wish {
	g.through = true
	end, _ := d.find(t, from, g)
	if end == nil {
		return nil
	}
	w := d.search.newWish()
	w.ways = append(w.ways, t.plan[from].to.way)
	for _, n := range d.search.path(end) {
		if n.to.way != w.ways[len(w.ways)-1] {
			w.ways = append(w.ways, n.to.way)
		}
		if n.length == 0 {
			continue
		}
		from := len(w.track)
		w.track = n.to.gained(w.track, n.length)
		slices.Reverse(w.track[from:])
		for c := range rivals(t, w.track[from:]) {
			if c.end() == forever && !slices.Contains(w.blockers, c.step.train) {
				w.blockers = append(w.blockers, c.step.train)
			}
		}
	}
	return w
}

func (w *wish) clone() *wish {
	return &wish{slices.Clone(w.ways), slices.Clone(w.track), slices.Clone(w.blockers)}
}

// stalled reports whether a train in the way cannot be moved.
func (w *wish) stalled() bool {
	return slices.ContainsFunc(w.blockers, func(b *Train) bool { return b.stalled })
}

// follows reports whether the first train in the way of t is going the same way, and is getting on.
func (d *Dispatcher) follows(t *Train, want *wish) bool {
	if len(want.blockers) == 0 || want.stalled() || t.askedAt > 0 && d.now-t.askedAt >= followTicks {
		return false
	}
	b := want.blockers[0]
	at := b.last().to
	met := slices.IndexFunc(want.ways, func(w *way) bool { return w.line == at.way.line })
	return met >= 0 && want.ways[met] == at.way && (len(b.plan) > 1 || b.plan[0].call)
}

// pushAll moves the trains in the way of t aside and gives t a plan, or changes nothing.
func (d *Dispatcher) pushAll(t *Train, g goal, want *wish) bool {
	var before extensions
	if d.push(t, g, want, pushDepth, &before) && d.improve(t, g) {
		return true
	}
	before.undo()
	return false
}

// push extends the plans of the trains in want, the wish of t, until they are out of its way.
func (d *Dispatcher) push(t *Train, g goal, want *wish, depth int, before *extensions) bool {
	aside := goal{back: g.back, avoid: slices.Concat(g.avoid, want.track), pushers: append(slices.Clone(g.pushers), t)}
	left := slices.Clone(want.blockers)
	for pass := range 3 {
		// The furthest goes first, then the nearest, and then each has others moved in its turn.
		slices.Reverse(left)
		left = slices.DeleteFunc(left, func(b *Train) bool {
			if b.stalled || d.work <= d.floor {
				return false
			}
			if !overlap(b.last().body, want.track) {
				return true
			}
			before.note(b)
			aside.exposed, aside.keepSide = g.exposed && !b.plain(), pass == 0
			if d.extend(b, aside) {
				return true
			}
			if pass < 2 || depth == 0 {
				return false
			}
			theirs := d.wanted(b, aside)
			return theirs != nil && d.push(b, aside, theirs, depth-1, before) && d.extend(b, aside)
		})
	}
	return len(left) == 0
}

// extensions records how long some plans were before they were added to.
type extensions []extension

type extension struct {
	train *Train
	steps int
	call  bool
}

func (e *extensions) note(t *Train) { *e = append(*e, extension{t, len(t.plan), t.last().call}) }

func (e extensions) undo() {
	for _, x := range slices.Backward(e) {
		x.train.truncate(x.steps)
		x.train.last().call = x.call
	}
}
