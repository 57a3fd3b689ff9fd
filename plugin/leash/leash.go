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
	// due is the tick of the next refresh.
	due int64
}

// Update puts each of carts on a leash to the one before it, if revision or the settings
// have changed since the last time or a refresh is due.
func (ch *Chain) Update(tx *vehicle.Tx, carts []*vehicle.Cart, revision int) {
	now, settings := tx.Tick(), tx.Rules.Leash
	if ch.revision == revision && ch.settings == settings && now < ch.due {
		return
	}
	// Different trains fall due in different ticks.
	*ch = Chain{revision, settings, now + refreshTicks - (now+carts[0].ID())%refreshTicks}
	for i, c := range carts[1:] {
		if settings.Enabled {
			c.SetLeash(vehicle.Leash{Holder: carts[i], Knot: settings.Style != config.Direct, Shown: now})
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
