package routing

import (
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// This file keeps a train at a station until the host lets it go, however its call ends.

// MayDepart reports whether the host lets the train leave a station. One that holds it is asked
// again each second.
func (j *Journey) MayDepart(tx *vehicle.Tx, name string) bool {
	c := j.control
	h := c.handler()
	if h == nil || c.now < j.stop.askAt {
		return h == nil
	}
	ctx := tx.Event()
	h.HandleDepart(ctx, j.engine.Train(), name)
	if ctx.Cancelled() {
		j.stop.askAt = c.now + vehicle.TicksPerSecond
		return false
	}
	j.stop.leaving = ""
	return !j.engine.Locomotive().Dead()
}

// Station returns the name of the one that the train stands at, if any.
func (j *Journey) Station() string {
	switch {
	case j.routed && j.state.Calling:
		return j.state.Stops[j.state.Next].Station
	case j.call.Standing:
		return j.call.Station()
	}
	return j.stop.leaving
}

// Leaving reports whether the train's call has been cut short, and the host has yet to let it go.
func (j *Journey) Leaving() bool { return j.stop.leaving != "" }

// resetAt is reset for a train that has been given new orders at a station, or at none if that is empty.
func (j *Journey) resetAt(station string) {
	j.reset()
	// A plain train that stays plain goes on with its call.
	if !j.call.Standing && j.control.handler() != nil {
		j.stop.leaving = station
	}
}
