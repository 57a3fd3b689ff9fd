package ui

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
)

// PressStop answers the cab as p.
func (c Cab) PressStop(p *player.Player) { c.checked(owner.Stop, c.stop)(p) }

// OpenGoTo shows p the stations.
func (c Cab) OpenGoTo(p *player.Player) { c.openGoTo(p) }

// OpenTimetable shows p the stops.
func (c Cab) OpenTimetable(p *player.Player) { c.openTimetable(p) }

// Line returns what riders were last sent.
func (d *Display) Line() string { return d.text().String() }
