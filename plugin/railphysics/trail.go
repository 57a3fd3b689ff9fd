package railphysics

import "slices"

// Trail is the way that a locomotive came: the pieces it ran through, oldest
// first, measured by an odometer. Where it flew, the pieces leave a gap.
type Trail struct {
	Spans []Span
	// Head is the locomotive's own reading of the odometer.
	Head float64
}

// Span is a Piece that begins at a reading of a Trail's odometer.
type Span struct {
	Piece
	Start float64
}

// End returns the reading at which s ends.
func (s *Span) End() float64 { return s.Start + s.Length() }

// Meets reports whether next begins where s ends, with no flight between them.
func (s *Span) Meets(next *Span) bool {
	step := &offsets[s.Out()]
	return next.Start-s.End() < restSpeed && int(next.X-s.X) == step[0] && int(next.Z-s.Z) == step[2]
}

// Centre returns the reading at the middle of s.
func (s *Span) Centre() float64 { return s.Start + s.Length()/2 }

// Push adds the piece that follows the newest one.
func (t *Trail) Push(p Piece) {
	start := t.Head
	if n := len(t.Spans); n > 0 {
		start = t.Spans[n-1].End()
	}
	t.Spans = append(t.Spans, Span{p, start})
}

// land adds the piece on which a flight ended.
func (t *Trail) land(p Piece, along float64) {
	start := t.Head - along
	if n := len(t.Spans); n > 0 && t.Spans[n-1].Pos() == p.Pos() {
		t.Spans = t.Spans[:n-1]
	}
	if n := len(t.Spans); n > 0 {
		start = max(start, t.Spans[n-1].End())
	}
	t.Spans = append(t.Spans, Span{p, start})
}

// Sync moves Head to where b stands. If b is not on the newest piece, because it
// rolled back or was moved, the trail starts afresh.
func (t *Trail) Sync(b *Body) {
	if !b.OnRails {
		return
	}
	p, along := b.Forward()
	if n := len(t.Spans); n == 0 || t.Spans[n-1].Piece != p {
		t.Spans = append(t.Spans[:0], Span{p, t.Head - along})
	}
	t.Head = t.Spans[len(t.Spans)-1].Start + along
}

// Reach extends the trail back to the reading at, as far as rails lie behind it.
func (t *Trail) Reach(w World, at float64) {
	for len(t.Spans) > 0 && t.Spans[0].Start > at {
		p, _, stop := Follow(w, t.Spans[0].Reverse())
		if stop != Clear {
			return
		}
		t.Spans = slices.Insert(t.Spans, 0, Span{p.Reverse(), t.Spans[0].Start - p.Length()})
	}
}

// Drop forgets the n oldest pieces.
func (t *Trail) Drop(n int) { t.Spans = slices.Delete(t.Spans, 0, n) }

// Unbroken reports whether the stretch from the reading tail to Head is all track.
func (t *Trail) Unbroken(tail float64) bool {
	probe := t.Probe()
	if probe.Seek(t.Head) == nil || probe.Seek(tail) == nil {
		return false
	}
	for i := probe.Index + 1; i < len(t.Spans); i++ {
		if !t.Spans[i-1].Meets(&t.Spans[i]) {
			return false
		}
	}
	return true
}

// Landing returns the spans since the last flight, if that ended on one that reaches
// past the reading at.
func (t *Trail) Landing(at float64) []Span {
	for i := len(t.Spans) - 1; i > 0 && t.Spans[i].End() > at; i-- {
		if !t.Spans[i-1].Meets(&t.Spans[i]) {
			return t.Spans[i:]
		}
	}
	return nil
}

// Trim forgets pieces that end before the reading at, several at a time.
func (t *Trail) Trim(at float64) {
	const batch = 4
	if len(t.Spans) > batch && t.Spans[batch].Start <= at {
		t.Drop(batch)
	}
}

// Turn reverses the stretch from the reading tail to Head, so that the two swap
// places, and forgets the rest. The stretch must be unbroken track.
func (t *Trail) Turn(tail float64) {
	probe := t.Probe()
	probe.Seek(tail)
	t.Drop(probe.Index)
	slices.Reverse(t.Spans)
	for i := range t.Spans {
		s := &t.Spans[i]
		*s = Span{s.Reverse(), t.Head + tail - s.End()}
	}
}

// Probe returns a Probe at the newest piece of t.
func (t *Trail) Probe() Probe { return Probe{trail: t, Index: max(len(t.Spans)-1, 0)} }

// Probe walks back along a Trail to find where each trailer belongs.
type Probe struct {
	trail *Trail
	// Index is the place in Spans that the probe has reached.
	Index int
}

// Seek walks back to the reading at and returns the span that holds it, or nil
// if at lies in a gap or beyond either end.
func (p *Probe) Seek(at float64) *Span {
	spans := p.trail.Spans
	if len(spans) == 0 {
		return nil
	}
	for p.Index > 0 && spans[p.Index].Start > at {
		p.Index--
	}
	if s := &spans[p.Index]; s.Start <= at+touching && at <= s.End()+touching {
		return s
	}
	return nil
}
