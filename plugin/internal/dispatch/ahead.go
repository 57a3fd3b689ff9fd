package dispatch

// Ahead returns the way that t plans to take, as far as its next call or turn: the junctions
// on it, and the reading at which it ends. t must be placed.
func (t *Train) Ahead() (crossings []Crossing, end float64) {
	end = t.plan[0].reading
	for i, s := range t.plan[1:] {
		if s.turn || i > 0 && t.plan[i].call {
			break
		}
		crossings, end = s.crossings(crossings), s.reading
	}
	return crossings, end
}
