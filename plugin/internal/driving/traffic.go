package driving

import (
	"github.com/dragonfly-trains/trains/plugin/internal/headway"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// brakeOnSight brakes for the first cart of another train on the track ahead. It serves
// while trains keep no distance, and so claim no track.
func (c *Controls) brakeOnSight(tx *vehicle.Tx, ahead *headway.Lookahead) {
	e := c.engine
	head := e.Trail().Head
	for i := range ahead.Spans {
		s := &ahead.Spans[i]
		if s.Centre() <= head {
			continue
		}
		// A train that crosses the cell may have no cart's middle in it.
		for _, other := range tx.Carts.Within(railphysics.Box(s.At(s.Length() / 2))) {
			if loco := other.Locomotive(); loco != nil && loco != e.Locomotive() {
				e.Yield(loco.ID(), headway.Approach(s.Start-head-headway.Gap))
				return
			}
		}
	}
}
