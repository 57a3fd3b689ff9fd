package cart

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
)

// Prompt returns the button with which p can click c on a touch screen, if any.
func (c *Cart) Prompt(p *player.Player) wire.Prompt {
	held, _ := p.HeldItems()
	switch {
	case c.kind == Furnace:
		return wire.Feed
	case c.cargo != nil:
		return wire.Open
	case c.kind == TNT && c.yard.rules.TNT && !c.Primed() && kindles(held):
		return wire.Ignite
	case c.vacant() && c.canCarry(p) && !p.Sneaking():
		return wire.Ride
	}
	return wire.NoPrompt
}
