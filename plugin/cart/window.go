package cart

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
)

// open shows p the inventory of c.
func (c *Cart) open(p *player.Player) {
	client := c.yard.hub.Client(p)
	if client == nil {
		return
	}
	if w := client.Open(p.Tx(), &c.actor, c.cargo.inv, cube.PosFromVec3(p.Position())); w != nil {
		c.cargo.windows = append(c.cargo.windows, w)
		c.engage()
	}
}

func (h *cargo) watched() bool { return h != nil && len(h.windows) > 0 }

// checkWindows shuts the windows of players who can no longer reach c.
func (c *Cart) checkWindows() {
	if c.cargo.watched() {
		// A player may drop something out of the window.
		c.yard.land.Mark(c.chunk)
		c.cargo.windows = slices.DeleteFunc(c.cargo.windows, func(w *wire.Window) bool { return !w.Check(c.yard.tx) })
	}
}

func (c *Cart) closeWindows() {
	if c.cargo.watched() {
		for _, w := range c.cargo.windows {
			w.Close()
		}
		c.cargo.windows = nil
	}
}
