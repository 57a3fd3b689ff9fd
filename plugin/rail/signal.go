package rail

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/redstone"
)

// onceSettled calls f for the rail of update: now, or at the end of the tick if
// the engine has yet to bring the wire beside that rail up to date.
func onceSettled(tx *world.Tx, update world.RedstoneUpdate, f func(*world.Tx, cube.Pos)) {
	pos := update.Pos
	if redstone.Signalled(tx, pos) == (update.NewPower > 0) {
		f(tx, pos)
		return
	}
	tx.Defer(func(tx *world.Tx) { f(tx, pos) })
}

// emits reports whether b is a redstone component that can give a signal.
func emits(b world.Block) bool {
	_, ok := b.(world.RedstonePowerSource)
	return ok
}

// feedHidden reports whether a source could work a rail at pos from an unloaded chunk.
func feedHidden(tx *world.Tx, pos cube.Pos) bool {
	v := view(tx.BlockLoaded)
	for _, d := range directions {
		side := pos.Side(d.Face())
		if !v.sees(side) || !v.sees(side.Side(d.Face())) && redstone.Conducts(tx, side) {
			return true
		}
	}
	return false
}
