package dispatch

import "sort"

// A round renews the estimates of at most retimedPerTick steps in a tick, and then rests for a
// tick for every restSteps of them. If that makes it longer than freshTicks, it is one for every longRestSteps.
const retimedPerTick, restSteps, freshTicks, longRestSteps = 4000, 60, 40, 300

// round renews every estimate from where the trains are now, and keeps their order. It may take
// several ticks, in which trains run and plans are cut, but none is added to.
type round struct {
	number int
	// due ranks the trains by when their first step without a new estimate was to start.
	due   queue[*Train]
	steps int
	// nextAt is when the next round may start.
	nextAt int
}

// retime starts a round if one is due or goes on with it, and reports whether none is left unfinished.
func (d *Dispatcher) retime() bool {
	r := &d.round
	if len(r.due) == 0 {
		if d.now < r.nextAt {
			return true
		}
		r.number, r.steps = r.number+1, 0
		for _, t := range d.trains {
			d.retimeGranted(t)
		}
	}
	for n := 0; len(r.due) > 0; n++ {
		if n == retimedPerTick {
			return false
		}
		d.retimeNext(r.due.pop())
	}
	for _, t := range d.trains {
		t.gotOn()
		for i, s := range t.plan {
			if s.retimed == r.number {
				s.times, s.leave = s.renewed, forever
			}
			if i > 0 {
				t.plan[i-1].leave = s.arrive
			}
		}
	}
	r.nextAt = d.now + max(min(r.steps/restSteps, freshTicks), r.steps/longRestSteps)
	return true
}

// renew gives the step of t at index i its new times.
func (r *round) renew(t *Train, i, depart, arrive int) {
	s := t.plan[i]
	s.renewed, s.retimed = times{depart, arrive, forever}, r.number
	if i > 0 {
		t.plan[i-1].renewed.leave = arrive
	}
	r.steps++
}

// retimeGranted renews the steps that t has been granted, which wait for no other train.
func (d *Dispatcher) retimeGranted(t *Train) {
	if !t.Placed() {
		return
	}
	d.round.renew(t, 0, t.plan[0].depart, t.plan[0].arrive)
	for i := 1; i < t.granted; i++ {
		s, before := t.plan[i], t.plan[i-1]
		depart, share := d.readyBy(before, before.renewed), min((s.reading-t.head)/s.length, 1)
		if share < 1 {
			depart = d.now
		}
		d.round.renew(t, i, depart, depart+1+int(s.ticks*share))
	}
	if t.granted < len(t.plan) {
		d.round.due.push(float64(t.plan[t.granted].depart), t)
	}
}

// retimeNext renews the next step of t, if it was to start at the time given.
func (d *Dispatcher) retimeNext(due float64, t *Train) {
	r := &d.round
	i := sort.Search(len(t.plan), func(i int) bool { return t.plan[i].retimed != r.number })
	if i == len(t.plan) {
		return
	}
	switch s := t.plan[i]; {
	case i == 0:
		r.renew(t, 0, s.depart, s.arrive)
	case float64(s.depart) > due:
		// The step that was due has been made in the meantime.
		r.due.push(float64(s.depart), t)
		return
	default:
		depart := d.readyBy(t.plan[i-1], t.plan[i-1].renewed)
		for c := range rivals(t, s.gained) {
			if c.step.retimed == r.number && !s.granted {
				depart = max(depart, c.endBy(c.step.renewed))
			}
		}
		if depart == forever {
			// Its track is never given up, so neither this step nor any after it can be made.
			d.cut(t, i)
			return
		}
		r.renew(t, i, depart, depart+s.duration())
	}
	if i+1 < len(t.plan) {
		r.due.push(float64(t.plan[i+1].depart), t)
	}
}
