package dispatch

// TicksToCall estimates the running time from where t is to its next call. It reports false
// if its plan does not reach that far.
func (t *Train) TicksToCall() (ticks float64, ok bool) {
	for i, s := range t.plan {
		if i > 0 && s.length > 0 {
			ticks += s.ticks * min(max((s.reading-t.head)/s.length, 0), 1)
		}
		if s.call {
			return ticks, true
		}
	}
	return 0, false
}
