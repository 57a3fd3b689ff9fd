package rail

import (
	"math/bits"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// sides is a set of the four sides of a cell.
type sides uint8

// The sides at either end of each axis.
const (
	northSouth sides = 1<<cube.North | 1<<cube.South
	eastWest   sides = 1<<cube.East | 1<<cube.West
)

// directions lists the sides of a cell. A rail with higher rails at both ends
// climbs towards the one that comes first.
var directions = [...]cube.Direction{cube.South, cube.West, cube.North, cube.East}

// with returns s with d added.
func (s sides) with(d cube.Direction) sides { return s | 1<<d }

// has reports whether d is in s.
func (s sides) has(d cube.Direction) bool { return s&(1<<d) != 0 }

// count returns the number of sides in s.
func (s sides) count() int { return bits.OnesCount8(uint8(s)) }

// shape returns the level shape that a plain rail takes to join s, which must not
// be empty. Given a choice, it turns south and east, or north and west under a
// signal.
func (s sides) shape(signal bool) railphysics.Shape {
	switch {
	case s&eastWest == 0:
		return railphysics.NorthSouth
	case s&northSouth == 0:
		return railphysics.EastWest
	}
	z, x := cube.South, cube.East
	if signal {
		z, x = cube.North, cube.West
	}
	return railphysics.Joining(s.prefer(z), s.prefer(x))
}

// prefer returns d if it is in s, and otherwise the opposite side.
func (s sides) prefer(d cube.Direction) cube.Direction {
	if s.has(d) {
		return d
	}
	return d.Opposite()
}

// choose returns the shape that r takes among the rails around it. Where they do
// not settle the matter, r keeps to the line it has.
func (v view) choose(r laid, signal bool) railphysics.Shape {
	shape := r.Shape
	if open := v.available(r.pos); open != 0 {
		if s := open.shape(signal); !s.Curved() || r.Kind == railphysics.Plain {
			shape = s
		}
	}
	return v.incline(r.pos, shape)
}

// join reshapes the rails that r points at to meet it, if they are free to.
func (v view) join(tx *world.Tx, r laid) {
	for _, d := range directions {
		if !r.Shape.Joins(d) {
			continue
		}
		other, ok := v.beside(r.pos, d)
		if !ok {
			continue
		}
		ends := v.links(other).with(d.Opposite())
		if ends.count() > 2 {
			continue
		}
		// Going through New straightens a rail that cannot bend.
		bent := other.Rail
		bent.Shape = ends.shape(false)
		bent.Shape = v.incline(other.pos, New(bent).Track().Shape)
		if bent != other.Rail {
			set(tx, other.pos, bent)
		}
	}
}

// available returns the sides of pos with a rail that points at it or could be
// turned to.
func (v view) available(pos cube.Pos) (s sides) {
	for _, d := range directions {
		if r, ok := v.beside(pos, d); ok && (r.Shape.Joins(d.Opposite()) || v.links(r).count() < 2) {
			s = s.with(d)
		}
	}
	return s
}

// links returns the ends of r at which another rail points back. An end that
// leads out of view counts, so that track is not torn up at a chunk border.
func (v view) links(r laid) (s sides) {
	a, b := r.Shape.Ends()
	for _, d := range [...]cube.Direction{a, b} {
		other, ok := v.beside(r.pos, d)
		if ok && other.Shape.Joins(d.Opposite()) || !ok && !v.sees(r.pos.Side(d.Face())) {
			s = s.with(d)
		}
	}
	return s
}

// incline returns s sloping up to a higher rail at one of its ends, if it is
// straight and there is one.
func (v view) incline(pos cube.Pos, s railphysics.Shape) railphysics.Shape {
	if s.Curved() {
		return s
	}
	for _, d := range directions {
		if !s.Joins(d) {
			continue
		}
		if _, ok := v.rail(pos.Side(d.Face()).Side(cube.FaceUp)); ok {
			return railphysics.Ascending(d)
		}
	}
	return s
}
