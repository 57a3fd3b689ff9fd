package ui

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// PressStop answers the cab of t as p.
func PressStop(p *player.Player, t *locomotive.Train) {
	controls{t, func() bool { return true }}.Submit(p, stop, p.Tx())
}
