package rail

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// Activator is a rail that sets off the carts that cross it while it is on. A
// signal carries eight rails along a run of activator rails.
type Activator struct {
	common
	chained

	// Shape is the way the rail lies. It is never a curve.
	Shape railphysics.Shape
	// On is true while a signal reaches the rail.
	On bool
}

// Track returns the rail as a cart sees it.
func (a Activator) Track() railphysics.Rail {
	return railphysics.Rail{Kind: railphysics.Activator, Shape: a.Shape, On: a.On}
}

// UseOnBlock lays an activator rail.
func (Activator) UseOnBlock(pos cube.Pos, face cube.Face, _ mgl64.Vec3, tx *world.Tx, user item.User, ctx *item.UseContext) bool {
	return place(railphysics.Activator, pos, face, tx, user, ctx)
}

// NeighbourUpdateTick drops the rail if it has lost its support.
func (a Activator) NeighbourUpdateTick(pos, changed cube.Pos, tx *world.Tx) {
	watcherOf(tx).BlockChanged(tx, changed)
	dropUnsupported(a, pos, tx)
}

// BreakInfo returns how the rail is mined and what it drops.
func (Activator) BreakInfo() block.BreakInfo { return breakInfo(Activator{}) }

// EncodeItem returns the vanilla name of the item.
func (Activator) EncodeItem() (name string, meta int16) { return "minecraft:activator_rail", 0 }

// EncodeBlock returns the vanilla name and state of the block.
func (a Activator) EncodeBlock() (string, map[string]any) {
	return "minecraft:activator_rail", properties(a.Track())
}

// Hash identifies the block and its state.
func (a Activator) Hash() (uint64, uint64) { return hashActivator, stateHash(a.Shape, a.On) }
