package railphysics

import "github.com/df-mc/dragonfly/server/block/cube"

// Rail is what a cart can tell of the rail in a cell. The zero Rail is no rail.
type Rail struct {
	Kind  Kind
	Shape Shape
	// On is true for a powered, detector or activator rail that is lit.
	On bool
}

// Brakes reports whether r is a powered rail without power.
func (r Rail) Brakes() bool { return r.Kind == Powered && !r.On }

// Boosts reports whether r is a powered rail with power.
func (r Rail) Boosts() bool { return r.Kind == Powered && r.On }

// curbs reports whether r holds a loose cart to the ordinary limit.
func (r Rail) curbs() bool { return r.Kind == Powered || r.Kind == Activator }

// Lies reports whether r is a rail of shape s.
func (r Rail) Lies(s Shape) bool { return r.Kind != None && r.Shape == s }

// Kind is one of the four rail blocks, or None.
type Kind uint8

// The kinds of rail.
const (
	None Kind = iota
	Plain
	Powered
	Detector
	Activator
)

// Shape is the way a rail lies. Its values are Bedrock's rail_direction states.
type Shape uint8

// The shapes of rail. Slopes are named by their high end, curves by the sides they join.
const (
	NorthSouth Shape = iota
	EastWest
	AscendingEast
	AscendingWest
	AscendingNorth
	AscendingSouth
	SouthEast
	SouthWest
	NorthWest
	NorthEast
)

// ends lists the sides that each shape joins, a slope's high end first.
var ends = [...][2]cube.Direction{
	NorthSouth:     {cube.South, cube.North},
	EastWest:       {cube.East, cube.West},
	AscendingEast:  {cube.East, cube.West},
	AscendingWest:  {cube.West, cube.East},
	AscendingNorth: {cube.North, cube.South},
	AscendingSouth: {cube.South, cube.North},
	SouthEast:      {cube.South, cube.East},
	SouthWest:      {cube.South, cube.West},
	NorthWest:      {cube.North, cube.West},
	NorthEast:      {cube.North, cube.East},
}

// Straight returns the level shape that runs towards d and away from it.
func Straight(d cube.Direction) Shape { return Joining(d, d.Opposite()) }

// Ascending returns the slope whose high end is at side d.
func Ascending(d cube.Direction) Shape {
	return [...]Shape{cube.North: AscendingNorth, cube.South: AscendingSouth, cube.West: AscendingWest, cube.East: AscendingEast}[d]
}

// Joining returns the level shape that joins the sides a and b, which must differ.
func Joining(a, b cube.Direction) Shape {
	for s := range NorthEast {
		if s.Joins(a) && s.Joins(b) {
			return s
		}
	}
	return NorthEast
}

// Ends returns the two sides that s joins. For a slope, a is the high end.
func (s Shape) Ends() (a, b cube.Direction) { return ends[s][0], ends[s][1] }

// Joins reports whether s has an end at side d.
func (s Shape) Joins(d cube.Direction) bool { return ends[s][0] == d || ends[s][1] == d }

// Curved reports whether s turns a corner.
func (s Shape) Curved() bool { return s >= SouthEast }

// Sloped reports whether s climbs a block.
func (s Shape) Sloped() bool { return s >= AscendingEast && s <= AscendingSouth }

// Climbs reports whether s is a slope with its high end at side d.
func (s Shape) Climbs(d cube.Direction) bool { return s.Sloped() && ends[s][0] == d }
