package rail

import (
	"math/rand/v2"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/block/model"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/particle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// supported reports whether a rail of shape s can lie at pos. It needs a block
// to lie on and, if it slopes, another to lean on.
func supported(tx *world.Tx, pos cube.Pos, s railphysics.Shape) bool {
	if high, _ := s.Ends(); s.Sloped() && !bears(tx, pos.Side(high.Face())) {
		return false
	}
	return bears(tx, pos.Side(cube.FaceDown))
}

// bears reports whether the block at pos has a top that can carry a rail. One in
// an unloaded chunk is taken to.
func bears(tx *world.Tx, pos cube.Pos) bool {
	b, ok := tx.BlockLoaded(pos)
	if !ok {
		return !pos.OutOfBounds(tx.Range())
	}
	switch m := b.Model().(type) {
	case model.Fence, model.Wall:
		// Dragonfly calls their tops solid for the sake of torches.
		return false
	case model.Stair:
		// FaceSolid would read the stair's neighbours, and so could load a chunk.
		return m.UpsideDown
	default:
		return m.FaceSolid(pos, cube.FaceUp, tx)
	}
}

// breakableRail is a rail that knows what it drops.
type breakableRail interface {
	Block
	block.Breakable
}

// dropUnsupported breaks b into its item if nothing holds it up, and reports
// whether it did.
func dropUnsupported(b breakableRail, pos cube.Pos, tx *world.Tx) bool {
	if supported(tx, pos, b.Track().Shape) {
		return false
	}
	tx.SetBlock(pos, nil, nil)
	tx.AddParticle(pos.Vec3Centre(), particle.BlockBreak{Block: b})
	for _, drop := range b.BreakInfo().Drops(item.ToolNone{}, nil) {
		toss := mgl64.Vec3{(rand.Float64() - 0.5) / 5, 0.2, (rand.Float64() - 0.5) / 5}
		opts := world.EntitySpawnOpts{Position: pos.Vec3Centre(), Velocity: toss}
		tx.AddEntity(tx.World().EntityRegistry().Config().Item(opts, drop))
	}
	return true
}
