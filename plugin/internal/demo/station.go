package demo

import (
	"fmt"
	"strings"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/layout"
)

const (
	// A second track leaves the line throat blocks before the stop, and lies apart blocks from it.
	throat, apart = 13, 4
	// overrun is the rails beyond the stop of a terminus.
	overrun = 3
	// platformReach is how far a platform runs either way from its signs, in blocks.
	platformReach = 8
	dwellSeconds  = 4
)

// form is how a station's tracks lie.
type form uint8

const (
	// halt is a stop on the line itself.
	halt form = iota
	// passing has a loop for its second track.
	passing
	// terminus has two tracks that end.
	terminus
)

// station is one of the demo's stations.
type station struct {
	name string
	form form
	// stop is the line's rail beside the sign. The platform is on the right of a train that
	// passes it towards heading, and any second track is beyond that.
	stop    cube.Pos
	heading cube.Direction
	// bed is what the second track lies on, as package layout calls it.
	bed string
}

// beside returns the cell so far ahead of the stop and to the right of it.
func (s station) beside(ahead, right int) cube.Pos {
	pos := s.stop
	forward, across := cube.Pos{}.Side(s.heading.Face()), cube.Pos{}.Side(s.heading.RotateRight().Face())
	for axis := range pos {
		pos[axis] += ahead*forward[axis] + right*across[axis]
	}
	return pos
}

// stops returns the rail beside each of its signs.
func (s station) stops() []cube.Pos {
	if s.form == halt {
		return []cube.Pos{s.stop}
	}
	return []cube.Pos{s.stop, s.beside(0, apart)}
}

// build lays the platform and the second track of s, and puts up its signs. The line comes later.
func (s station) build(tx *world.Tx) error {
	for ahead := -platformReach; ahead <= platformReach; ahead++ {
		for i, paving := range [apart - 1]world.Block{block.Quartz{}, block.StoneBricks{}, block.Quartz{}} {
			tx.SetBlock(s.beside(ahead, i+1).Side(cube.FaceDown), paving, terrain.Quiet)
		}
	}
	text := fmt.Sprintf("[station]\n%s\n%d", s.name, dwellSeconds)
	post(tx, s.beside(0, 1), s.heading, text)
	if s.form == halt {
		return nil
	}
	post(tx, s.beside(0, apart-1), s.heading, text)

	on, out, back := s.heading, s.heading.RotateRight(), s.heading.RotateLeft()
	track := s.bed + " " + diagonal(out, on, apart-1) + move(out, 1)
	if s.form == passing {
		track += move(on, 2*(throat-apart+1)) + diagonal(back, on, apart-1) + move(back, 1)
	} else {
		track += move(on, throat-apart+overrun+2)
		tx.SetBlock(s.beside(overrun+1, 0), block.StoneBricks{}, terrain.Quiet)
		tx.SetBlock(s.beside(overrun+1, apart), block.StoneBricks{}, terrain.Quiet)
	}
	_, err := layout.Lay(tx, s.beside(-throat, 0), track)
	return err
}

// move returns the word of package layout for some rails towards d.
func move(d cube.Direction, rails int) string {
	return fmt.Sprintf("%s%d ", strings.ToUpper(d.String()[:1]), rails)
}

// diagonal returns the words for a zigzag that gets n blocks further in each of two directions.
func diagonal(first, second cube.Direction, n int) string {
	return strings.Repeat(move(first, 1)+move(second, 1), n)
}

// post stands a sign at pos, on a block of its own, with text on both sides.
func post(tx *world.Tx, pos cube.Pos, facing cube.Direction, text string) {
	side := block.SignText{Text: text}
	turn := map[cube.Direction]cube.Orientation{cube.South: 0, cube.West: 4, cube.North: 8, cube.East: 12}[facing]
	tx.SetBlock(pos.Side(cube.FaceDown), block.StoneBricks{}, terrain.Quiet)
	tx.SetBlock(pos, block.Sign{Wood: block.OakWood(), Attach: block.StandingAttachment(turn), Front: side, Back: side}, terrain.Quiet)
}
