package railphysics

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/go-gl/mathgl/mgl64"
)

// Body is the place and motion of one cart.
type Body struct {
	Pos mgl64.Vec3

	// Piece, Along and Speed hold while OnRails. Piece points the way the cart
	// moves, so Speed is never negative; Reversed is set if it faces the other way.
	Piece        Piece
	Along, Speed float64
	OnRails      bool
	Reversed     bool
	// signalling is the ticks until a detector that the cart set off has had its effect,
	// and late the ticks that it has lost in waiting. Neither is worth saving.
	signalling uint8
	late       float64

	// The rest holds while the cart is off the rails. Heading is the level unit
	// vector that it faces along, and Fall how far it has dropped.
	Grounded     bool
	Vel, Heading mgl64.Vec3
	Fall         float64
}

// Place puts b on p, facing along it. Its Speed is left as it is.
func (b *Body) Place(p Piece, along float64) {
	b.Piece, b.OnRails, b.Reversed = p, true, false
	b.slideTo(along)
}

// slideTo moves b along its Piece. It does without At because Go moves an array in
// wider steps than it fills one, which stalls the processor each time.
func (b *Body) slideTo(along float64) {
	p, l := b.Piece, &lines[b.Piece.path&63]
	b.Along = along
	b.Pos[0] = float64(p.X) + l.start[0] + l.step[0]*along
	b.Pos[1] = float64(p.Y) + l.start[1] + l.step[1]*along
	b.Pos[2] = float64(p.Z) + l.start[2] + l.step[2]*along
}

// Derail takes b off the rails, still moving as it was.
func (b *Body) Derail() {
	b.Vel, b.Heading = b.Velocity(), b.Facing()
	b.OnRails, b.Grounded, b.Fall, b.late = false, false, 0, 0
}

// Forward returns the track under b, directed the way that b faces.
func (b *Body) Forward() (p Piece, along float64) {
	if b.Reversed {
		return b.Piece.Reverse(), b.Piece.Length() - b.Along
	}
	return b.Piece, b.Along
}

// Facing returns the level unit vector that b faces along.
func (b *Body) Facing() mgl64.Vec3 {
	if !b.OnRails {
		return b.Heading
	}
	p, _ := b.Forward()
	return p.heading()
}

// Rotation returns the yaw and pitch of b.
func (b *Body) Rotation() cube.Rotation {
	if b.OnRails {
		p, _ := b.Forward()
		return lines[p.path&63].rotation
	}
	if ahead := flatDot(b.Vel, b.Heading); !b.Grounded && ahead != 0 {
		return rotationOf(mgl64.Vec3{b.Heading[0], b.Vel[1] / ahead, b.Heading[2]})
	}
	return rotationOf(b.Heading)
}

// Velocity returns the velocity of b.
func (b *Body) Velocity() mgl64.Vec3 {
	if b.OnRails {
		return b.Piece.step().Mul(b.Speed)
	}
	return b.Vel
}

// SetVelocity sets the velocity of b. On rails, only the part of v that lies
// along the track counts.
func (b *Body) SetVelocity(v mgl64.Vec3) {
	if b.OnRails {
		b.setSpeed(flatDot(v, b.Piece.step()))
		return
	}
	b.Vel = v
}

// HorizontalSpeed returns the speed of b seen from above.
func (b *Body) HorizontalSpeed() float64 {
	if b.OnRails {
		return b.Speed
	}
	return flatLen(b.Vel)
}

// Tow sets b moving the way that it faces, without changing how it falls.
func (b *Body) Tow(speed float64) {
	v := b.Facing().Mul(speed)
	v[1] = b.Vel[1]
	b.SetVelocity(v)
}

// setSpeed sets the speed along Piece, turning Piece round if it is negative.
func (b *Body) setSpeed(v float64) {
	if v < 0 {
		b.turn()
		v = -v
	}
	b.Speed = v
}

// turn swaps the direction of travel and keeps the facing.
func (b *Body) turn() {
	b.Piece, b.Along, b.Reversed = b.Piece.Reverse(), b.Piece.Length()-b.Along, !b.Reversed
	b.late = 0
}

// Box returns the space that a cart at pos takes up.
func Box(pos mgl64.Vec3) cube.BBox {
	return cube.Box(pos[0]-HalfWidth, pos[1], pos[2]-HalfWidth, pos[0]+HalfWidth, pos[1]+Height, pos[2]+HalfWidth)
}
