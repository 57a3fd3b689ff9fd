package rail

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/recipe"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// The base hashes of the rail blocks. Rail and Curve are one block and share one.
var (
	hashPlain     = block.NextHash()
	hashPowered   = block.NextHash()
	hashDetector  = block.NextHash()
	hashActivator = block.NextHash()
)

// init registers on import because the block registry closes as soon as a world
// or its provider is opened, which a host may do before it installs anything.
func init() {
	for s := range railphysics.NorthEast + 1 {
		if s.Curved() {
			world.RegisterBlock(Curve{Shape: s})
			continue
		}
		world.RegisterBlock(Rail{Shape: s})
		for _, on := range []bool{false, true} {
			world.RegisterBlock(Powered{Shape: s, On: on})
			world.RegisterBlock(Detector{Shape: s, On: on})
			world.RegisterBlock(Activator{Shape: s, On: on})
		}
	}
	for _, it := range []world.Item{Rail{}, Powered{}, Detector{}, Activator{}} {
		world.RegisterItem(it)
	}
	recipe.Register(detectorRecipe())
}

// detectorRecipe returns the vanilla recipe with stone standing in for the
// pressure plate that Dragonfly lacks. Dragonfly has the other rails' recipes.
func detectorRecipe() recipe.Shaped {
	var (
		iron  = item.NewStack(item.IronIngot{}, 1)
		stone = item.NewStack(block.Stone{}, 1)
		dust  = item.NewStack(block.RedstoneWire{}, 1)
	)
	return recipe.NewShaped([]recipe.Item{
		iron, item.Stack{}, iron,
		iron, stone, iron,
		iron, dust, iron,
	}, item.NewStack(Detector{}, 6), recipe.NewShape(3, 3), "crafting_table")
}
