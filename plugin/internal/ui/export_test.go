package ui

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
)

// PressStop answers the cab as p.
func (c Cab) PressStop(p *player.Player) { c.checked(owner.Stop, c.stop)(p) }
