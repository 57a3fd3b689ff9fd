package station

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/redstone"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Signal reads the redstone at a sign, if all the land that it could come from is loaded.
func Signal(tx *world.Tx, sign cube.Pos) track.Signal {
	for _, dx := range [...]int{-redstone.Reach, redstone.Reach} {
		for _, dz := range [...]int{-redstone.Reach, redstone.Reach} {
			if !terrain.Loaded(tx, terrain.ChunkOf(sign.Add(cube.Pos{dx, 0, dz}))) {
				return track.SignalUnknown
			}
		}
	}
	if redstone.Signalled(tx, sign) {
		return track.SignalOn
	}
	return track.SignalOff
}

// NeedsLand returns the sign whose land has to be loaded before the train can tell whether
// it may leave, if there is one.
func (c *Call) NeedsLand() (sign cube.Pos, ok bool) { return c.Sign, c.unsure }

// held reports whether a signal keeps t at its sign. One that t itself causes by standing
// there does not, since it would never end.
func (c *Call) held(tx *vehicle.Tx, t *locomotive.Engine) bool {
	if live := Signal(tx.Tx, c.Sign); live != track.SignalUnknown {
		c.signalled = live == track.SignalOn && !signalledOnlyBy(tx.Tx, c.Sign, t)
		return c.signalled
	}
	if remembered, _ := tx.Track().Sign(c.Sign); remembered.Signal == track.SignalOff && !c.signalled {
		return false
	}
	// Memory does not tell whose signal it is, so that takes one look.
	c.unsure = !c.signalled
	return true
}

func signalledOnlyBy(tx *world.Tx, sign cube.Pos, t *locomotive.Engine) bool {
	boxes := make([]cube.BBox, len(t.Carts()))
	for i, c := range t.Carts() {
		boxes[i] = railphysics.Box(c.Position())
	}
	return redstone.SignalledOnlyBy(tx, sign, boxes)
}
