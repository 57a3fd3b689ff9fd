package rail

import (
	"fmt"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/block/model"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Block is a rail of any kind.
type Block interface {
	world.Block
	// Track returns the rail as a cart sees it.
	Track() railphysics.Rail
}

// New returns the block for r. Only plain rails can bend: any other kind lies
// east to west if it is given a curve. New panics if r is no rail.
func New(r railphysics.Rail) Block {
	if r.Shape.Curved() {
		if r.Kind == railphysics.Plain {
			return Curve{Shape: r.Shape}
		}
		r.Shape = railphysics.EastWest
	}
	switch r.Kind {
	case railphysics.Plain:
		return Rail{Shape: r.Shape}
	case railphysics.Powered:
		return Powered{Shape: r.Shape, On: r.On}
	case railphysics.Detector:
		return Detector{Shape: r.Shape, On: r.On}
	case railphysics.Activator:
		return Activator{Shape: r.Shape, On: r.On}
	}
	panic(fmt.Sprintf("rail: no block of kind %d", r.Kind))
}

// common is embedded in every rail for the behaviour that depends on neither
// its kind nor its state.
type common struct{}

// Model returns an empty model: nothing collides with a rail.
func (common) Model() world.BlockModel { return model.Empty{} }

// LightDiffusionLevel returns 0, as rails cast no shade.
func (common) LightDiffusionLevel() uint8 { return 0 }

// CanDisplace reports whether l is a water source. Flowing water stops at a rail.
func (common) CanDisplace(l world.Liquid) bool {
	water, ok := l.(block.Water)
	return ok && water.Depth == 8 && !water.Falling
}

// SideClosed returns false, so water leaves a waterlogged rail on every side.
func (common) SideClosed(cube.Pos, cube.Pos, *world.Tx) bool { return false }

// hardness is both the hardness and the blast resistance of a rail.
const hardness = 0.7

// breakInfo describes a rail that drops the item passed, whatever breaks it.
func breakInfo(drop world.Item) block.BreakInfo {
	return block.BreakInfo{
		Hardness:        hardness,
		BlastResistance: hardness,
		Harvestable:     func(item.Tool) bool { return true },
		Effective:       func(t item.Tool) bool { return t.ToolType() == item.TypePickaxe },
		Drops: func(item.Tool, []item.Enchantment) []item.Stack {
			return []item.Stack{item.NewStack(drop, 1)}
		},
	}
}

// properties returns the Bedrock block state of r.
func properties(r railphysics.Rail) map[string]any {
	m := map[string]any{"rail_direction": int32(r.Shape)}
	if r.Kind != railphysics.Plain {
		m["rail_data_bit"] = r.On
	}
	return m
}

// stateHash packs the state of a rail that can be lit.
func stateHash(s railphysics.Shape, on bool) uint64 {
	if on {
		return uint64(s)<<1 | 1
	}
	return uint64(s) << 1
}
