package dispatch

import "slices"

// This file finds the moves of a joint search: where each train of its crew can stand, and get to from there.

// place is a stand of one train, with what is known about it.
type place struct {
	stand
	body []stretch
	// hops is nil until they are needed.
	hops           []*hop
	refuge, wanted bool
	// ticks is from here to the stop, for the first train.
	ticks float64
}

// hop is a move between places that no train outside the crew prevents.
type hop struct {
	move
	place  int32
	gained []stretch
	price  float64
}

// placeOf returns the index of the place of crew[who] at s.
func (j *jam) placeOf(who int, s stand) int32 {
	t := j.crew[who]
	key := s.key(t.span)
	if i, ok := j.index[who][key]; ok {
		return i
	}
	p := &place{stand: s, body: s.body(nil, t.span), refuge: j.refuge(t, s)}
	p.wanted = overlap(p.body, j.want.track)
	if who == 0 && j.next != nil {
		// Backing out elsewhere may still lead there.
		p.ticks = min(j.ticks(j.next, s), reverseTicks+j.ticks(j.next, s.turned(t.span)), 2*horizonTicks+j.start)
		if len(j.places) == 0 {
			p.ticks = j.ticksEitherWay(j.next, s)
		}
	}
	j.index[who][key], j.places = int32(len(j.places)), append(j.places, p)
	return int32(len(j.places) - 1)
}

// hopsFrom returns what crew[who] can do from a place.
func (j *jam) hopsFrom(who int, p *place) []*hop {
	if p.hops != nil {
		return p.hops
	}
	t := j.crew[who]
	p.hops = []*hop{}
	add := func(m move, price float64) {
		if h := j.newHop(who, m, price); h != nil {
			p.hops = append(p.hops, h)
		}
	}
	for _, m := range j.moves(nil, t, p.stand) {
		add(m, 0)
	}
	switch {
	case t.plain():
	case t.platform(p.stand) != nil || t.mayTurn && p.stand == t.plan[0].to:
		add(t.turn(p.stand), 0)
	case j.back:
		add(t.turn(p.stand), reverseTicks)
	}
	return p.hops
}

// newHop returns m as a hop, or nil if a train outside the crew is parked in its way.
func (j *jam) newHop(who int, m move, price float64) *hop {
	h := &hop{move: m, price: price + m.ticks/2}
	if !m.turn {
		h.gained = m.to.gained(nil, m.length)
	}
	for c := range rivals(nil, h.gained) {
		if c.end() == forever && !slices.Contains(j.crew, c.step.train) {
			return nil
		}
	}
	h.place = j.placeOf(who, m.to)
	return h
}

// obstacle returns the place of another train of the crew that is in the way of h, or nil.
func (j *jam) obstacle(a *arrangement, who int, h *hop) *place {
	for i := range j.crew {
		if p := j.places[a.at[i]]; i != who && overlap(h.gained, p.body) {
			return p
		}
	}
	return nil
}

// closeUp returns a hop that is shorter than h, and ends right behind whatever is in its way. That
// is nil if the train would gain nothing, or would not be clear of the junctions.
func (j *jam) closeUp(a *arrangement, who int, from *place, h *hop) *hop {
	t, w, at := j.crew[who], h.to.way, h.to.at
	if w != from.way || h.to.at < from.at {
		return nil
	}
	for i := range j.crew {
		for _, s := range j.places[a.at[i]].body {
			if i != who && s.on == &w.line.resource && overlap(h.gained, []stretch{s}) {
				at = min(at, min(w.Along(s.from), w.Along(s.to))-clearance)
			}
		}
	}
	m := t.along(from.stand, at)
	if at == h.to.at || m.length < clearance/4 || !m.to.clear(t.span) {
		return nil
	}
	if short := j.newHop(who, m, 0); short != nil && j.obstacle(a, who, short) == nil {
		return short
	}
	return nil
}

// expand offers all that crew[who] can do after s. A train turns only to move off at once, since
// otherwise every arrangement would be tried with each train facing each way.
func (j *jam) expand(s *shunt, who int) {
	for _, h := range j.hopsFrom(who, j.places[s.at[who]]) {
		if !h.turn {
			j.slide(s, who, h)
			continue
		}
		turned := &shunt{arrangement: s.arrangement, cost: s.cost + h.price, who: who, hops: []*hop{h}, prev: s}
		turned.at[who] = h.place
		for _, on := range j.hopsFrom(who, j.places[h.place]) {
			if !on.turn {
				j.slide(turned, who, on)
			}
		}
	}
}

// slide offers the arrangement in which crew[who] has made h, and has then run on along that way as
// far as it can or to its next stop.
func (j *jam) slide(from *shunt, who int, h *hop) {
	s := &shunt{arrangement: from.arrangement, cost: from.cost + shuntTicks, who: who, prev: from}
	t := j.crew[who]
	for {
		j.work--
		blocked := j.obstacle(&s.arrangement, who, h) != nil
		if blocked {
			h = j.closeUp(&s.arrangement, who, j.places[s.at[who]], h)
		}
		if h == nil {
			break
		}
		s.hops, s.at[who], s.cost = append(s.hops, h), h.place, s.cost+h.price
		here := j.places[h.place]
		if blocked || t.platform(here.stand) != nil {
			break
		}
		on := j.hopsFrom(who, here)
		if len(on) == 0 || on[0].turn || on[0].to.way != here.way || on[0].to.at < here.at {
			break
		}
		h = on[0]
	}
	if len(s.hops) > 0 {
		j.offer(s)
	}
}
