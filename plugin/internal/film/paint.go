package main

import (
	"image"
	"image/color"
	"math"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/demo"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// This file says what colour each point of the world is. Lengths are in blocks.

var (
	ink, paper          = rgb(0x1d2126), rgb(0xf6f1e4)
	steel, timber       = rgb(0x3c3f45), rgb(0x8a6238)
	iron, hollow        = rgb(0xf2f4f7), rgb(0x9aa3b0)
	gold, signal, leash = rgb(0xf5c93c), rgb(0xe0382b), rgb(0xffe08a)
)

// shadow is the share of the light that is left out of the sun.
const shadow = 0.72

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

func shade(c color.RGBA, by float64) color.RGBA {
	scale := func(v uint8) uint8 { return uint8(min(float64(v)*by, 255)) }
	return color.RGBA{scale(c.R), scale(c.G), scale(c.B), c.A}
}

func cellOf(p mgl64.Vec2) image.Point { return image.Pt(int(math.Floor(p[0])), int(math.Floor(p[1]))) }

// colourAt returns the colour of l at p.
func (l *land) colourAt(p mgl64.Vec2) color.RGBA {
	cell := cellOf(p)
	c, within := l.columns[cell], p.Sub(mgl64.Vec2{float64(cell.X) + 0.5, float64(cell.Y) + 0.5})
	colour, covered := fixtureColour(c.fixture, within)
	if !covered {
		colour = floorColour(c.floor, cell)
	}
	// The sun is in the north-west, and a shadow is a third as long as its block is high.
	for rise := 1; rise <= 6; rise++ {
		if reach := float64(rise) / 3; l.columns[cellOf(p.Sub(mgl64.Vec2{reach, reach}))].height >= c.height+rise {
			return shade(colour, shadow)
		}
	}
	return shade(colour, 1+0.04*float64(max(c.height-demo.Level, 0)))
}

func floorColour(b world.Block, cell image.Point) color.RGBA {
	// Neighbouring blocks differ a little, which gives the picture its scale.
	grain := 1 - 0.02*float64((cell.X+cell.Y)&1)
	switch b := b.(type) {
	case block.Grass:
		return shade(rgb(0x5f9656), grain)
	case block.Copper:
		return rgb([...]uint32{0xe08a5a, 0xc4a088, 0x7fb08a, 0x58b79b}[b.Oxidation.Uint8()])
	case block.Dirt:
		return shade(rgb(0x7a5638), grain)
	case block.Quartz:
		return shade(rgb(0xefe9dc), grain)
	}
	return shade(rgb(0xaeb0b2), grain)
}

// fixtureColour returns the colour of b at p, from the middle of its cell, if it covers p.
func fixtureColour(b world.Block, p mgl64.Vec2) (color.RGBA, bool) {
	switch b := b.(type) {
	case rail.Block:
		along, across := onTrack(b.Track().Shape, p)
		if across > 0.25 && across < 0.375 {
			if b.Track().Kind == railphysics.Powered {
				return gold, true
			}
			return steel, true
		}
		return timber, across < 0.45 && math.Mod(along+1.125, 0.5) < 0.2
	case block.Sign:
		return timber, math.Abs(p[0]) < 0.48 && math.Abs(p[1]) < 0.14
	case block.Lever:
		return signal, p.Len() < 0.35
	}
	return color.RGBA{}, false
}

// onTrack returns how far p is along a rail, and how far from its centre line.
func onTrack(s railphysics.Shape, p mgl64.Vec2) (along, across float64) {
	a, b := s.Ends()
	if !s.Curved() {
		return p.Dot(towards(a)), math.Abs(p.Dot(towards(a.RotateLeft())))
	}
	p = p.Sub(towards(a).Add(towards(b)).Mul(0.5))
	return math.Atan2(math.Abs(p[0]), math.Abs(p[1])) / (math.Pi / 2), math.Abs(p.Len() - 0.5)
}

func towards(d cube.Direction) mgl64.Vec2 {
	step := cube.Pos{}.Side(d.Face())
	return mgl64.Vec2{float64(step.X()), float64(step.Z())}
}

// leashAt returns the colour of the leash of w at p, if it covers p.
func (w wagon) leashAt(p mgl64.Vec2) (color.RGBA, bool) {
	line, p := w.holder.Sub(w.at), p.Sub(w.at)
	off := p.Sub(line.Mul(mgl64.Clamp(p.Dot(line)/line.LenSqr(), 0, 1))).Len()
	if off < 0.07 {
		return leash, w.leashed
	}
	return ink, w.leashed && off < 0.1
}

// bodyAt returns the colour of w at p, if it covers p.
func (w wagon) bodyAt(p mgl64.Vec2) (color.RGBA, bool) {
	p = p.Sub(w.at)
	along, across := math.Abs(p.Dot(w.heading)), math.Abs(p.Dot(mgl64.Vec2{-w.heading[1], w.heading[0]}))
	switch inset := min(0.57-along, 0.55-across); {
	case inset < 0.09:
		return ink, inset > 0
	case w.lit && max(along, across) < 0.13:
		return gold, true
	case w.lit && max(along, across) < 0.27:
		return signal, true
	case w.furnace:
		return steel, true
	case inset < 0.22:
		return iron, true
	case w.chest && along < 0.05:
		return timber, true
	case w.chest:
		return rgb(0xd99a2b), true
	}
	return hollow, true
}
