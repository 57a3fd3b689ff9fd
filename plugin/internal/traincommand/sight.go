package traincommand

import (
	"iter"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/block/cube/trace"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/go-gl/mathgl/mgl64"
)

// sightRange is how far away a cart or a rail can be picked out, in blocks.
const sightRange = 16

// Nothing collides with a rail, so these stand in for the outline that a player aims at.
var (
	flatOutline   = cube.Box(0, 0, 0, 1, 0.125, 1)
	slopedOutline = cube.Box(0, 0, 0, 1, 0.625, 1)
)

// lineOfSight returns the two ends of the line of sight of p.
func lineOfSight(p *player.Player) (eyes, end mgl64.Vec3) {
	eyes = entity.EyePosition(p)
	return eyes, eyes.Add(p.Rotation().Vec3().Mul(sightRange))
}

// cartInSight returns the cart that p looks at, unless a block hides it.
func cartInSight(p *player.Player) (*cart.Cart, bool) {
	eyes, end := lineOfSight(p)
	hit, _ := trace.Perform(eyes, end, p.Tx(), cube.BBox{}, onlyCarts)
	if hit, ok := hit.(trace.EntityResult); ok {
		return hit.Entity().(*cart.Cart), true
	}
	return nil, false
}

func onlyCarts(entities iter.Seq[world.Entity]) iter.Seq[world.Entity] {
	return func(yield func(world.Entity) bool) {
		for e := range entities {
			if _, ok := e.(*cart.Cart); ok && !yield(e) {
				return
			}
		}
	}
}

// targetRail returns the rail that p looks at, or failing that stands on.
func targetRail(p *player.Player) (at cube.Pos, found bool) {
	tx := p.Tx()
	eyes, end := lineOfSight(p)
	trace.TraverseBlocks(eyes, end, func(pos cube.Pos) bool {
		b := tx.Block(pos)
		r, ok := b.(rail.Block)
		if !ok {
			return !trace.BlockIntersects(pos, tx, b, eyes, end)
		}
		outline := flatOutline
		if r.Track().Shape.Sloped() {
			outline = slopedOutline
		}
		at, found = pos, trace.BBoxIntersects(outline.Translate(pos.Vec3()), eyes, end)
		return !found
	})
	if !found {
		// A client's feet can be a hair below the floor that it stands on.
		at = cube.PosFromVec3(p.Position().Add(mgl64.Vec3{0, flatOutline.Height()}))
		_, found = tx.Block(at).(rail.Block)
	}
	return at, found
}
