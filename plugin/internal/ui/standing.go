package ui

import (
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// standing is what a train is doing and why, without anything that changes from tick to tick.
type standing struct {
	status               locomotive.Status
	station, destination string
	waitingFor           int64
	problem              locomotive.Problem
	holdup               locomotive.Holdup
}

func standingOf(s locomotive.Summary) standing {
	return standing{s.Status, s.Station, s.Destination, s.WaitingFor, s.Problem, s.Holdup}
}

// underWay reports whether nothing holds the train up.
func (s standing) underWay() bool {
	return s.status == locomotive.Running || s.status == locomotive.Approaching || s.status == locomotive.Driven
}

func (s standing) text() lang.Text {
	status := lang.Status(s.status)
	switch {
	case s.status == locomotive.AtStation && s.station != "":
		status = lang.StandingAt(s.station)
	case s.status == locomotive.Stuck && s.problem.Err() != nil:
		return lang.StatusBecause(status, lang.Explain(s.problem.Err()))
	case s.waitingFor != 0:
		status = lang.WaitingForTrain(s.waitingFor)
	}
	if err := s.holdup.Err(); err != nil {
		return lang.StatusHeldUp(status, lang.Explain(err))
	}
	if s.destination != "" {
		return lang.BoundFor(status, s.destination)
	}
	return status
}
