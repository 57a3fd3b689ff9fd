package cart

import (
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Shelve takes carts whose State has been kept out of y, and drops nothing. Their
// entities go once the transaction is over, as Dragonfly may be ranging over them.
func (y *Yard) Shelve(carts ...*Cart) {
	for _, c := range carts {
		y.drop(c)
	}
	y.tx.Defer(func(tx *world.Tx) {
		// Both may still point at the last cart to move.
		y.traffic, y.drive = traffic{}, railphysics.Drive{}
		for _, c := range carts {
			c.despawn(tx)
		}
	})
}

// discard takes c out of y and out of the world, and drops nothing.
func (y *Yard) discard(c *Cart) {
	y.drop(c)
	c.despawn(y.tx)
}

// drop takes c out of y, and leaves its entity alone.
func (y *Yard) drop(c *Cart) {
	if c.removed {
		return
	}
	c.removed = true
	c.Eject(y.tx)
	c.closeWindows()
	c.unfile()
	y.slots.Remove(c.slot)
	y.hub.Retire(&c.actor)
	if c.kind == Hopper {
		y.hoppers--
	}
	y.count, y.shuffled = y.count-1, true
	c.fuel = y.host.Removed(c)
	if y.count == 0 {
		// No tick will come to tidy up.
		y.carts, y.loose, y.busy, y.found, y.walkers = nil, nil, nil, nil, nil
		y.land.Clear()
	}
}

// FuelLeft returns what a furnace cart that has left its Yard still held.
func (c *Cart) FuelLeft() time.Duration { return c.fuel }
