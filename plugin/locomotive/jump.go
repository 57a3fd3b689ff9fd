package locomotive

import (
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// landingRoom is the track that a jump takes beyond the train's own length, in blocks: the
// cell that the tail lands in, and a tick's run.
const landingRoom = 1 + railphysics.TopSpeed

// jump is a gap that a train is part of the way across. Its trailers fly at their
// locomotive's speed, and would fall short if that slowed.
type jump struct {
	// speed is what the train has to keep up, or 0 if it is not jumping.
	speed float64
	// overrun is how far it has gone when it would otherwise have slowed.
	overrun float64
}

// Jumping reports whether the train is keeping up its speed until its tail has landed. It does
// for its own length only, or on a line with one gap after another it would never stop.
func (e *engine) Jumping() bool {
	return e.jump.speed > 0 && e.jump.overrun < railphysics.Spacing*float64(len(e.carts)-1)+landingRoom
}

// updateJump returns the speed that the train must keep up in this tick.
func (e *engine) updateJump() float64 {
	if !e.rake.Jumping(e.loco) {
		e.jump = jump{}
		return 0
	}
	// It never rises, or each powered rail would add to it.
	if speed := e.loco.Speed(); e.jump.speed == 0 || speed < e.jump.speed {
		e.jump.speed = speed
	}
	if !e.Jumping() {
		return 0
	}
	return e.jump.speed
}
