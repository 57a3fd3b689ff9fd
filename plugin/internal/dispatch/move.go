package dispatch

import (
	"math"
	"slices"
	"time"

	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

const (
	// closeStands and farStands are the least and the most track between the stands of a
	// line, in blocks. They lie closest near its end, where trains queue.
	closeStands, farStands = 8.0, 32.0
	// maxWalk is the most ways that are tried for a stand in one move.
	maxWalk = 256

	// Estimates, in ticks: for a junction, for a turn, and what a stop costs besides its wait.
	junctionTicks, turnTicks, stopTicks = 2, 10, 20
	tick                                = 50 * time.Millisecond
)

// move takes a train from one stand to the next, or turns it.
type move struct {
	to     stand
	length float64
	// ticks is an estimate.
	ticks float64
	turn  bool
}

func (m *move) duration() int { return max(int(m.ticks), 1) }

// takes reports whether t may leave a junction by e.
func (t *Train) takes(e exit) bool {
	if t.plain() {
		return e.lies
	}
	return e.open && !e.to.barred()
}

// stopsAt reports whether p is a stop of t.
func (t *Train) stopsAt(p *track.Platform) bool {
	if t.plain() {
		return !p.AtJunction && !p.Station.IsMouth()
	}
	return slices.ContainsFunc(t.stops, func(s Stop) bool { return s.Station == p.Station })
}

// mark returns where on w the locomotive of t stops for p. A routed train draws clear of the
// junctions if it can.
func (t *Train) mark(w *way, p *track.Platform) float64 {
	at, first, last := w.Along(p.At), t.span+clearance, w.Length-clearance
	if t.plain() {
		return at
	}
	if w.back.junction != nil && first <= last {
		at = max(at, first)
	}
	if w.junction != nil {
		at = min(at, max(last, 0))
	}
	return at
}

// alongside reports whether t can call at p from s.
func (t *Train) alongside(s stand, p *track.Platform) bool {
	past := s.at - t.mark(s.way, p)
	if t.plain() {
		return math.Abs(past) < touching && !s.left
	}
	return past > -touching && (past < touching || s.at-t.span < s.way.Along(p.At)+clearance)
}

// platform returns a stop of t at s, or nil.
func (t *Train) platform(s stand) *track.Platform {
	for i := range s.way.Platforms {
		if p := &s.way.Platforms[i]; t.stopsAt(p) && t.alongside(s, p) {
			return p
		}
	}
	return nil
}

// serves returns the platform at s at which t can make its next call, or nil.
func (t *Train) serves(s stand) *track.Platform {
	for i := range s.way.Platforms {
		if p := &s.way.Platforms[i]; p.Station == t.stops[t.next].Station && !t.barred && t.alongside(s, p) {
			return p
		}
	}
	return nil
}

// dwell estimates the ticks for which t calls at p, which may be nil.
func (t *Train) dwell(p *track.Platform) int {
	if p == nil {
		return 0
	}
	wait := p.Wait
	if !t.plain() && t.stops[t.next].Wait > 0 {
		wait = t.stops[t.next].Wait
	}
	return min(int(wait/tick), stallTicks) + stopTicks
}

// nextStand returns the first place on w beyond a distance where t may stand.
func (t *Train) nextStand(w *way, after float64) (at float64, ok bool) {
	at, after = math.Inf(1), after+touching
	first, last := t.span+clearance, w.Length-clearance
	if first <= last+touching && first > after {
		at = first
	} else if room := last - after; room > 0 && first <= last {
		at = last - setBack(room)
	} else if t.plain() && w.junction == nil && w.Length-clearance/2 > after {
		at = w.Length - clearance/2
	}
	for i := range w.Platforms {
		if p := &w.Platforms[i]; t.stopsAt(p) && t.mark(w, p) > after {
			at = min(at, t.mark(w, p))
		}
	}
	return at, !math.IsInf(at, 1)
}

// setBack returns how far short of the last stand of a line the earliest one within room is.
func setBack(room float64) float64 {
	if room >= farStands {
		return math.Floor(room/farStands) * farStands
	}
	return min(math.Floor(room/closeStands), 2) * closeStands
}

// along returns the move of t from s to a place further along the same way.
func (t *Train) along(s stand, at float64) move {
	s = s.trimmed(t.span + clearance)
	return move{to: stand{way: s.way, at: at, from: s.from}, length: at - s.at, ticks: (at - s.at) * t.pace(s.way)}
}

// turn returns the move that turns t at s.
func (t *Train) turn(s stand) move { return move{to: s.turned(t.span), ticks: turnTicks, turn: true} }

// moves appends the moves that take t on from s. Only a plain train's include a turn.
func (g *graph) moves(to []move, t *Train, s stand) []move {
	if t.plain() {
		if p := t.platform(s); p != nil && p.Turn {
			return append(to, t.turn(s))
		}
	} else if s.way.barred() {
		return to
	}
	if at, ok := t.nextStand(s.way, s.at); ok {
		return append(to, t.along(s, at))
	}

	// Each of ends has reached the far end of a way with nowhere to stand.
	g.walks++
	var few [16]move
	ends := append(few[:0], t.along(s, s.way.Length))
	for i := 0; i < len(ends) && i < maxWalk; i++ {
		end := ends[i]
		for _, e := range g.exits(end.to.way) {
			if !t.takes(e) || e.to.walk == g.walks {
				continue
			}
			from := end.to.way.approach(e.length, end.to.from)
			if from.meets(t.span) {
				break
			}
			g.work--
			e.to.walk = g.walks
			at, stands := t.nextStand(e.to, -clearance)
			if !stands {
				at = e.to.Length
			}
			m := move{to: stand{way: e.to, at: at, from: from}, length: end.length + e.length + at, ticks: end.ticks + junctionTicks + at*t.pace(e.to)}
			if stands {
				to = append(to, m)
			} else {
				ends = append(ends, m)
			}
		}
	}
	return to
}
