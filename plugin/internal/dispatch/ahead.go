package dispatch

// route is the way that a train plans to take, as far as its next call or turn. The map asks for that of
// every train several times a second, so it is kept until the plan changes or the train gets to its end.
type route struct {
	known     bool
	crossings []Crossing
	end       float64
}

// Ahead returns the way that t plans to take, as far as its next call or turn: the junctions
// on it, which never change, and the reading at which it ends. t must be placed.
func (t *Train) Ahead() (crossings []Crossing, end float64) {
	r, from := &t.route, t.plan[0].reading
	if !r.known || r.end < from+touching {
		*r = t.traceRoute()
	}
	for len(r.crossings) > 0 && r.crossings[0].Reading < from-touching {
		r.crossings = r.crossings[1:]
	}
	return r.crossings, r.end
}

func (t *Train) traceRoute() route {
	r := route{known: true, end: t.plan[0].reading}
	for i, s := range t.plan[1:] {
		if s.turn || i > 0 && t.plan[i].call {
			break
		}
		r.crossings, r.end = s.crossings(r.crossings), s.reading
	}
	return r
}
