package rail

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// Rail is a plain rail that lies straight or on a slope. One that turns a corner
// is a [Curve].
//
// Rail must implement none of Dragonfly's redstone interfaces. The engine walks
// through all touching blocks that do, so it would cover a whole network
// whenever one detector changed.
type Rail struct {
	common

	// Shape is the way the rail lies.
	Shape railphysics.Shape
}

// Track returns the rail as a cart sees it.
func (r Rail) Track() railphysics.Rail {
	return railphysics.Rail{Kind: railphysics.Plain, Shape: r.Shape}
}

// UseOnBlock lays a plain rail.
func (Rail) UseOnBlock(pos cube.Pos, face cube.Face, _ mgl64.Vec3, tx *world.Tx, user item.User, ctx *item.UseContext) bool {
	return place(railphysics.Plain, pos, face, tx, user, ctx)
}

// NeighbourUpdateTick drops the rail if it has lost its support, and turns a
// junction into points when a redstone component next to it changes.
func (r Rail) NeighbourUpdateTick(pos, changed cube.Pos, tx *world.Tx) {
	watcherOf(tx).BlockChanged(tx, changed)
	if dropUnsupported(r, pos, tx) {
		return
	}
	if b, _ := tx.BlockLoaded(changed); emits(b) {
		SwitchPoints(tx, pos)
	}
}

// BreakInfo returns how the rail is mined and what it drops.
func (Rail) BreakInfo() block.BreakInfo { return breakInfo(Rail{}) }

// EncodeItem returns the vanilla name of the item.
func (Rail) EncodeItem() (name string, meta int16) { return "minecraft:rail", 0 }

// EncodeBlock returns the vanilla name and state of the block.
func (r Rail) EncodeBlock() (string, map[string]any) {
	return "minecraft:rail", properties(r.Track())
}

// Hash identifies the block and its state.
func (r Rail) Hash() (uint64, uint64) { return hashPlain, uint64(r.Shape) }
