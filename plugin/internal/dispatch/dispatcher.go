package dispatch

import (
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

const (
	// workPerTick is the planning that a tick pays for, and workPerRequest the most that one
	// train may start. What goes over is made up in the ticks after.
	workPerTick, workPerRequest = 2000, 12000
	// stallTicks is how long a train stands of its own accord before others plan around it.
	stallTicks = 600
)

// Dispatcher routes the trains of one Network.
type Dispatcher struct {
	graph
	trains []*Train
	now    int
	round  round
	// floor is the work at which the request in hand has to give up.
	floor int
	// jams are the joint searches that have yet to end. They are made one at a time.
	jams []*jam
	// asking and search keep their memory from tick to tick.
	asking []*Train
	search search
}

// New returns a Dispatcher with no trains.
func New(net Network) *Dispatcher {
	return &Dispatcher{now: 1, graph: graph{net: net, version: 1, lines: map[*track.Section]*line{}, junctions: map[cube.Pos]*junction{}}}
}

// Tick plans for the trains that need it. Each placed train advances before it, and makes its
// Request after it.
func (d *Dispatcher) Tick() {
	d.now++
	d.work = min(d.work+workPerTick, workPerTick)
	d.asking = d.asking[:0]
	for _, t := range d.trains {
		if !t.Placed() {
			continue
		}
		d.watch(t)
		if d.asks(t) {
			d.asking = append(d.asking, t)
		}
	}
	if d.work > 0 && (len(d.asking) > 0 || len(d.jams) > 0 || len(d.round.due) > 0) && d.retime() {
		d.plan()
	}
}

// plan serves requests, those that have gone longest without an answer first.
func (d *Dispatcher) plan() {
	d.untangle(workPerTick / 2)
	slices.SortStableFunc(d.asking, func(a, b *Train) int { return cmp.Or(a.dueAt-b.dueAt, a.askedAt-b.askedAt) })
	for _, t := range d.asking {
		if d.work <= 0 {
			return
		}
		d.floor = d.work - workPerRequest
		d.serve(t)
	}
}

// watch stops counting on t to move once it is idle or has stood too long.
func (d *Dispatcher) watch(t *Train) {
	if t.waits() {
		t.busyAt = d.now
	}
	stalled := t.idle || d.now-t.busyAt > stallTicks
	switch {
	case t.idle && t.granted > 1:
		d.halt(t)
	case stalled && !t.stalled:
		d.cut(t, t.granted)
	}
	if stalled {
		t.request = request{}
	}
	t.stalled = stalled
}

// waits reports whether t stands only because it may go no further.
func (t *Train) waits() bool { return t.granted == 1 && t.reach > t.head && t.then() == Wait }

// Repair follows a change to the Network. gone lists the Sections that no longer exist, and
// near those whose Exits may have changed. Trains on the former have to be placed again.
func (d *Dispatcher) Repair(gone, near []*track.Section) {
	before := d.version
	var removed []*line
	for _, s := range gone {
		if l := d.lines[s]; l != nil {
			d.remove(l)
			removed = append(removed, l)
		}
	}
	for _, s := range near {
		l := d.lines[s]
		for i := 0; l != nil && i < len(l.ways); i++ {
			if l.ways[i].linked {
				d.relink(&l.ways[i])
			}
		}
	}
	// Every step on track that has gone is dropped before any plan is cut back further, which
	// asks about the track under it.
	var shortened []*Train
	for _, t := range d.usersOf(removed, near) {
		// Points that have been switched may let it on.
		t.tryAt = min(t.tryAt, d.now+1)
		if d.review(t) {
			shortened = append(shortened, t)
		}
	}
	for _, t := range shortened {
		d.cut(t, len(t.plan))
	}
	if d.version != before {
		d.jams = nil
		for _, t := range d.trains {
			t.jam = nil
			t.tryAt = min(t.tryAt, d.now+soonTicks)
		}
	}
}

// usersOf returns the trains with a claim on any of some lines and Sections, or on their junctions.
func (d *Dispatcher) usersOf(lines []*line, sections []*track.Section) (users []*Train) {
	for _, s := range sections {
		if l := d.lines[s]; l != nil {
			lines = append(lines, l)
		}
	}
	note := func(r *resource) {
		for _, c := range r.claims {
			if !slices.Contains(users, c.step.train) {
				users = append(users, c.step.train)
			}
		}
	}
	for _, l := range lines {
		note(&l.resource)
		for i := range l.ways {
			if j := l.ways[i].junction; j != nil {
				note(&j.resource)
			}
		}
	}
	return users
}

// review drops the steps of t that the track no longer allows, and reports whether that has left
// it with a shorter plan.
func (d *Dispatcher) review(t *Train) bool {
	exists := func(w *way) bool { return d.lines[w.Section] == w.line }
	for i, s := range t.plan {
		whole := exists(s.to.way)
		for a := s.to.from; a != nil; a = a.from {
			whole = whole && exists(a.way)
		}
		allowed := whole && !slices.ContainsFunc(s.crossings(nil), func(c Crossing) bool {
			e, ok := d.exit(c.from, c.to)
			return c.Reading > t.head-touching && (!ok || !t.takes(e))
		})
		switch {
		case allowed:
			continue
		case s.granted:
			t.Lift()
		default:
			t.truncate(i)
		}
		return t.Placed()
	}
	return false
}
