package railphysics

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/go-gl/mathgl/mgl64"
)

// World is the land that carts run on.
type World interface {
	// Cell describes the block at pos.
	Cell(pos cube.Pos) Cell
	// Bed returns the copper under pos, and whether there is water in pos.
	Bed(pos cube.Pos) (copper Copper, wet bool)
	// Boxes returns the collision boxes of a Shaped cell, relative to pos.
	Boxes(pos cube.Pos) []cube.BBox
	// Slipperiness returns the share of its speed that a cart keeps each tick
	// while it slides on the block at pos.
	Slipperiness(pos cube.Pos) float64
}

// Traffic is what a moving cart meets besides blocks.
type Traffic interface {
	// Sweep returns the share of delta, from 0 to 1, that the cart can move
	// from the position given before it touches another body.
	Sweep(from, delta mgl64.Vec3) float64
	// Busy reports whether another train is part of the way over the points at pos.
	Busy(pos cube.Pos) bool
	// Visit is called for the cell that the cart starts in and for each one that
	// it enters. Returning false holds the cart there for the rest of the tick.
	Visit(pos cube.Pos, r Rail) bool
	// Press is called when the cart's nose reaches a detector rail that is off.
	Press(pos cube.Pos)
}

// Cell is a block as a cart sees it. The zero Cell is land that is not loaded.
type Cell struct {
	Rail
	Traits Traits
}

// Is reports whether c has any of the traits t.
func (c Cell) Is(t Traits) bool { return c.Traits&t != 0 }

// Traits is a set of facts about a Cell.
type Traits uint8

const (
	// Loaded is set for every cell that a cart may enter.
	Loaded Traits = 1 << iota
	// Solid cells are filled by a full cube.
	Solid
	// Shaped cells have collision boxes other than a full cube.
	Shaped
	// Conductor cells carry redstone, and so kick a cart off a powered rail.
	Conductor
	// Wire cells hold redstone wire.
	Wire
	// Prickly cells harm a cart that touches them.
	Prickly
)

// Copper is the age of the copper block under a rail.
type Copper uint8

// The ages of copper, youngest first.
const (
	NoCopper Copper = iota
	Fresh
	Exposed
	Weathered
	Oxidised
)
