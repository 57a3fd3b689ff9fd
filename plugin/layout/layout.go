// Package layout lays track from a line of text, for the demo, tests and tools.
//
//	// A ring with a copper straight and a hill.
//	layout.Lay(tx, pos, "copper E20 stone S6 W4 U2 W8 D2 W4 N6")
//
// The text is a list of words. A letter and a count make a move:
//
//	N S E W  that many rails northwards, and so on; the first turns the corner
//	U D      that many slopes up or down, straight on
//	G        a gap of that many cells
//	V        no track, but carry on that many blocks lower
//
// Other words say what the moves after them lay:
//
//	plain boost brake detector activator idle   the rail; idle is an activator that is off
//	stone copper exposed weathered oxidised     the block under it
package layout

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// maxCount bounds one move.
const maxCount = 100_000

var (
	headings = map[byte]cube.Direction{'N': cube.North, 'S': cube.South, 'E': cube.East, 'W': cube.West}
	rails    = map[string]railphysics.Rail{
		"plain":     {Kind: railphysics.Plain},
		"boost":     {Kind: railphysics.Powered, On: true},
		"brake":     {Kind: railphysics.Powered},
		"detector":  {Kind: railphysics.Detector},
		"activator": {Kind: railphysics.Activator, On: true},
		"idle":      {Kind: railphysics.Activator},
	}
	beds = map[string]world.Block{
		"stone":     block.Stone{},
		"copper":    block.Copper{Waxed: true},
		"exposed":   block.Copper{Waxed: true, Oxidation: block.ExposedOxidation()},
		"weathered": block.Copper{Waxed: true, Oxidation: block.WeatheredOxidation()},
		"oxidised":  block.Copper{Waxed: true, Oxidation: block.OxidisedOxidation()},
	}
)

// Lay lays the track that text describes, starting with a rail at start, and returns
// its pieces in order. Track that comes back to its start closes into a loop.
//
// A rail that is on gets a block of redstone: as its bed in place of stone, and
// otherwise on its left. Corners are always plain rails.
func Lay(tx *world.Tx, start cube.Pos, text string) ([]railphysics.Piece, error) {
	p := pen{tx: tx, pos: start, heading: cube.East, rail: rails["plain"], bed: beds["stone"]}
	for word := range strings.FieldsSeq(text) {
		if err := p.read(word); err != nil {
			return nil, err
		}
	}
	if len(p.laid) > 0 && p.pos == start && p.laid[0].Out() != p.heading && !p.laid[0].Shape.Sloped() {
		in, out := p.heading.Opposite(), p.laid[0].Out()
		p.laid[0] = railphysics.NewPiece(start, railphysics.Joining(in, out), in, out)
		tx.SetBlock(start, rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: p.laid[0].Shape}), terrain.Quiet)
	}
	return p.laid, nil
}

// pen is where the next rail goes, and what it is to be.
type pen struct {
	tx      *world.Tx
	pos     cube.Pos
	heading cube.Direction
	rail    railphysics.Rail
	bed     world.Block
	laid    []railphysics.Piece
}

func (p *pen) read(word string) error {
	if r, ok := rails[word]; ok {
		p.rail = r
		return nil
	}
	if b, ok := beds[word]; ok {
		p.bed = b
		return nil
	}
	count, err := strconv.Atoi(word[1:])
	if err != nil || count < 0 || count > maxCount || !strings.ContainsRune("NSEWUDGV", rune(word[0])) {
		return fmt.Errorf("layout: %q is not a rail, a bed or a move of up to %d", word, maxCount)
	}
	out, turns := headings[word[0]]
	if turns && len(p.laid) == 0 {
		p.heading = out
	} else if turns && out == p.heading.Opposite() {
		return fmt.Errorf("layout: %q doubles back", word)
	}
	for range count {
		switch word[0] {
		case 'U':
			p.put(railphysics.Ascending(p.heading), p.heading)
			p.pos[1]++
		case 'D':
			p.pos[1]--
			p.put(railphysics.Ascending(p.heading.Opposite()), p.heading)
		case 'G':
			p.pos = p.pos.Side(p.heading.Face())
		case 'V':
			p.pos[1]--
		default:
			p.put(railphysics.Joining(p.heading.Opposite(), out), out)
		}
	}
	return nil
}

// put lays one rail of shape s, and moves on through its side out.
func (p *pen) put(s railphysics.Shape, out cube.Direction) {
	r, bed := p.rail, p.bed
	if s.Curved() {
		r = rails["plain"]
	}
	r.Shape = s
	if r.On && bed == beds["stone"] {
		bed = block.RedstoneBlock{}
	} else if r.On {
		p.tx.SetBlock(p.pos.Side(out.RotateLeft().Face()), block.RedstoneBlock{}, terrain.Quiet)
	}
	if high, _ := s.Ends(); s.Sloped() {
		lean := p.pos.Side(high.Face())
		if _, empty := p.tx.Block(lean).(block.Air); empty {
			p.tx.SetBlock(lean, p.bed, terrain.Quiet)
		}
	}
	p.tx.SetBlock(p.pos.Side(cube.FaceDown), bed, terrain.Quiet)
	p.tx.SetBlock(p.pos, rail.New(r), terrain.Quiet)
	p.laid = append(p.laid, railphysics.NewPiece(p.pos, s, p.heading.Opposite(), out))
	p.pos, p.heading = p.pos.Side(out.Face()), out
}
