package headway

import "github.com/dragonfly-trains/trains/plugin/railphysics"

// Hold claims spans for a train that is about to be put on them, and whose readings start at
// zero. If another train has any of them, it claims none and returns the ID of that one.
func (l *Line) Hold(c *Claims, id int64, spans []railphysics.Span) (blocker int64, ok bool) {
	l.enrol(c)
	// With all of them ahead of it, it takes none from another, and gives them up to the train itself.
	c.id, c.head, c.rear = id, -1, -1
	for i := range spans {
		if _, other := l.take(c, &spans[i]); other != nil {
			l.Release(c)
			return other.id, false
		}
	}
	return 0, true
}
