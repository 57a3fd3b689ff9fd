package cart

import (
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

// Exit returns where a player who is at pos would get off, if they are riding.
func (y *Yard) Exit(id uuid.UUID, pos mgl64.Vec3) (exit mgl64.Vec3, riding bool) {
	c := y.riders[id]
	if c == nil {
		return exit, false
	}
	return c.seat.exit, c.seat.Holds(pos)
}
