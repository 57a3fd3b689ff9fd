package rail

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/redstone"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// place lays a rail of the kind passed where user clicked, joins it to the rails
// around it and reports whether it was laid.
func place(kind railphysics.Kind, pos cube.Pos, face cube.Face, tx *world.Tx, user item.User, ctx *item.UseContext) bool {
	placer, ok := user.(block.Placer)
	if !ok {
		return false
	}
	r := railphysics.Rail{Kind: kind, Shape: railphysics.Straight(user.Rotation().Direction())}
	if !replaceable(tx, pos, New(r)) {
		pos = pos.Side(face)
		if !replaceable(tx, pos, New(r)) {
			return false
		}
	}
	v := loading(tx)
	r.Shape = v.choose(laid{r, pos}, kind == railphysics.Plain && redstone.Signalled(tx, pos))
	if !supported(tx, pos, r.Shape) {
		return false
	}

	// PlaceBlock only tells us that the host allowed it by using up an item.
	before := ctx.CountSub
	placer.PlaceBlock(pos, New(r), ctx)
	if ctx.CountSub == before {
		return false
	}
	v.join(tx, laid{r, pos})
	return true
}

// replaceable reports whether b may take the place of the block at pos.
func replaceable(tx *world.Tx, pos cube.Pos, b Block) bool {
	r, ok := tx.Block(pos).(block.Replaceable)
	return ok && r.ReplaceableBy(b) && !pos.OutOfBounds(tx.Range())
}

// set changes the rail at pos to r.
func set(tx *world.Tx, pos cube.Pos, r railphysics.Rail) {
	b := New(r)
	tx.SetBlock(pos, b, nil)
	if r.Kind == railphysics.Detector && r.On {
		// A scheduled tick belongs to one block state, so each lit state needs its own.
		tx.ScheduleBlockUpdate(pos, b, detectorPeriod)
	}
}
