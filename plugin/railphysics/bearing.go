package railphysics

import "github.com/go-gl/mathgl/mgl64"

// Bearing reports whether other is near enough to touch b, in another cell of the
// same line. If so, towards is the way along the track from b to other, and away is
// that same way where other stands. In a tight bend, the straight line between two
// carts tells neither.
func Bearing(w World, b, other *Body) (towards, away mgl64.Vec3, ok bool) {
	const cells = 3
	if !b.OnRails || !other.OnRails {
		return towards, away, false
	}
	for _, first := range [...]Piece{b.Piece, b.Piece.Reverse()} {
		p, stop := first, Clear
		for i := 0; i < cells && stop == Clear; i++ {
			p, _, stop = Follow(w, p)
			if stop == Clear && p.Pos() == other.Piece.Pos() {
				return first.heading(), p.heading(), true
			}
		}
	}
	return towards, away, false
}

// heading returns the level unit vector along p.
func (p Piece) heading() mgl64.Vec3 {
	step := p.step()
	return mgl64.Vec3{step[0], 0, step[2]}
}
