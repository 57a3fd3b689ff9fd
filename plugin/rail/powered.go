package rail

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// Powered is a rail that speeds carts up while it is on and brakes them while it
// is off. A signal carries eight rails along a run of powered rails.
type Powered struct {
	common
	chained

	// Shape is the way the rail lies. It is never a curve.
	Shape railphysics.Shape
	// On is true while a signal reaches the rail.
	On bool
}

// Track returns the rail as a cart sees it.
func (p Powered) Track() railphysics.Rail {
	return railphysics.Rail{Kind: railphysics.Powered, Shape: p.Shape, On: p.On}
}

// UseOnBlock lays a powered rail.
func (Powered) UseOnBlock(pos cube.Pos, face cube.Face, _ mgl64.Vec3, tx *world.Tx, user item.User, ctx *item.UseContext) bool {
	return place(railphysics.Powered, pos, face, tx, user, ctx)
}

// NeighbourUpdateTick drops the rail if it has lost its support.
func (p Powered) NeighbourUpdateTick(pos, changed cube.Pos, tx *world.Tx) {
	watcherOf(tx).BlockChanged(tx, changed)
	dropUnsupported(p, pos, tx)
}

// BreakInfo returns how the rail is mined and what it drops.
func (Powered) BreakInfo() block.BreakInfo { return breakInfo(Powered{}) }

// EncodeItem returns the vanilla name of the item.
func (Powered) EncodeItem() (name string, meta int16) { return "minecraft:golden_rail", 0 }

// EncodeBlock returns the vanilla name and state of the block.
func (p Powered) EncodeBlock() (string, map[string]any) {
	return "minecraft:golden_rail", properties(p.Track())
}

// Hash identifies the block and its state.
func (p Powered) Hash() (uint64, uint64) { return hashPowered, stateHash(p.Shape, p.On) }
