package demo

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// copperLoop runs east from its north-west corner over a jump, south through a knot of corners,
// and west over a hill to the parking rail. Nothing makes a train wait near the jump, which it
// could not clear from a standstill.
const copperLoop = `copper E70 G3 E23
	S14 W1 S1 W1 S1 W1 S1 W1 S1 W6 S2 E6 S2 W6 S2 E10 S32
	exposed W8 U5 W6 D5 W12
	stone W36 brake W1 plain W3
	copper W20 N56`

// Lever powers the parking rail beside it. Trains pass until it is flipped.
var Lever = at(-24, 19)

// layCopperLoop lays the loop that the plain train runs round.
func layCopperLoop(tx *world.Tx) error {
	track, err := layout.Lay(tx, at(-48, -36), copperLoop)
	if err != nil {
		return err
	}
	for i, p := range track {
		embank(tx, p.Pos())
		ditch(tx, p, track[(i+1)%len(track)])
	}
	post(tx, Lever.Side(cube.FaceEast), cube.North, "Flip the lever\nto park trains")
	tx.SetBlock(Lever.Side(cube.FaceDown), block.StoneBricks{}, terrain.Quiet)
	tx.SetBlock(Lever, block.Lever{Powered: true, Facing: cube.FaceUp, Direction: cube.North}, nil)
	return nil
}

// embank fills the space between the bed of the rail at pos and the ground.
func embank(tx *world.Tx, pos cube.Pos) {
	for y := level; y < pos.Y()-1; y++ {
		tx.SetBlock(cube.Pos{pos.X(), y, pos.Z()}, block.StoneBricks{}, terrain.Quiet)
	}
}

// ditch digs out the ground under any gap between p and next, so that trains have to fly.
func ditch(tx *world.Tx, p, next railphysics.Piece) {
	ahead := p.Out().Face()
	for pos := p.Pos().Side(ahead); pos.X() != next.Pos().X() || pos.Z() != next.Pos().Z(); pos = pos.Side(ahead) {
		for dug := range cube.Range3D(pos.Add(cube.Pos{0, -2, -2}), pos.Add(cube.Pos{0, -1, 2})) {
			tx.SetBlock(dug, nil, terrain.Quiet)
		}
	}
}
