package portal

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
)

// The limits of the inside of a Nether portal, in blocks.
const minWidth, minHeight, maxSide = 2, 3, 21

// gate is the inside of a lit Nether portal, from corner to corner.
type gate struct{ low, high cube.Pos }

// nearest returns the cell of g that is nearest to pos.
func (g gate) nearest(pos cube.Pos) cube.Pos {
	for i := range pos {
		pos[i] = min(max(pos[i], g.low[i]), g.high[i])
	}
	return pos
}

// measure returns the whole, lit portal that pos is in. Dragonfly's own check waits
// for chunks, and generates them, up to 22 blocks in front of a portal and behind it.
func (f *Finder) measure(pos cube.Pos) (gate, Outcome) {
	f.looks -= maxSide
	missing := false
	at := func(pos cube.Pos) world.Block {
		b, ok := f.tx.BlockLoaded(pos)
		if !ok && !missing && !pos.OutOfBounds(f.tx.Range()) {
			missing = !f.Load(pos)
			b, _ = f.tx.BlockLoaded(pos)
		}
		return b
	}
	g, whole := outline(pos, at)
	switch {
	case missing:
		return gate{}, Pending
	case !whole:
		return gate{}, Nowhere
	}
	return g, Found
}

// outline is measure for the blocks that at returns.
func outline(pos cube.Pos, at func(cube.Pos) world.Block) (g gate, whole bool) {
	sheet, ok := at(pos).(block.Portal)
	if !ok {
		return g, false
	}
	lit := func(pos cube.Pos) bool {
		b, ok := at(pos).(block.Portal)
		return ok && b == sheet
	}
	edge := func(pos cube.Pos, face cube.Face) cube.Pos {
		for i := 0; i < maxSide && lit(pos.Side(face)); i++ {
			pos = pos.Side(face)
		}
		return pos
	}
	left, right := sheet.Axis.Faces()
	g.low = edge(edge(pos, cube.FaceDown), left)
	g.high = edge(edge(g.low, cube.FaceUp), right)

	size := g.high.Sub(g.low)
	width, height := size[0]+size[2]+1, size[1]+1
	if width < minWidth || height < minHeight || max(width, height) > maxSide || g.nearest(pos) != pos {
		return g, false
	}
	for cell := range cube.Range3D(g.low, g.high) {
		if !lit(cell) {
			return g, false
		}
		for _, face := range [...]cube.Face{cube.FaceDown, cube.FaceUp, left, right} {
			if next := cell.Side(face); g.nearest(next) != next && !frames(at(next)) {
				return g, false
			}
		}
	}
	return g, true
}

func frames(b world.Block) bool {
	f, ok := b.(interface{ Frame(world.Dimension) bool })
	return ok && f.Frame(world.Nether)
}
