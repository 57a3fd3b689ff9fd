package dispatch

import "math"

const (
	// clearance is the track that a train takes up beyond the middles of its end carts, in blocks.
	clearance = 1.0
	// overhang is how much of that may reach into a junction, being beyond the cart itself.
	overhang = 0.5
	// touching is the distance, in blocks, within which two places are the same.
	touching = 1e-3
)

// stand is a place for a train, given by the middle of its locomotive.
type stand struct {
	way *way
	// at is the distance along way. It is negative within the junction before that.
	at float64
	// from is how the train came to way, as far back as matters.
	from *approach
	// left is set if a plain train here has done with the station here.
	left bool
}

// approach is a way that a train has come along.
type approach struct {
	way *way
	// gap is the length of the junction after it.
	gap  float64
	from *approach
}

// maxApproaches is how many approaches a way keeps for use again.
const maxApproaches = 16

// approach returns the one along w. They never change, so trains that come the same way share it.
func (w *way) approach(gap float64, from *approach) *approach {
	for _, a := range w.approaches {
		if a.from == from && a.gap == gap {
			return a
		}
	}
	a := &approach{w, gap, from}
	if len(w.approaches) < maxApproaches {
		w.approaches = append(w.approaches, a)
	}
	return a
}

// standKey tells stands apart.
type standKey struct {
	way *way
	at  int64
	// from is a digest of the other ways that the train is on.
	from uint32
	left bool
}

func (s stand) key(span float64) standKey {
	k := standKey{way: s.way, at: int64(math.Round(s.at * (1 << 20))), left: s.left}
	for a, behind := s.from, span-s.at; a != nil && behind > touching; a = a.from {
		k.from, behind = k.from*0x01000193+a.way.id, behind-a.gap-a.way.Length
	}
	return k
}

// clear reports whether a train of a span covers no junction at s.
func (s stand) clear(span float64) bool {
	return (s.at > span+clearance-touching || s.way.back.junction == nil) &&
		(s.at < s.way.Length-clearance+touching || s.way.junction == nil)
}

// trimmed returns s without the ways that lie further back than a distance.
func (s stand) trimmed(dist float64) stand {
	s.from = s.from.trimmed(dist - s.at)
	return s
}

func (a *approach) trimmed(dist float64) *approach {
	if a == nil || dist < touching {
		return nil
	}
	if from := a.from.trimmed(dist - a.gap - a.way.Length); from != a.from {
		return a.way.approach(a.gap, from)
	}
	return a
}

// rewound returns the stand a distance before s.
func (s stand) rewound(dist float64) stand {
	s.at -= dist
	for s.from != nil && s.at < -s.from.gap+touching {
		s = stand{way: s.from.way, at: s.at + s.from.gap + s.from.way.Length, from: s.from.from}
	}
	return s
}

// turned returns where a train of a span is once its locomotive has changed ends at s.
func (s stand) turned(span float64) stand {
	t := stand{way: s.way.back, at: s.way.Length - s.at + span, left: true}
	for a := s.from; a != nil && t.at > t.way.Length+touching; a = a.from {
		t.way, t.at, t.from = a.way.back, t.at-t.way.Length-a.gap, t.way.approach(a.gap, t.from)
	}
	return t
}

// meets reports whether a train of a span that runs on from the far end of a would hit its own tail.
func (a *approach) meets(span float64) bool {
	dist := a.way.Length
	for b := a.from; b != nil && dist+b.gap < span+clearance; b = b.from {
		if b.way.junction == a.way.junction {
			return true
		}
		dist += b.gap + b.way.Length
	}
	return false
}

// stretch is part of a line, measured from the start of its Section, or all of a junction.
type stretch struct {
	on       *resource
	from, to float64
}

func (a stretch) overlaps(b stretch) bool {
	return a.on == b.on && a.from < b.to-touching && b.from < a.to-touching
}

// overlap reports whether any of a overlaps any of b.
func overlap(a, b []stretch) bool {
	for _, x := range a {
		for _, y := range b {
			if x.overlaps(y) {
				return true
			}
		}
	}
	return false
}

// body appends the track that a train of a span covers at s.
func (s stand) body(to []stretch, span float64) []stretch {
	return s.cover(to, span+2*clearance, true)
}

// gained appends the track that the nose of a train comes to in running a distance to s.
func (s stand) gained(to []stretch, dist float64) []stretch { return s.cover(to, dist, false) }

// cover appends the track from the nose of a train at s back for a distance. A junction in
// which that ends counts only if partly is set.
func (s stand) cover(to []stretch, dist float64, partly bool) []stretch {
	w, a := s.way, s.from
	nose := s.at + clearance
	rear := nose - dist
	if w.junction != nil && nose > w.Length+overhang+touching && (partly || rear < w.Length+overhang+touching) {
		to = append(to, stretch{&w.junction.resource, 0, 1})
	}
	for {
		if from, until := max(rear, 0), min(nose, w.Length); from < until {
			from, until = w.Along(from), w.Along(until)
			to = append(to, stretch{&w.line.resource, min(from, until), max(from, until)})
		}
		if rear > -touching || w.back.junction == nil {
			return to
		}
		if partly && rear < -overhang-touching || !partly && a != nil && rear < overhang-a.gap+touching {
			to = append(to, stretch{&w.back.junction.resource, 0, 1})
		}
		if a == nil {
			return to
		}
		rear, nose = rear+a.gap+a.way.Length, a.way.Length
		w, a = a.way, a.from
	}
}
