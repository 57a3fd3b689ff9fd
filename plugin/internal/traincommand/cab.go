package traincommand

import (
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
)

// openCab is a bare /train from a seat, which may be too far from the locomotive to click it.
type openCab struct{ railway }

func (c openCab) Allow(src cmd.Source) bool {
	p, ok := src.(*player.Player)
	if ok {
		_, ok = c.host.CabOf(p)
	}
	return ok
}

func (c openCab) Run(src cmd.Source, _ *cmd.Output, _ *world.Tx) {
	p := src.(*player.Player)
	if cab, ok := c.host.CabOf(p); ok {
		cab.Open(p)
	}
}
