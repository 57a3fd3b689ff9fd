package routing

import (
	"github.com/dragonfly-trains/trains/plugin/internal/dispatch"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Progress is how far a routed train has got, and is zero for a plain one. It never changes.
type Progress struct {
	// Stops is its timetable, and Next the index of the stop that it is at or is going to.
	Stops []Stop
	Next  int
	Route Route
}

// Route is the way that a train plans to take, as far as its next call or turn.
type Route struct {
	// From is the piece that it is on, and End the reading of its odometer that it will run to.
	From railphysics.Span
	End  float64
	// Crossings are in order, and may start with some that it has passed.
	Crossings []dispatch.Crossing
}

// Progress returns that of the train.
func (j *Journey) Progress() Progress {
	if !j.routed {
		return Progress{}
	}
	p := Progress{Stops: j.state.Stops, Next: j.state.Next}
	if spans := j.engine.Trail().Spans; j.placed() && len(spans) > 0 {
		p.Route.From = spans[len(spans)-1]
		p.Route.Crossings, p.Route.End = j.train.Ahead()
	}
	return p
}
