package railphysics

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	airKeep         = 0.95
	vanillaFriction = 0.5
	// stride is the longest single move off the rails, so that no cell is skipped.
	stride = 0.5
	// catchDepth is how far below a rail's bed a flying cart may be and still
	// climb onto it.
	catchDepth = 0.25
	// towedCatchDepth is the same for a trailer. How far a cart has dropped by the
	// far side hangs on where in the tick it left the track, and a jump that the
	// locomotive only just cleared must not break its train.
	towedCatchDepth = 0.75
)

// resting reports whether the cart stands still on a full block, where a tick
// would change nothing.
func (m *Mover) resting() bool {
	b := m.b
	if !b.Grounded || b.Vel != (mgl64.Vec3{}) {
		return false
	}
	if !m.World.Cell(cellAt(b.Pos, -2*touching)).Is(Solid) {
		return false
	}
	m.Traffic.Visit(cellAt(b.Pos, 0), Rail{})
	return true
}

// drop works out the velocity of a cart that starts the tick off the rails.
func (m *Mover) drop() {
	b := m.b
	if _, wet := m.World.Bed(cellAt(b.Pos, 0)); wet {
		b.Vel[1] -= waterGravity
	} else {
		b.Vel[1] -= gravity
	}
	keep, limit := 1.0, TopSpeed
	if !m.Rules.FastFlight {
		limit = m.Rules.Limit[NoCopper]
	}
	speed := flatLen(b.Vel)
	if speed > limit {
		keep = limit / speed
	}
	switch {
	case speed < restSpeed:
		keep = 0
	case !b.Grounded || m.d.Towed || m.Rules.AirMomentum && m.onLip(speed):
	case m.Rules.Slipperiness:
		keep *= m.World.Slipperiness(cellAt(b.Pos, -0.51))
	default:
		keep *= vanillaFriction
	}
	b.Vel[0] *= keep
	b.Vel[2] *= keep
}

// onLip reports whether only the nose or the tail of the cart is on the ground, as
// at either side of a gap. That is no landing, and must not cost it its speed.
func (m *Mover) onLip(speed float64) bool {
	b := m.b
	const depth = 0.01
	x, z := b.Vel[2]*HalfWidth/speed, b.Vel[0]*HalfWidth/speed
	axle := cube.Box(-x, -depth, -z, x, 0, z).Translate(b.Pos)
	m.gather(axle)
	return !slices.ContainsFunc(m.boxes, axle.IntersectsWith)
}

// airDrag slows a cart that ends the tick in the air.
func (m *Mover) airDrag() {
	b := m.b
	if b.Grounded {
		return
	}
	if b.Vel[1] <= plunge || !m.Rules.AirMomentum {
		b.Vel[0] *= airKeep
		b.Vel[2] *= airKeep
	}
	b.Vel[1] *= airKeep
}

// fly moves the cart off the rails for a share of the tick. It returns the share
// left over if the cart lands on a rail first.
func (m *Mover) fly(share float64) float64 {
	b := m.b
	if speed := flatLen(b.Vel); speed > restSpeed {
		b.Heading = mgl64.Vec3{b.Vel[0], 0, b.Vel[2]}.Mul(math.Copysign(1/speed, flatDot(b.Vel, b.Heading)))
	}
	strides := max(1, math.Ceil(b.Vel.Len()*share/stride))
	for left := strides - 1; left >= 0; left-- {
		delta := b.Vel.Mul(share / strides)
		if !m.loaded(b.Pos, delta) {
			m.res.Halted = true
			return 0
		}
		m.fall(delta[1])
		m.slide(mgl64.Vec3{delta[0], 0, delta[2]})
		m.feel()
		if m.land() {
			if m.rail.armed() {
				m.signal(b.Piece.Pos())
			}
			if !m.Traffic.Visit(b.Piece.Pos(), m.rail) {
				return 0
			}
			m.enter()
			return share * left / strides
		}
		if !m.Traffic.Visit(cellAt(b.Pos, 0), Rail{}) {
			return 0
		}
	}
	return 0
}

// loaded reports whether the land that the cart's nose moves into is loaded.
func (m *Mover) loaded(from, delta mgl64.Vec3) bool {
	for _, axis := range [...]int{0, 2} {
		if delta[axis] != 0 {
			from[axis] += delta[axis] + math.Copysign(HalfWidth, delta[axis])
		}
	}
	return m.World.Cell(cellAt(from, 0)).Is(Loaded)
}

// fall makes the vertical part of a stride.
func (m *Mover) fall(dy float64) {
	if dy == 0 {
		return
	}
	b := m.b
	got := m.collide(b.Pos, mgl64.Vec3{0, dy, 0})
	got[1] *= m.Traffic.Sweep(b.Pos, got)
	b.Pos[1] += got[1]
	b.Fall -= min(got[1], 0)
	b.Grounded = dy < 0 && got[1] != dy
	if b.Grounded {
		m.res.Fell, b.Fall = max(m.res.Fell, b.Fall), 0
	}
	if got[1] != dy {
		b.Vel[1] = 0
	}
}

// slide makes the level part of a stride.
func (m *Mover) slide(delta mgl64.Vec3) {
	if delta == (mgl64.Vec3{}) {
		return
	}
	b := m.b
	got := m.collide(b.Pos, delta)
	if got != delta && m.catch(delta) {
		got = m.collide(b.Pos, delta)
	}
	for _, axis := range [...]int{0, 2} {
		if got[axis] != delta[axis] {
			b.Vel[axis], m.res.Crashed = 0, true
		}
	}
	if free := m.Traffic.Sweep(b.Pos, got); free < 1 {
		got = got.Mul(free)
		b.Vel[0], b.Vel[2], m.res.Bumped = 0, 0, true
	}
	b.Pos = b.Pos.Add(got)
	m.res.Distance += flatLen(got)
	if m.d.Trail != nil {
		m.d.Trail.Head += flatLen(got)
	}
}

// catch lifts a cart that is about to clip the bed of a rail ahead, and reports
// whether it did.
func (m *Mover) catch(delta mgl64.Vec3) bool {
	b, depth := m.b, catchDepth
	if m.d.Towed {
		depth = towedCatchDepth
	}
	pos := cellAt(b.Pos.Add(delta).Add(delta.Normalize().Mul(HalfWidth)), depth)
	lift := mgl64.Vec3{0, float64(pos[1]) - b.Pos[1], 0}
	if lift[1] <= 0 || m.World.Cell(pos).Kind == None || m.collide(b.Pos, lift) != lift {
		return false
	}
	b.Pos[1], b.Vel[1] = float64(pos[1]), 0
	return true
}

// land puts the cart on the rail in its cell, if there is one with room for it.
// All of its horizontal speed goes along the track.
func (m *Mover) land() bool {
	b := m.b
	pos := cellAt(b.Pos, 0)
	rail := m.World.Cell(pos).Rail
	if rail.Kind == None {
		// The block that a slope leans on holds a cart just above the slope's cell.
		pos = cellAt(b.Pos, -0.1)
		rail = m.World.Cell(pos).Rail
		if rail.Kind == None {
			return false
		}
	}
	if Roofed(m.World, pos, rail.Shape) {
		return false
	}
	speed, way := flatLen(b.Vel), b.Vel
	if speed < restSpeed {
		speed, way = 0, b.Heading
	}
	p := Facing(pos, rail.Shape, way)
	along := p.Project(b.Pos)
	if rail.Shape.Curved() {
		// The nearest point may be an end, with a wall against it.
		along = p.Length() / 2
	}
	shift := p.At(along).Sub(b.Pos)
	if b.Vel[1] > 0 && shift[1] < 0 || m.Traffic.Sweep(b.Pos, shift) < 1 {
		return false
	}
	b.Place(p, along)
	b.Speed, b.Reversed, m.rail = speed, flatDot(b.Heading, p.step()) < 0, rail
	b.Vel, b.Grounded, b.Fall = mgl64.Vec3{}, false, 0
	if m.d.Trail != nil && !b.Reversed {
		m.d.Trail.land(p, along)
	}
	return true
}

// cellAt returns the cell that holds pos, raised by dy. A cart that rests on a
// block is in the cell above it, whatever rounding says.
func cellAt(pos mgl64.Vec3, dy float64) cube.Pos {
	pos[1] += dy + touching
	return cube.PosFromVec3(pos)
}
