package vehicle

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// leg is a straight part of the way that a hopper cart has come. The cart reaches
// out from every point of it, so that it does not matter where its ticks fall.
type leg struct{ from, to mgl64.Vec3 }

// bounds returns a box around all that area, which moves with the cart, passes through.
func (l leg) bounds(area cube.BBox) cube.BBox {
	return area.Translate(l.from).Extend(l.to.Sub(l.from))
}

// meets reports whether area, which moves with the cart, overlaps box anywhere on l.
func (l leg) meets(area, box cube.BBox) bool {
	// Between low and high lie the positions of the cart at which the two overlap.
	low, high := box.Min().Sub(area.Max()), box.Max().Sub(area.Min())
	enter, exit := 0.0, 1.0
	for axis, start := range l.from {
		if d := l.to[axis] - start; d != 0 {
			a, b := (low[axis]-start)/d, (high[axis]-start)/d
			enter, exit = max(enter, min(a, b)), min(exit, max(a, b))
		} else if start <= low[axis] || start >= high[axis] {
			return false
		}
	}
	return enter < exit
}

// waypoint is how far the way of a hopper cart has been followed.
type waypoint struct {
	pos             mgl64.Vec3
	cell            cube.Pos
	tick            int64
	onRails, locked bool
}

// follow returns the way from the last waypoint into the cell of x: up to the
// cell's edge, and then inside it. Either leg may be a single point. A trailer is
// already at the end of its move when it visits the cells on the way.
func (h *hopper) follow(tx *Tx, x *crossing) (before, inside leg) {
	last, b, pos := h.waypoint, &x.body, x.cell
	step := pos.Sub(last.cell)
	unbroken := last.tick >= tx.Tick()-1 && max(step[0], -step[0], step[1], -step[1], step[2], -step[2]) <= 1
	arrived := !b.OnRails || b.Piece.Pos() == pos

	edge := b.Pos
	if in, ok := sideFacing(step); unbroken && ok && last.onRails && b.OnRails {
		edge = railphysics.NewPiece(pos, x.rail.Shape, in, in.Opposite()).At(0)
	} else if !arrived {
		p := railphysics.Facing(pos, x.rail.Shape, b.Facing())
		edge = p.At(0)
	} else if unbroken {
		edge = last.pos
	}
	before, inside = leg{edge, edge}, leg{edge, edge}
	if unbroken {
		before.from = last.pos
	}
	if arrived {
		inside.to = b.Pos
	}
	h.waypoint = waypoint{inside.to, pos, tx.Tick(), b.OnRails, h.locked}
	return before, inside
}

// sideFacing returns the side by which a step from the next column enters a cell.
func sideFacing(step cube.Pos) (side cube.Direction, ok bool) {
	switch [2]int{step[0], step[2]} {
	case [2]int{1, 0}:
		return cube.West, true
	case [2]int{-1, 0}:
		return cube.East, true
	case [2]int{0, 1}:
		return cube.North, true
	case [2]int{0, -1}:
		return cube.South, true
	}
	return 0, false
}
