package ui

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// PressStop answers the cab of t as p.
func PressStop(p *player.Player, t *locomotive.Train) {
	c := cab{t, func() bool { return true }}
	c.button(lang.CabStop, c.stop).press(p)
}
