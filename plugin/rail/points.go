package rail

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/redstone"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// SwitchPoints sets the plain rail at pos by its signal, if three lines meet there.
func SwitchPoints(tx *world.Tx, pos cube.Pos) {
	v := view(tx.BlockLoaded)
	r, _ := v.rail(pos)
	if r.Kind != railphysics.Plain || !v.junction(pos) {
		return
	}
	if shape := v.choose(r, redstone.Signalled(tx, pos)); shape != r.Shape {
		r.Shape = shape
		set(tx, pos, r.Rail)
		v.join(tx, r)
	}
}

// junction reports whether exactly three sides of pos have a rail.
func (v view) junction(pos cube.Pos) bool {
	n := 0
	for _, d := range directions {
		if _, ok := v.beside(pos, d); ok {
			n++
		}
	}
	return n == 3
}

// movesPoints reports whether update is a reason for a curve of shape s to choose
// its way again. Most are not: the engine reports any change nearby, and points
// that were set some other way must stay put until redstone works them.
//
// The engine forgets power when a chunk unloads, so a signal that seems to rise
// may be an old one, and one that seems to stay off may have just ended.
func movesPoints(tx *world.Tx, s railphysics.Shape, update world.RedstoneUpdate) bool {
	if update.OldPower > 0 && update.NewPower == 0 {
		return true
	}
	pos, changed := update.Pos, update.ChangedNeighbour
	b, _ := tx.BlockLoaded(changed)
	if emits(b) {
		return update.OldPower != update.NewPower || redstone.Feeds(tx, changed, pos)
	}
	// What is left is a source that was broken. The engine does not tell that from
	// headroom cleared while laying the curve, so the cell above does not count.
	_, gone := b.(block.Air)
	if !gone || !update.ChangedRedstoneRelevant || changed == pos.Side(cube.FaceUp) || !redstone.Feeds(tx, changed, pos) {
		return false
	}
	plain := laid{Curve{Shape: s}.Track(), pos}
	return s == view(tx.BlockLoaded).choose(plain, true)
}
