package rail

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
)

// trackWatcher is how rails tell of changes to the track. Like cartFinder, it is the entity
// type that a world has registered as "minecraft:minecart".
type trackWatcher interface {
	// BlockChanged tells of a change to a rail, or to a block beside one.
	BlockChanged(tx *world.Tx, pos cube.Pos)
	// SignalChanged tells of a change to the redstone at a curve.
	SignalChanged(tx *world.Tx, pos cube.Pos)
}

func watcherOf(tx *world.Tx) trackWatcher {
	t, _ := tx.World().EntityRegistry().Lookup("minecraft:minecart")
	if w, ok := t.(trackWatcher); ok {
		return w
	}
	return noWatcher{}
}

type noWatcher struct{}

func (noWatcher) BlockChanged(*world.Tx, cube.Pos)  {}
func (noWatcher) SignalChanged(*world.Tx, cube.Pos) {}
