package dispatch

import "github.com/dragonfly-trains/trains/plugin/internal/track"

// bar keeps a train from its next stop, for a reason that the dispatcher cannot see: the line
// beyond a portal may be in use. The train goes as far as the last refuge on its way.
type bar struct {
	// barred is set while it is kept away, and drawnUp once its plan can get it no closer.
	barred, drawnUp bool
}

// Bar keeps t from its next stop until Unbar. It comes after SetStops.
func (t *Train) Bar() { t.bar = bar{barred: true} }

// Unbar lets t go on to its next stop.
func (t *Train) Unbar() {
	t.bar, t.request = bar{}, request{fresh: true}
	if t.Placed() {
		t.planCall()
	}
}

// DrawnUp reports whether t, which is barred, will have to stop unless it is unbarred soon.
func (t *Train) DrawnUp() bool { return t.drawnUp }

// Way returns the one that t, which must be placed, has last been known to be on.
func (t *Train) Way() track.Way { return t.plan[0].to.way.Way }

// Sheltered reports whether t, which must be placed, is in no other train's way.
func (d *Dispatcher) Sheltered(t *Train) bool { return d.refuge(t, t.plan[0].to) }

// Bypassed reports whether trains can get past one that stands on s.
func (d *Dispatcher) Bypassed(s *track.Section) bool {
	return d.looped(d.way(track.Way{Section: s}).line)
}

// drawUp is serve for a train that is barred. One that stays so gets out of the way.
func (d *Dispatcher) drawUp(t *Train) {
	steps, refused := len(t.plan), t.drawnUp
	d.creep(t, goal{onward: true})
	t.drawnUp = len(t.plan) == steps
	if refused && t.drawnUp && !d.refuge(t, t.last().to) && !d.extend(t, goal{}) {
		d.extend(t, goal{back: true})
	}
	t.request = request{tryAt: d.now + soonTicks}
	if t.drawnUp {
		t.tryAt = d.now + laterTicks
	}
}
