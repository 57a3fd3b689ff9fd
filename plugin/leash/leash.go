// Package leash draws the leashes between the carts of a train. The plugin's own tick
// drives it, and hosts have no use for it.
package leash

import (
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

const (
	// refreshTicks is how often a leash is sent again, for a client that missed it.
	refreshTicks = 20
	// staleTicks is how long a leash outlives the last time that it was shown.
	staleTicks = 60
)

// Chain is the leashes of one train. Its zero value has shown none.
type Chain struct {
	revision int
	settings config.Leash
}

// Update puts each of carts on a leash to the one before it, if revision or the settings
// have changed since the last time or a refresh is due.
func (ch *Chain) Update(tx *vehicle.Tx, carts []*vehicle.Cart, revision int) {
	// Different trains fall due in different ticks.
	now, due := Chain{revision, tx.Rules.Leash}, (tx.Tick()+carts[0].ID())%refreshTicks == 0
	if *ch == now && !due {
		return
	}
	*ch = now
	for i, c := range carts[1:] {
		if now.settings.Enabled {
			c.SetLeash(vehicle.Leash{Holder: carts[i], Knot: now.settings.Style != config.Direct, Shown: tx.Tick()})
		} else {
			Release(c)
		}
	}
}

// Release takes c off its leash.
func Release(c *vehicle.Cart) { c.SetLeash(vehicle.Leash{}) }

// Expire takes c off a leash that nothing has shown for three seconds.
func Expire(tx *vehicle.Tx, c *vehicle.Cart) {
	if l := c.Leash(); l.Holder != nil && tx.Tick()-l.Shown >= staleTicks {
		Release(c)
	}
}
