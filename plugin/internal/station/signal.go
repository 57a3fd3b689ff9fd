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

// lookTicks is how long before the end of its wait a train asks for the land at its sign.
const lookTicks = 10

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
	c.unsure = c.mustLook(tx)
	return c.signalled || c.unsure
}

// mustLook reports whether only the land itself can tell if a signal holds the train. Memory
// does not know whose one is, and either it or the train may have seen the sign last.
func (c *Call) mustLook(tx *vehicle.Tx) bool {
	remembered, _ := tx.Track().Sign(c.Sign)
	return (remembered.Signal != track.SignalOff) != c.signalled
}

func signalledOnlyBy(tx *world.Tx, sign cube.Pos, t *locomotive.Engine) bool {
	boxes := make([]cube.BBox, len(t.Carts()))
	for i, c := range t.Carts() {
		boxes[i] = railphysics.Box(c.Position())
	}
	return redstone.SignalledOnlyBy(tx, sign, boxes)
}
