package railphysics

import "github.com/df-mc/dragonfly/server/block/cube"

// Stop says why track cannot be followed further.
type Stop uint8

const (
	// Clear means that the track goes on.
	Clear Stop = iota
	// End means that there is no rail ahead.
	End
	// Wall means that a block roofs the slope ahead.
	Wall
	// Unloaded means that the land ahead is not loaded.
	Unloaded
)

// Follow returns the piece that comes after p and the rail in its cell. Carts,
// the probe and every look-ahead go through it, so they all agree on the way.
func Follow(w World, p Piece) (Piece, Rail, Stop) {
	out := p.Out()
	in, pos := opposite(out), p.Pos()
	pos[0] += offsets[out][0]
	pos[2] += offsets[out][2]
	if p.path&rising != 0 {
		pos[1]++
	}
	cell := w.Cell(pos)
	switch {
	case !cell.Is(Loaded):
		return p, Rail{}, Unloaded
	case cell.Kind == None:
		pos[1]--
		cell = w.Cell(pos)
		if cell.Kind == None || !cell.Shape.Climbs(in) {
			return p, Rail{}, End
		}
	case !cell.Shape.Sloped():
		return NewPiece(pos, cell.Shape, in, Through(w, pos, cell.Shape, in)), cell.Rail, Clear
	case !cell.Shape.Climbs(out):
		return p, Rail{}, End
	}
	if Roofed(w, pos, cell.Shape) {
		return p, Rail{}, Wall
	}
	return NewPiece(pos, cell.Shape, in, out), cell.Rail, Clear
}

// Roofed reports whether a rail of shape s at pos is a slope with a block in the
// way above it.
func Roofed(w World, pos cube.Pos, s Shape) bool {
	return s.Sloped() && w.Cell(cube.Pos{pos[0], pos[1] + 1, pos[2]}).Is(Solid)
}

// Through returns the side by which a cart leaves a level rail that it entered at
// side in. It is never in itself, so no junction turns a cart round.
func Through(w World, pos cube.Pos, s Shape, in cube.Direction) cube.Direction {
	a, b := s.Ends()
	ahead := opposite(in)
	switch {
	case in == a:
		return b
	case in == b:
		return a
	case s.Curved() || w.Cell(pos.Add(offsets[ahead])).Kind != None:
		// Points taken from behind, or a flat crossing.
		return ahead
	}
	return a
}
