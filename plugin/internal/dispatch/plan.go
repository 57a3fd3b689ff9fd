package dispatch

import (
	"math"
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// forever is a time that never comes.
const forever = math.MaxInt / 2

// step is a move in a train's plan.
type step struct {
	move
	train *Train
	// reading is that of the train's odometer at its end.
	reading float64
	times
	// dwell estimates the ticks for which the train then stays.
	dwell int
	// call is set if a routed train makes its next call there.
	call bool
	// final is set if a plain train's track leads from there to nowhere else to stand.
	final   bool
	granted bool
	// gained is the track that it runs on to, and body the track that it covers at its end.
	gained, body []stretch
	// renewed replaces times at the end of the round of estimates retimed.
	renewed times
	retimed int
	// room is where gained and body start out. Few steps need more.
	room [2][3]stretch
}

// stepsAtOnce is how many steps are made for a train that has none to spare.
const stepsAtOnce = 8

// times are when a step starts, when it ends, and when the next has ended. They are estimates, in
// ticks. Only the order of depart is obeyed.
type times struct{ depart, arrive, leave int }

// resource is a line or a junction, with the claims on it.
type resource struct {
	claims []claim
	// stirredIn is the last version in which the track changed at a line or near it.
	stirredIn int
}

// claim is a step's need of part of a resource.
type claim struct {
	from, to float64
	step     *step
	// stays is set for the step's body, and not for what it gains.
	stays bool
}

func (c *claim) overlaps(s stretch) bool { return c.from < s.to-touching && s.from < c.to-touching }

// start returns when c begins. Nothing comes before one that has been granted.
func (c *claim) start() int {
	if c.step.granted {
		return -forever
	}
	return c.step.depart
}

// end returns when c is given up.
func (c *claim) end() int { return c.endBy(c.step.times) }

func (c *claim) endBy(t times) int {
	if c.stays {
		return t.leave
	}
	return t.arrive
}

// rivals yields the claims that trains other than t have on any of some track.
func rivals(t *Train, on []stretch) func(yield func(*claim) bool) {
	return func(yield func(*claim) bool) {
		for _, s := range on {
			for i := range s.on.claims {
				if c := &s.on.claims[i]; c.overlaps(s) && c.step.train != t && !yield(c) {
					return
				}
			}
		}
	}
}

func (s *step) claim(on []stretch, stays bool) {
	for _, st := range on {
		st.on.claims = append(st.on.claims, claim{st.from, st.to, s, stays})
	}
}

func (s *step) release(on []stretch, stays bool) {
	for _, st := range on {
		st.on.claims = slices.DeleteFunc(st.on.claims, func(c claim) bool { return c.step == s && c.stays == stays })
	}
}

// last returns the step at which the plan of t ends. The train is parked there.
func (t *Train) last() *step { return t.plan[len(t.plan)-1] }

// limit returns the last step that t has been granted.
func (t *Train) limit() *step { return t.plan[t.granted-1] }

// callPlanned reports whether the plan of t has its next call in it.
func (t *Train) callPlanned() bool {
	return slices.ContainsFunc(t.plan, func(s *step) bool { return s.call })
}

// newStep returns a step of t that makes m to a reading, and has claimed its track.
func (t *Train) newStep(m move, reading float64) *step {
	t.gotOn()
	if len(t.spare) == 0 {
		made := new([stepsAtOnce]step)
		for i := range made {
			s := &made[i]
			s.gained, s.body, t.spare = s.room[0][:0], s.room[1][:0], append(t.spare, s)
		}
	}
	s := t.spare[len(t.spare)-1]
	t.spare = t.spare[:len(t.spare)-1]
	*s = step{move: m, train: t, reading: reading, gained: s.gained[:0], body: s.body[:0]}
	s.body = m.to.body(s.body, t.span)
	if m.length > 0 {
		s.gained = m.to.gained(s.gained, m.length)
	}
	s.claim(s.gained, false)
	s.claim(s.body, true)
	return s
}

// add appends m to the plan of t.
func (t *Train) add(m move, depart int) *step {
	m.to = m.to.trimmed(m.length + t.span + clearance)
	t.replanned()
	s := t.newStep(m, t.head)
	s.times = times{depart, depart + m.duration(), forever}
	if len(t.plan) > 0 {
		t.last().leave, s.reading = s.arrive, t.last().reading+m.length
	}
	if t.plain() {
		s.dwell = t.dwell(t.platform(m.to))
	}
	t.plan = append(t.plan, s)
	return s
}

// planCall has t make its next call at the first chance in its plan, unless it has one.
// That is always safe, since it only makes the train late.
func (t *Train) planCall() {
	if t.plain() || t.callPlanned() {
		return
	}
	for _, s := range t.plan[t.granted-1:] {
		if p := t.serves(s.to); p != nil {
			s.call, s.dwell = true, t.dwell(p)
			t.replanned()
			return
		}
	}
}

// truncate drops all but the first n steps of t, whatever other plans depend on them.
func (t *Train) truncate(n int) {
	t.replanned()
	for _, s := range t.plan[n:] {
		s.release(s.gained, false)
		s.release(s.body, true)
	}
	t.spare = append(t.spare, t.plan[n:]...)
	t.plan = slices.Delete(t.plan, n, len(t.plan))
	if n > 0 {
		t.last().leave = forever
	}
}

// cut drops the steps of t from index n on, and more if that ends its plan in a refuge. It then
// drops the steps of others that waited for t to move on.
func (d *Dispatcher) cut(t *Train, n int) {
	for n > t.granted && !d.refuge(t, t.plan[n-1].to) {
		n--
	}
	t.truncate(n)
	t.tryAt = 0
	parked := t.last()
	for {
		late := firstRival(t, parked.body, func(c *claim) bool {
			return !c.stays && !c.step.granted && (parked.granted || c.step.depart > parked.depart)
		})
		if late == nil {
			return
		}
		d.cut(late.train, slices.Index(late.train.plan, late))
		if t.last() != parked {
			return
		}
	}
}

// firstRival returns the step of the first claim that rivals yields and that matches, or nil.
func firstRival(t *Train, on []stretch, matches func(*claim) bool) *step {
	for c := range rivals(t, on) {
		if matches(c) {
			return c.step
		}
	}
	return nil
}

// restart gives t a plan of nothing but standing at s.
func (d *Dispatcher) restart(t *Train, s stand) {
	t.truncate(0)
	root := t.add(move{to: s}, d.now-1)
	root.granted, t.granted, t.crossings = true, 1, t.crossings[:0]
	t.planCall()
	d.cut(t, 1)
	for {
		coming := firstRival(t, root.body, func(c *claim) bool { return !c.stays && c.step.granted })
		if coming == nil {
			return
		}
		d.halt(coming.train)
	}
}

// halt takes back all that t has been granted.
func (d *Dispatcher) halt(t *Train) {
	if t.granted == 1 {
		d.cut(t, 1)
		return
	}
	next := t.plan[1]
	here := next.to.rewound(next.reading - t.head)
	here.left = true
	d.restart(t, here)
}

// grant lets t have the steps that it needs to stop in, as far as it is its turn.
func (d *Dispatcher) grant(t *Train) {
	for t.granted < len(t.plan) {
		s := t.plan[t.granted]
		if before := t.limit(); before.call || s.turn || before.reading > t.reach-touching {
			return
		}
		earlier := func(c *claim) bool { return c.start() < s.depart }
		if first := firstRival(t, s.gained, earlier); first != nil {
			t.blocker = first.train
			follows := first.to.way == s.to.way
			d.shed(first.train)
			if firstRival(t, s.gained, earlier) != nil && (!follows || !t.closeUp()) {
				return
			}
			s = t.plan[t.granted]
		}
		s.granted, t.mayTurn, t.blocker = true, false, nil
		t.granted++
		t.gotOn()
		t.crossings = s.crossings(t.crossings)
	}
}

// crossings appends the junctions that s runs through, in order.
func (s *step) crossings(to []Crossing) []Crossing {
	n, w, back := len(to), s.to.way, s.to.at
	for a := s.to.from; a != nil && back+a.gap < s.length+touching; w, a = a.way, a.from {
		back += a.gap
		if far := a.way.Far(); far.Kind == track.Junction {
			to = append(to, Crossing{Pos: far.Pos, In: far.Side, Out: w.Entry().Side, Reading: s.reading - back, from: a.way, to: w})
		}
		back += a.way.Length
	}
	slices.Reverse(to[n:])
	return to
}

// complete notes that t has come to the end of the step that it was on.
func (d *Dispatcher) complete(t *Train) {
	done, s := t.plan[0], t.plan[1]
	done.release(done.body, true)
	s.release(s.gained, false)
	if s.to.way != done.to.way && !s.turn {
		s.to.way.use()
	}
	s.gained, s.arrive = s.gained[:0], d.now
	t.plan, t.spare = slices.Delete(t.plan, 0, 1), append(t.spare, done)
	t.granted--
	t.gotOn()
}

// ready estimates when a train can set off from the end of s.
func (d *Dispatcher) ready(s *step) int { return d.readyBy(s, s.times) }

func (d *Dispatcher) readyBy(s *step, t times) int {
	if s.call {
		return max(t.arrive+s.dwell, d.now+stopTicks)
	}
	return max(t.arrive+s.dwell, d.now)
}
