package routing

import (
	"cmp"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/player/title"
	"github.com/dragonfly-trains/trains/plugin/internal/dispatch"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/station"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/timetable"
)

// stop is what is not saved of a train's call at a station.
type stop struct {
	// askAt is when a host that has held the train is next asked about it.
	askAt int
	// leaving is the station of a call that was cut short, until the host has let the train go.
	leaving string
	// told is the holdup that riders last heard of. A slow farm brings it back after every item.
	told locomotive.Holdup
	// stuck is the problem that they last heard of.
	stuck standstill
}

// standstill is a problem, and the reading of the odometer when the train had it.
type standstill struct {
	problem locomotive.Problem
	head    float64
}

// Serve does what is due once the train has moved. Handlers run here, and may do anything.
func (j *Journey) Serve(tx *vehicle.Tx) {
	if len(j.crossings()) > 0 || len(j.state.Points) > 0 {
		j.workPoints(tx)
	}
	if j.routed {
		j.keepTime()
	}
	if j.Leaving() {
		j.MayDepart(tx, j.stop.leaving)
	}
	switch {
	case j.engine.Locomotive().Dead():
	case !j.routed:
		j.call.Serve(tx, j.engine, j)
	case j.state.Calling:
		j.stay(tx)
	case j.placed():
		j.act(tx)
	}
	if j.watched && !j.engine.Locomotive().Dead() {
		j.report(tx)
	}
}

// act has a routed train call or turn, if it has come to the place for that.
func (j *Journey) act(tx *vehicle.Tx) {
	e, o := j.engine, j.order
	if e.Locomotive().Speed() > 0 {
		j.state.MayTurn = false
	}
	short := !o.Arrived && station.AsNearAsItGets(e, o.Limit)
	if !o.Arrived && !short {
		return
	}
	switch o.Then {
	case dispatch.Turn:
		// Turning a parked train would take its locomotive off the rail that restarts it.
		if e.Fire().Lit {
			e.Turn(tx)
		}
	case dispatch.Call:
		p, ok := j.train.Platform()
		switch {
		case !ok:
			j.train.Lift()
		case !p.Station.IsMouth():
			if short {
				j.train.Lift()
			}
			s := &j.state
			s.Calling, s.Sign, s.SignWait = true, p.Sign, ticks(p.Wait)
			j.begin(0)
			j.Arrive(tx, s.Stops[s.Next].Station)
		case o.Arrived:
			// Near will not do for a portal.
			j.facePortal(tx)
		}
	}
}

func ticks(d time.Duration) int { return int(d * vehicle.TicksPerSecond / time.Second) }

// step returns what the train is doing at its stop, and reports false once it has done all.
func (j *Journey) step() (timetable.Step, bool) {
	steps := j.state.Stops[j.state.Next].Steps
	if j.state.Step >= len(steps) {
		return timetable.Step{}, false
	}
	return steps[j.state.Step], true
}

// begin starts the step of the train's stop at index i.
func (j *Journey) begin(i int) {
	s := &j.state
	s.Step, s.Wait = i, 0
	j.trade.Begin()
	switch step, ok := j.step(); {
	case ok && step.Action == timetable.Wait:
		s.Wait = ticks(step.Duration)
	case ok && step.Action != timetable.Signal || !ok && i == 0:
		s.Wait = s.SignWait
	}
}

// stay counts a tick of a routed train's call, and ends it once all is done.
func (j *Journey) stay(tx *vehicle.Tx) {
	s := &j.state
	if s.Once {
		return
	}
	if j.Trading() {
		j.work(tx)
		return
	}
	if s.Wait > 0 {
		s.Wait--
		return
	}
	if step, ok := j.step(); ok {
		if step.Action != timetable.Signal || j.signalled(tx) {
			j.begin(s.Step + 1)
		}
		return
	}
	if s.stays() && j.atPlatform() {
		s.Next = (s.Next + 1) % len(s.Stops)
		j.begin(0)
		return
	}
	// A handler that changes the timetable ends the call itself.
	if !j.engine.Fire().Lit || !j.MayDepart(tx, j.state.Stops[s.Next].Station) || !s.Calling {
		return
	}
	s.Calling, s.Next = false, (s.Next+1)%len(j.state.Stops)
	if j.train != nil {
		j.control.dispatcher.Depart(j.train)
	}
}

// Pausing reports whether the train is at a step that only takes time, or whose signal has come.
func (j *Journey) Pausing() bool {
	if !j.routed || !j.state.Calling || j.state.Once {
		return false
	}
	step, ok := j.step()
	if ok && step.Action == timetable.Signal {
		s, _ := j.control.keeper.Memory().Sign(j.state.Sign)
		return s.Signal == track.SignalOn
	}
	return ok && step.Action == timetable.Wait
}

// atPlatform reports whether the train is still beside a sign of its stop.
func (j *Journey) atPlatform() bool {
	if !j.placed() {
		return false
	}
	_, ok := j.train.Platform()
	return ok
}

// signalled reports whether there is a signal at the sign of the train's stop, or that sign has gone.
func (j *Journey) signalled(tx *vehicle.Tx) bool {
	remembered, ok := tx.Track().Sign(j.state.Sign)
	if live := station.Signal(tx.Tx, j.state.Sign); live != track.SignalUnknown {
		remembered.Signal = live
	}
	return remembered.Signal == track.SignalOn || !ok && tx.Track().Chunk(terrain.ChunkOf(j.state.Sign)) != nil
}

// Arrive tells the riders and the host that the train has come to a station.
func (j *Journey) Arrive(tx *vehicle.Tx, name string) {
	j.stop = stop{}
	riders := slices.Collect(j.engine.Riders(tx))
	for _, p := range riders {
		p.SendTitle(title.New(name))
	}
	if h := j.control.handler(); h != nil {
		h.HandleArrive(tx.Tx, j.engine.Train(), name, riders)
	}
}

// report tells the riders and the host of a problem that is new.
func (j *Journey) report(tx *vehicle.Tx) {
	c := j.control
	var trouble dispatch.Trouble
	if j.placed() && !j.driving.on {
		trouble = j.train.Trouble()
	}
	// The rest of the way may be about to be found.
	if trouble == j.trouble && !j.via.unreported || trouble.Kind != dispatch.NoTrouble && (c.keeper.Pending() || c.uncharted()) {
		return
	}
	if trouble.Kind == dispatch.NoPlatform && j.rebind() {
		return
	}
	known := j.problem
	j.trouble, j.problem, j.via.unreported = trouble, j.problemOf(trouble), false
	if j.problem == known || j.problem.Kind == locomotive.NoProblem {
		return
	}
	// Points on a redstone clock bring a problem back with every beat.
	if now := (standstill{j.problem, j.engine.Trail().Head}); now != j.stop.stuck {
		j.stop.stuck = now
		j.TellStuck(tx, j.problem)
	}
}

// TellStuck tells the riders and the host of a problem.
func (j *Journey) TellStuck(tx *vehicle.Tx, problem locomotive.Problem) {
	for p := range j.engine.Riders(tx) {
		p.Message(lang.TrainStuck(lang.Explain(problem.Err())).For(p))
	}
	if h := j.control.handler(); h != nil {
		h.HandleStuck(tx.Tx, j.engine.Train(), problem)
	}
}

func (j *Journey) problemOf(t dispatch.Trouble) (p locomotive.Problem) {
	switch t.Kind {
	case dispatch.NoTrouble:
		return p
	case dispatch.NoPlatform:
		p.Kind = locomotive.NoPlatform
		if j.abroad() {
			p = cmp.Or(j.via.gap, locomotive.Problem{Kind: locomotive.NoPortal})
		}
	case dispatch.TrackEnds:
		p.Kind, p.Pos = locomotive.TrackEnds, t.End
	case dispatch.NoRoute:
		p.Kind = locomotive.NoRoute
	case dispatch.Crowded:
		p.Kind, p.Pos = locomotive.Crowded, j.control.network.Pos(t.Loop)
	}
	if p.Kind == locomotive.TrackEnds {
		if end, ok := j.control.endBeyond(p.Pos); ok {
			p.Kind, p.Pos = locomotive.FarTrackEnds, end
		}
	}
	if j.routed {
		p.Station = j.state.Stops[j.state.Next].Station
	}
	return p
}
