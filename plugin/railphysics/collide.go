package railphysics

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/go-gl/mathgl/mgl64"
)

// touching is the overlap that is put down to rounding.
const touching = 1e-7

// collide returns the part of delta that a cart at pos can move before blocks
// stop it, each axis on its own. cube.BBox's offsets are not used because they
// let a box through a wall that it overlaps by a rounding error.
func (m *Mover) collide(pos, delta mgl64.Vec3) mgl64.Vec3 {
	m.gather(Box(pos).Extend(delta))
	for axis := range delta {
		if delta[axis] == 0 {
			continue
		}
		var move mgl64.Vec3
		move[axis] = delta[axis]
		free := 1.0
		for _, box := range m.boxes {
			free = min(free, Sweep(pos, move, box))
		}
		delta[axis] *= free
		pos[axis] += delta[axis]
	}
	return delta
}

// gather collects the collision boxes that may reach into area.
func (m *Mover) gather(area cube.BBox) {
	m.boxes = m.boxes[:0]
	// Fences and walls stand half a block above their cell.
	low, high := cellAt(area.Min(), -0.5), cellAt(area.Max(), 0)
	for x := low[0]; x <= high[0]; x++ {
		for z := low[2]; z <= high[2]; z++ {
			for y := low[1]; y <= high[1]; y++ {
				pos := cube.Pos{x, y, z}
				switch cell := m.World.Cell(pos); {
				case cell.Is(Solid):
					m.boxes = append(m.boxes, cube.Box(0, 0, 0, 1, 1, 1).Translate(pos.Vec3()))
				case cell.Is(Shaped):
					for _, box := range m.World.Boxes(pos) {
						m.boxes = append(m.boxes, box.Translate(pos.Vec3()))
					}
				}
			}
		}
	}
}

// feel notes whether the cart reaches into a Prickly cell, or stands on one.
func (m *Mover) feel() {
	box := Box(m.b.Pos)
	low, high := cellAt(box.Min(), -2*touching), cellAt(box.Max(), 0)
	for x := low[0]; x <= high[0]; x++ {
		for z := low[2]; z <= high[2]; z++ {
			for y := low[1]; y <= high[1]; y++ {
				m.res.Pricked = m.res.Pricked || m.World.Cell(cube.Pos{x, y, z}).Is(Prickly)
			}
		}
	}
}

// Sweep returns the share of delta that a cart at pos can move before it touches
// a body or a block that fills box. If they overlap already, they may part but not
// close in.
func Sweep(pos, delta mgl64.Vec3, box cube.BBox) float64 {
	low, high := box.Min(), box.Max()
	entry, inside := meet(pos, delta, low, high)
	if !inside {
		return entry
	}
	if flatDot(delta, low.Add(high).Mul(0.5).Sub(pos)) > touching {
		return 0
	}
	return 1
}

// meet returns the share of delta at which a cart at pos first touches the box
// from low to high: 1 if it never does. inside is set if they overlap already.
func meet(pos, delta, low, high mgl64.Vec3) (entry float64, inside bool) {
	// Growing the box by the cart turns the cart into a point.
	low = mgl64.Vec3{low[0] - HalfWidth, low[1] - Height, low[2] - HalfWidth}
	high = mgl64.Vec3{high[0] + HalfWidth, high[1], high[2] + HalfWidth}
	entry, leave, inside := 0.0, 1.0, true
	for axis, d := range delta {
		near, far := low[axis]-pos[axis], high[axis]-pos[axis]
		if d < 0 {
			near, far, d = -far, -near, -d
		}
		apart := near >= -touching
		if far <= touching || apart && (d == 0 || near >= d) {
			return 1, false
		}
		if apart {
			entry, inside = max(entry, near/d), false
		}
		if far < d {
			leave = min(leave, far/d)
		}
	}
	if entry >= leave {
		return 1, false
	}
	return entry, inside
}
