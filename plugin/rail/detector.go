package rail

import (
	"math/rand/v2"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/redstone"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// detectorPeriod is how long a lit detector waits before it looks for a cart again.
const detectorPeriod = time.Second

// Press tells the detector at pos that a cart is on it. It does nothing if the
// detector is on already, or if there is none.
func Press(tx *world.Tx, pos cube.Pos) {
	b, _ := tx.BlockLoaded(pos)
	if d, ok := b.(Detector); ok && !d.On {
		d.On = true
		set(tx, pos, d.Track())
	}
}

// Detector is a rail that gives a redstone signal while a cart is on it. Carts
// turn it on with [Press]; it turns itself off.
type Detector struct {
	common

	// Shape is the way the rail lies. It is never a curve.
	Shape railphysics.Shape
	// On is true while the rail gives a signal.
	On bool
}

// Track returns the rail as a cart sees it.
func (d Detector) Track() railphysics.Rail {
	return railphysics.Rail{Kind: railphysics.Detector, Shape: d.Shape, On: d.On}
}

// UseOnBlock lays a detector rail.
func (Detector) UseOnBlock(pos cube.Pos, face cube.Face, _ mgl64.Vec3, tx *world.Tx, user item.User, ctx *item.UseContext) bool {
	return place(railphysics.Detector, pos, face, tx, user, ctx)
}

// NeighbourUpdateTick drops the rail if it has lost its support.
func (d Detector) NeighbourUpdateTick(pos, changed cube.Pos, tx *world.Tx) {
	watcherOf(tx).BlockChanged(tx, changed)
	dropUnsupported(d, pos, tx)
}

// ScheduledTick turns the detector off if its cart has left.
func (d Detector) ScheduledTick(pos cube.Pos, tx *world.Tx, _ *rand.Rand) {
	if occupied(tx, pos) {
		tx.ScheduleBlockUpdate(pos, d, detectorPeriod)
		return
	}
	d.On = false
	set(tx, pos, d.Track())
}

// RandomTick frees a detector that is stuck on with no check pending, as one
// pasted in lit is. It books a check, because going off here and now could cut a
// healthy pulse short.
func (d Detector) RandomTick(pos cube.Pos, tx *world.Tx, _ *rand.Rand) {
	if d.On && !occupied(tx, pos) {
		tx.ScheduleBlockUpdate(pos, d, detectorPeriod)
	}
}

// RedstonePower returns full power on every side while the detector is on.
func (d Detector) RedstonePower(cube.Pos, *world.Tx, cube.Face) int {
	if d.On {
		return redstone.FullPower
	}
	return 0
}

// RedstoneStrongPower passes the signal through the block under the detector.
func (d Detector) RedstoneStrongPower(pos cube.Pos, tx *world.Tx, face cube.Face) int {
	if face != cube.FaceDown {
		return 0
	}
	return d.RedstonePower(pos, tx, face)
}

// BreakInfo returns how the rail is mined and what it drops.
func (Detector) BreakInfo() block.BreakInfo { return breakInfo(Detector{}) }

// EncodeItem returns the vanilla name of the item.
func (Detector) EncodeItem() (name string, meta int16) { return "minecraft:detector_rail", 0 }

// EncodeBlock returns the vanilla name and state of the block.
func (d Detector) EncodeBlock() (string, map[string]any) {
	return "minecraft:detector_rail", properties(d.Track())
}

// Hash identifies the block and its state.
func (d Detector) Hash() (uint64, uint64) { return hashDetector, stateHash(d.Shape, d.On) }

// occupied reports whether a cart is on the detector at pos.
func occupied(tx *world.Tx, pos cube.Pos) bool {
	return cartsOf(tx).CartWithin(tx, redstone.DetectorBox.Translate(pos.Vec3()))
}
