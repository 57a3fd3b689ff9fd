package rail

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// Curve is a plain rail that turns a corner. It is the same block and item as
// [Rail], with a type of its own so that only curves listen to redstone: where
// three lines meet, a curve is a set of points.
type Curve struct {
	common

	// Shape is the corner that the rail turns.
	Shape railphysics.Shape
}

// Track returns the rail as a cart sees it.
func (c Curve) Track() railphysics.Rail { return Rail(c).Track() }

// UseOnBlock lays a plain rail.
func (Curve) UseOnBlock(pos cube.Pos, face cube.Face, _ mgl64.Vec3, tx *world.Tx, user item.User, ctx *item.UseContext) bool {
	return place(railphysics.Plain, pos, face, tx, user, ctx)
}

// NeighbourUpdateTick drops the rail if it has lost its support.
func (c Curve) NeighbourUpdateTick(pos, changed cube.Pos, tx *world.Tx) {
	watcherOf(tx).BlockChanged(tx, changed)
	dropUnsupported(c, pos, tx)
}

// RedstonePowerActionUpdate switches the points when their signal changes.
func (c Curve) RedstonePowerActionUpdate(_ cube.Pos, tx *world.Tx, update world.RedstoneUpdate) {
	if update.OldPower != update.NewPower {
		watcherOf(tx).SignalChanged(tx, update.Pos)
	}
	if movesPoints(tx, c.Shape, update) {
		onceSettled(tx, update, SwitchPoints)
	}
}

// BreakInfo returns how the rail is mined and what it drops.
func (Curve) BreakInfo() block.BreakInfo { return Rail{}.BreakInfo() }

// EncodeItem returns the vanilla name of the item.
func (Curve) EncodeItem() (name string, meta int16) { return Rail{}.EncodeItem() }

// EncodeBlock returns the vanilla name and state of the block.
func (c Curve) EncodeBlock() (string, map[string]any) { return Rail(c).EncodeBlock() }

// Hash identifies the block and its state.
func (c Curve) Hash() (uint64, uint64) { return Rail(c).Hash() }
