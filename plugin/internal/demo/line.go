package demo

import (
	"fmt"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// Level is the height of the track, which lies on Dragonfly's own flat world.
	Level = -60
	// west, north and south are the straight sides of the loop.
	west, north, south = -48, -28, 28

	// line starts at the north-west corner. Nothing makes a train wait near the jump,
	// which it could not clear from a standstill.
	line = `copper E70 G3 E23
		S14 W1 S1 W1 S1 W1 S1 W1 S1 W6 S2 E6 S2 W6 S2 E10 S32
		exposed W8 U5 W6 D5 W12
		stone W36 brake W1 plain W3
		copper W20 N56`

	// platformLength is enough for a train of eight carts.
	platformLength = 14
	dwellSeconds   = 6
)

// Station is one of the demo's stations.
type Station struct {
	// Name is what its sign calls it.
	Name string
	// Stop is the rail on which a locomotive waits.
	Stop cube.Pos
	// Heading is the way that trains pass through.
	Heading cube.Direction

	// trailers is the length of the train that starts from it.
	trailers int
}

var (
	// Bounds holds every block of the railway.
	Bounds = cube.Box(west-2, Level-3, north-2, -west+3, Level+7, south+3)
	// Stations are in the order that trains reach them from the north-west corner.
	Stations = [...]Station{
		{Name: "Quarry", Stop: cube.Pos{-33, Level, north}, Heading: cube.East, trailers: 7},
		{Name: "Meadow", Stop: cube.Pos{-6, Level, south}, Heading: cube.West, trailers: 4},
	}
	// Spawn is on the platform of Meadow station, where a new player faces the track.
	Spawn = cube.Pos{-1, Level, south - 3}
	// Lever powers the parking rail beside it. Trains pass until it is flipped.
	Lever = cube.Pos{-24, Level, south - 1}
)

// lay sets every block of the railway.
func lay(tx *world.Tx) error {
	track, err := layout.Lay(tx, cube.Pos{west, Level, north}, line)
	if err != nil {
		return err
	}
	for i, p := range track {
		embank(tx, p.Pos())
		ditch(tx, p, track[(i+1)%len(track)])
	}
	for _, s := range Stations {
		s.build(tx)
	}
	post(tx, Lever.Side(cube.FaceEast), cube.North, "Flip the lever\nto park trains")
	tx.SetBlock(Lever.Side(cube.FaceDown), block.StoneBricks{}, terrain.Quiet)
	tx.SetBlock(Lever, block.Lever{Powered: true, Facing: cube.FaceUp, Direction: cube.North}, nil)
	return nil
}

// embank fills the space between the bed of the rail at pos and the ground.
func embank(tx *world.Tx, pos cube.Pos) {
	for y := Level; y < pos.Y()-1; y++ {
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

// build lays the platform of s, inside the loop, and puts up its sign.
func (s Station) build(tx *world.Tx) {
	inward := s.Heading.RotateRight()
	edge := s.Stop.Side(inward.Face())
	post(tx, edge, inward, fmt.Sprintf("[station]\n%s\n%d", s.Name, dwellSeconds))

	row := edge.Side(cube.FaceDown)
	for range platformLength {
		pos := row
		for _, paving := range [...]world.Block{block.Quartz{}, block.StoneBricks{}, block.StoneBricks{}} {
			tx.SetBlock(pos, paving, terrain.Quiet)
			pos = pos.Side(inward.Face())
		}
		row = row.Side(s.Heading.Opposite().Face())
	}
}

// post stands a sign at pos, on a block of its own, with text on both sides.
func post(tx *world.Tx, pos cube.Pos, facing cube.Direction, text string) {
	side := block.SignText{Text: text}
	turn := map[cube.Direction]cube.Orientation{cube.South: 0, cube.West: 4, cube.North: 8, cube.East: 12}[facing]
	tx.SetBlock(pos.Side(cube.FaceDown), block.StoneBricks{}, terrain.Quiet)
	tx.SetBlock(pos, block.Sign{Wood: block.OakWood(), Attach: block.StandingAttachment(turn), Front: side, Back: side}, terrain.Quiet)
}
