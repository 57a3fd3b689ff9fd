package routing

import (
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/dispatch"
	"github.com/dragonfly-trains/trains/plugin/internal/freight"
	"github.com/dragonfly-trains/trains/plugin/internal/station"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// slack is how far two readings may differ and still be the same place, in blocks.
	slack = 0.002
	// maxStride is more than any train runs in a tick, in blocks.
	maxStride = 16
	// retryTicks is the time between looks for a train that was on no known track, or rolled backwards.
	retryTicks = 10
	// longStopTicks is the wait beyond which others are told at once to plan around a train.
	longStopTicks = 600
)

// Journey is one train's part in routing. It must not be copied once it has joined a Control.
type Journey struct {
	control *Control
	engine  *locomotive.Engine
	// call is what stops it at signs while it is plain.
	call *station.Call

	// revision, turns, head and pos are the train's, as last seen.
	revision, turns int
	head            float64
	pos             mgl64.Vec3
	// routed is set while it has a timetable and timetables are on.
	routed, watched bool

	// train is nil unless the dispatcher has it. section is where it was last found.
	train   *dispatch.Train
	section *track.Section
	retryAt int
	order   dispatch.Order
	// waited is set if that order fell short for the sake of another train.
	waited bool

	state    State
	stop     stop
	trade    freight.Trade
	steering steering
	via      via
	driving  driving
	timing   timing
	sighting sighting
	problem  locomotive.Problem
	trouble  dispatch.Trouble
}

// Join makes j the journey of a new plain train.
func (j *Journey) Join(c *Control, e *locomotive.Engine, call *station.Call) {
	j.control, j.engine, j.call = c, e, call
	c.journeys = append(c.journeys, j)
	j.watch()
}

// Leave ends j, whose train has gone.
func (j *Journey) Leave() {
	c := j.control
	j.withdraw()
	j.dropPermit()
	j.routed = false
	c.abandoned, j.state = append(c.abandoned, j.state.Points...), State{}
	c.journeys = slices.DeleteFunc(c.journeys, func(other *Journey) bool { return other == j })
}

// Routed reports whether the train runs by a timetable.
func (j *Journey) Routed() bool { return j.routed }

func (j *Journey) watch() {
	if !j.watched {
		j.watched, j.control.watched = true, append(j.control.watched, j)
	}
}

// reset has the train taken up afresh, as routed or plain.
func (j *Journey) reset() {
	j.withdraw()
	j.routed, j.retryAt = j.control.mode.routed && len(j.state.Stops) > 0 && !j.driving.on, 0
	if j.routed || j.driving.on {
		*j.call = station.Call{}
	}
	if !j.routed {
		j.dropPermit()
	}
	j.watch()
}

// withdraw takes the train from the dispatcher.
func (j *Journey) withdraw() {
	if j.train != nil {
		j.control.dispatcher.Remove(j.train)
	}
	j.setSection(nil)
	j.via = via{permit: j.via.permit}
	j.train, j.order, j.problem, j.trouble = nil, dispatch.Order{}, locomotive.Problem{}, dispatch.Trouble{}
}

// Describe adds to s what only routing knows.
func (j *Journey) Describe(s *locomotive.Summary) {
	s.Station, s.Problem = j.Station(), j.problem
	if !j.routed {
		return
	}
	if j.Trading() {
		s.Holdup = j.trade.Holdup()
	}
	next := j.state.Next
	if j.state.Calling {
		next = (next + 1) % len(j.state.Stops)
	}
	if j.state.Calling && s.Status == locomotive.Approaching {
		// It has arrived in this very tick.
		s.Status = locomotive.AtStation
	}
	if !j.state.stays() {
		s.Destination = j.state.Stops[next].Station
	}
}
