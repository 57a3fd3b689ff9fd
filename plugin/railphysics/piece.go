package railphysics

import (
	"math"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/go-gl/mathgl/mgl64"
)

// railHeight is how far track runs above the floor of its cell.
const railHeight = 1.0 / 16

// Piece is one cell of track with a direction: a straight line from the middle
// of one edge to the middle of another. The edges need not be those that Shape
// joins, since a cart may run through points from behind, or across a rail.
type Piece struct {
	// X, Y and Z are its cell. They are narrow because a large railway's tick is
	// mostly spent fetching pieces and carts from memory.
	X, Y, Z int32
	course
}

// course is the rest of a Piece. Go keeps a struct in registers only if it has four
// fields at most.
type course struct {
	Shape Shape
	path  path
}

// path packs a Piece's way in, way out and gradient into an index of lines.
type path uint8

const (
	rising  path = 1 << 4
	falling path = 1 << 5
)

// line is the geometry of a path within its cell.
type line struct {
	start mgl64.Vec3
	// step is the change of position for one block of horizontal travel.
	step           mgl64.Vec3
	length, buffer float64
	rotation       cube.Rotation
}

var (
	offsets = [...]cube.Pos{cube.North: {0, 0, -1}, cube.South: {0, 0, 1}, cube.West: {-1, 0, 0}, cube.East: {1, 0, 0}}
	lines   = drawLines()
)

func drawLines() (all [64]line) {
	edge := func(d cube.Direction) mgl64.Vec3 { return mgl64.Vec3{0.5, railHeight, 0.5}.Add(unit(d).Mul(0.5)) }
	for i := range all {
		p := Piece{course: course{path: path(i)}}
		if p.In() == p.Out() {
			continue
		}
		from, to := edge(p.In()), edge(p.Out())
		length := to.Sub(from).Len()
		if p.path&rising != 0 {
			to[1]++
		} else if p.path&falling != 0 {
			from[1]++
		}
		step := to.Sub(from).Mul(1 / length)
		all[i] = line{start: from, step: step, length: length, buffer: length - HalfWidth/length, rotation: rotationOf(step)}
	}
	return all
}

// rotationOf returns the rotation that looks along v, tilted 45° at most.
func rotationOf(v mgl64.Vec3) cube.Rotation {
	pitch := mgl64.RadToDeg(math.Atan2(-v[1], math.Hypot(v[0], v[2])))
	return cube.Rotation{mgl64.RadToDeg(math.Atan2(-v[0], v[2])), mgl64.Clamp(pitch, -45, 45)}
}

func unit(d cube.Direction) mgl64.Vec3 { return offsets[d].Vec3() }

// opposite is cube.Direction.Opposite without its branches.
func opposite(d cube.Direction) cube.Direction { return d ^ 1 }

// NewPiece returns the track through the rail at pos from side in to side out.
func NewPiece(pos cube.Pos, s Shape, in, out cube.Direction) Piece {
	p := path(in&3)<<2 | path(out&3)
	if s.Climbs(out) {
		p |= rising
	} else if s.Sloped() {
		p |= falling
	}
	return Piece{int32(pos[0]), int32(pos[1]), int32(pos[2]), course{s, p}}
}

// Facing returns the track of the rail at pos, directed the way nearer to v.
func Facing(pos cube.Pos, s Shape, v mgl64.Vec3) Piece {
	a, b := s.Ends()
	if v.Dot(unit(a)) < v.Dot(unit(b)) {
		a, b = b, a
	}
	return NewPiece(pos, s, b, a)
}

// Pos returns the cell of p.
func (p Piece) Pos() cube.Pos { return cube.Pos{int(p.X), int(p.Y), int(p.Z)} }

// In returns the side by which p is entered.
func (p Piece) In() cube.Direction { return cube.Direction(p.path >> 2 & 3) }

// Out returns the side by which p is left.
func (p Piece) Out() cube.Direction { return cube.Direction(p.path & 3) }

// trailing reports whether p runs straight through points that are set to turn.
func (p Piece) trailing() bool { return p.Shape.Curved() && p.In() == opposite(p.Out()) }

// Reverse returns the same track in the other direction.
func (p Piece) Reverse() Piece { return NewPiece(p.Pos(), p.Shape, p.Out(), p.In()) }

// Beyond returns the cell that p leads into.
func (p Piece) Beyond() cube.Pos {
	pos := p.Pos().Side(p.Out().Face())
	if p.Shape.Climbs(p.Out()) {
		return pos.Side(cube.FaceUp)
	}
	return pos
}

// Length returns the horizontal length of p: 1, or 0.7071 round a corner.
func (p Piece) Length() float64 { return lines[p.path&63].length }

// Buffer returns how far along p a cart is when its nose reaches the next cell.
func (p Piece) Buffer() float64 { return lines[p.path&63].buffer }

// At returns the point that lies along blocks from the start of p.
func (p Piece) At(along float64) mgl64.Vec3 {
	l := &lines[p.path&63]
	return mgl64.Vec3{
		float64(p.X) + l.start[0] + l.step[0]*along,
		float64(p.Y) + l.start[1] + l.step[1]*along,
		float64(p.Z) + l.start[2] + l.step[2]*along,
	}
}

// Project returns how far along p the point nearest to pos lies, seen from above.
func (p Piece) Project(pos mgl64.Vec3) float64 {
	return mgl64.Clamp(flatDot(pos.Sub(p.At(0)), p.step()), 0, p.Length())
}

func (p Piece) step() mgl64.Vec3 { return lines[p.path&63].step }

// flatDot is the dot product of a and b seen from above.
func flatDot(a, b mgl64.Vec3) float64 { return a[0]*b[0] + a[2]*b[2] }

// flatLen is the length of v seen from above.
func flatLen(v mgl64.Vec3) float64 { return math.Sqrt(flatDot(v, v)) }
