package dispatch

import (
	"slices"
)

const (
	// maxLook is the most lines that are looked at for a bypass, and maxWayOut for a way out.
	maxLook, maxWayOut = 256, 48
	// shortBypass is the most lines in the other leg of a loop, or the other track of a double line.
	shortBypass = 3

	// What it costs to be parked, in ticks: where the bypass is long or taken, at a platform, on the wrong side of a
	// double line, and in no refuge.
	noBypassTicks, platformTicks, wrongSideParkingTicks, exposedTicks = 150, 100, 400, 600
)

// bypass returns the fewest other lines that join the ends of l, or nil if it has none.
func (g *graph) bypass(l *line) []*line {
	if l.bypassOf == g.version {
		return l.bypass
	}
	stirred := func(on *line) bool { return on.stirredIn > l.bypassOf }
	if l.bypassOf == 0 || stirred(l) || slices.ContainsFunc(l.bypass, stirred) {
		l.bypass = g.findBypass(l)
	}
	l.bypassOf = g.version
	return l.bypass
}

func (g *graph) findBypass(l *line) []*line {
	if l.stub() {
		return nil
	}
	type reached struct {
		way    *way
		before int
	}
	// Going round from one end, a train comes back in at the other.
	seen := append(make([]reached, 0, maxLook), reached{&l.ways[0], -1})
	g.walks++
	for i := 0; i < len(seen) && i < maxLook; i++ {
		g.work--
		for _, e := range g.exits(seen[i].way) {
			if !e.open && !e.lies {
				continue
			}
			if e.to == &l.ways[0] {
				path := []*line{}
				for ; i > 0; i = seen[i].before {
					path = append(path, seen[i].way.line)
				}
				return path
			}
			if e.to.line != l && e.to.walk != g.walks {
				e.to.walk, seen = g.walks, append(seen, reached{e.to, i})
			}
		}
	}
	return nil
}

// looped reports whether other trains can get past l close by.
func (g *graph) looped(l *line) bool { return g.bypass(l) != nil && len(l.bypass) <= shortBypass }

// passable reports whether l is looped, with no train but t parked on its bypass.
func (g *graph) passable(t *Train, l *line, p *parking) bool {
	return g.looped(l) && !slices.ContainsFunc(l.bypass, func(l *line) bool { return !p.free(l, t) })
}

// terminus reports whether s is a stop of t with nothing beyond it that another train could want.
func (t *Train) terminus(s stand) bool {
	if !s.way.line.stub() {
		return false
	}
	p := t.platform(stand{way: s.way, at: s.at})
	if t.plain() {
		return p != nil && p.Turn || s.way.junction == nil && s.at > s.way.Length-clearance
	}
	if p == nil || t.barred && p.Station.IsMouth() {
		return false
	}
	first, last := s.way.Platforms[0], s.way.Platforms[len(s.way.Platforms)-1]
	ways := &s.way.line.ways
	return ways[1].junction == nil && first.Station == p.Station || ways[0].junction == nil && last.Station == p.Station
}

// refuge reports whether t is in no other train's way at s.
func (g *graph) refuge(t *Train, s stand) bool {
	return s.clear(t.span) && (t.terminus(s) || g.bypass(s.way.line) != nil)
}

// parkingTicks returns what it costs others that t is parked in the refuge s.
func (g *graph) parkingTicks(t *Train, s stand, p *parking) (ticks float64) {
	if !s.way.line.stub() && !g.passable(t, s.way.line, p) {
		ticks += noBypassTicks
	}
	if g.againstTraffic(t, move{to: s, ticks: 1}) {
		ticks += wrongSideParkingTicks
	}
	for _, platform := range s.way.Platforms {
		if at := s.way.Along(platform.At); at < s.at+clearance && at > s.at-t.span-clearance {
			return ticks + platformTicks
		}
	}
	return ticks
}

// parked is a train at the end of its plan.
type parked struct {
	train *Train
	stand
}

// parking says where the trains will be when their plans have ended.
type parking struct {
	// empty leaves every train out, and without some.
	empty   bool
	without []*Train
	// moved are where a search has put them.
	moved []parked
}

// on yields the trains other than t whose locomotives are parked on l.
func (p *parking) on(l *line, t *Train) func(yield func(parked) bool) {
	return func(yield func(parked) bool) {
		if p.empty {
			return
		}
		for _, c := range l.claims {
			s := c.step
			if c.stays && s.leave == forever && s.to.way.line == l && s.train != t && !slices.Contains(p.without, s.train) && !yield(parked{s.train, s.to}) {
				return
			}
		}
		for _, m := range p.moved {
			if m.way.line == l && m.train != t && !yield(m) {
				return
			}
		}
	}
}

func (p *parking) free(l *line, t *Train) bool {
	for range p.on(l, t) {
		return false
	}
	return true
}

// wayOut reports whether t can leave the refuge s without any train having to back out.
func (g *graph) wayOut(t *Train, s stand, p *parking) bool {
	if t.terminus(s) {
		if s.way.junction == nil {
			s = s.turned(t.span)
		}
		return s.way.junction == nil || g.leaves(t, s, p)
	}
	return g.leaves(t, s, p) || !t.plain() && t.platform(s) != nil && g.leaves(t, s.turned(t.span), p)
}

// leaves reports whether t can drive on from s to another refuge, or else be passed by the
// trains that it would meet head-on.
func (g *graph) leaves(t *Train, s stand, p *parking) bool {
	own := s.way.line
	for other := range p.on(own, t) {
		if other.way == s.way.back && own.Length-other.at > s.at {
			return false
		}
	}
	passable := g.passable(t, own, p)

	seen := append(make([]*way, 0, maxWayOut+1), s.way)
	for i := 0; i < len(seen); i++ {
		g.work--
		for _, e := range g.exits(seen[i]) {
			w := e.to
			switch {
			case !t.takes(e):
				continue
			case w == s.way && (t.plain() || !g.looped(own)) || len(seen) > maxWayOut:
				return true
			case w.line == own || slices.Contains(seen, w):
				continue
			}
			if own.stub() && (w.junction == nil || t.endsOn(w)) {
				// From a terminus, it is enough that nobody is waiting in the way.
				return true
			}
			ends, facing := t.endsOn(w), false
			for other := range p.on(w.line, t) {
				if other.way == w && !ends {
					continue
				}
				if passable && !g.runsOnto(other, s.way.back) {
					return true
				}
				facing = true
			}
			if facing {
				continue
			}
			if ends || g.looped(w.line) && w.Length >= t.span+2*clearance && p.free(w.line, t) && !slices.Contains(own.bypass, w.line) {
				return true
			}
			seen = append(seen, w)
		}
	}
	return false
}

// endsOn reports whether t has business on w, and goes no further than that.
func (t *Train) endsOn(w *way) bool {
	for i := range w.Platforms {
		if p := &w.Platforms[i]; t.stopsAt(p) && (t.plain() && p.Turn || w.junction == nil) {
			return true
		}
	}
	return t.plain() && w.junction == nil
}

// runsOnto reports whether p is a plain train whose path soon takes it along w.
func (g *graph) runsOnto(p parked, w *way) bool {
	if !p.train.plain() {
		return false
	}
	s := p.stand
	for range maxWayOut {
		if s.way == w {
			return true
		}
		g.work--
		turns := false
		for _, platform := range s.way.Platforms {
			turns = turns || platform.Turn && s.way.Along(platform.At) > s.at-touching
		}
		if turns {
			s = stand{way: s.way.back, at: s.way.Length}
			continue
		}
		exits := g.exits(s.way)
		i := slices.IndexFunc(exits, p.train.takes)
		if i < 0 {
			return false
		}
		s = stand{way: exits[i].to}
	}
	return false
}
