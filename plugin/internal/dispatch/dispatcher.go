package dispatch

import (
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

const (
	// workPerTick is the planning that a tick pays for, with workPerTrain more for each train up to
	// maxWorkPerTick. workPerRequest is the most that one train may start. What goes over is made up
	// in the ticks after.
	workPerTick, workPerTrain, maxWorkPerTick, workPerRequest = 2000, 3, 8000, 12000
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
	allowance := min(workPerTick+workPerTrain*len(d.trains), maxWorkPerTick)
	d.work = min(d.work+allowance, allowance)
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
		d.search.reset()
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
