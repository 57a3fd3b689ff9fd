package dispatch

import "slices"

// This file finds the parked trains that are in the way of another, and moves them aside.

// pushDepth is how many trains deep one is moved aside for another.
const pushDepth = 3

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
