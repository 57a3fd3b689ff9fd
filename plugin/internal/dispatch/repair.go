package dispatch

import (
	"maps"
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// Repair follows a change to the Network. gone lists the Sections that no longer exist, and
// near those whose Exits may have changed. Trains on the former have to be placed again.
func (d *Dispatcher) Repair(gone, near []*track.Section) {
	var removed []*line
	for _, s := range gone {
		if l := d.lines[s]; l != nil {
			removed = append(removed, l)
		}
	}
	changed := withNeighbours(removed)
	for _, l := range removed {
		d.remove(l)
	}
	for _, s := range near {
		if l := d.lines[s]; l != nil && d.renew(l) {
			changed = append(changed, withNeighbours([]*line{l})...)
		}
	}
	if len(changed) > 0 {
		d.forgetAround(changed)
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
}

// withNeighbours returns lines, and then those that share a junction with any of them.
func withNeighbours(lines []*line) []*line {
	all := slices.Clone(lines)
	for _, l := range lines {
		all = slices.AppendSeq(all, l.neighbours)
	}
	return all
}

// forgetAround drops what has been worked out from some lines, which have changed. All else stands, or
// one player who lays rails would keep a large railway from planning.
func (d *Dispatcher) forgetAround(changed []*line) {
	d.stir(changed)
	d.jams = slices.DeleteFunc(d.jams, func(j *jam) bool {
		stirred := j.stirred()
		if t := j.crew[0]; stirred && t.jam == j {
			t.jam = nil
		}
		return stirred
	})
	touched := map[*line]bool{}
	for _, l := range changed {
		touched[l] = true
	}
	changed = slices.Collect(maps.Keys(touched))
	for _, t := range d.trains {
		t.distances = slices.DeleteFunc(t.distances, func(f *distances) bool { return slices.ContainsFunc(changed, f.covers) })
		t.tryAt = min(t.tryAt, d.now+soonTicks)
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
