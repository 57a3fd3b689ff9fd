package dispatch

import "slices"

// A step can be long, and a train that waited for all of one to be free would hang far back from
// the train that it follows. So steps are split where one train is held up by another.

// minSplit is the shortest part that is split off a step, in blocks.
const minSplit = 1.0

// split makes two steps of the one at index i, the first of them of a length.
func (t *Train) split(i int, length float64) {
	s := t.plan[i]
	rest, share := s.length-length, length/s.length
	first := t.newStep(move{to: s.to.rewound(rest), length: length, ticks: s.ticks * share}, s.reading-rest)
	first.granted, first.retimed, first.to.left = s.granted, s.retimed, true
	first.times, first.renewed = s.split(share), s.renewed.split(share)

	s.release(s.gained, false)
	s.length, s.ticks, s.gained = rest, s.ticks-first.ticks, s.to.gained(s.gained[:0], rest)
	s.claim(s.gained, false)
	t.plan[i-1].leave = first.arrive
	t.plan = slices.Insert(t.plan, i, first)
	if first.granted {
		t.granted++
	}
}

// split has t start later by a share of its time, and returns the times of what it has left out.
func (t *times) split(share float64) times {
	first := times{t.depart, t.depart + int(float64(t.arrive-t.depart)*share), t.arrive}
	t.depart = first.arrive
	return first
}

// shed has t give up the track that it has left since it started its step.
func (d *Dispatcher) shed(t *Train) {
	if t.granted == 1 {
		return
	}
	s := t.plan[1]
	// Off a line, a stand would split the claim on a junction.
	here := s.to.rewound(s.reading - t.head)
	if run := t.head - t.plan[0].reading; run >= minSplit && here.at > 0 && here.at < here.way.Length-clearance {
		t.split(1, run)
		d.complete(t)
	}
}

// closeUp splits off as much of the next step of t as is free behind a train that is going the
// same way, and reports whether there is any.
func (t *Train) closeUp() bool {
	s, from := t.plan[t.granted], t.limit().to
	w, room := s.to.way, s.length
	if len(s.gained) != 1 || w != from.way || s.to.at < from.at {
		return false
	}
	for c := range rivals(t, s.gained) {
		if c.start() < s.depart {
			room = min(room, min(w.Along(c.from), w.Along(c.to))-from.at-clearance)
		}
	}
	if room < minSplit || room > s.length-touching {
		return false
	}
	t.split(t.granted, room)
	return true
}
