package rail

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/go-gl/mathgl/mgl64"
)

// blockUser is a user, such as a player, that can use its held item on a block.
type blockUser interface {
	UseItemOnBlock(pos cube.Pos, face cube.Face, clickPos mgl64.Vec3)
}

// Activate passes a honeycomb or an axe on to the copper under the rail. The
// user clicks the copper itself, so that the host can protect that block, and
// pays for that click: this one always counts as unused.
func (common) Activate(pos cube.Pos, _ cube.Face, tx *world.Tx, u item.User, _ *item.UseContext) bool {
	user, ok := u.(blockUser)
	if !ok {
		return false
	}
	held, _ := u.HeldItems()
	switch held.Item().(type) {
	case item.Honeycomb, item.Axe:
		below := pos.Side(cube.FaceDown)
		if _, ok := tx.Block(below).(block.Copper); ok {
			user.UseItemOnBlock(below, cube.FaceUp, mgl64.Vec3{0.5, 1, 0.5})
		}
	}
	return false
}
