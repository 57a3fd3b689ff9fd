package locomotive

import "github.com/dragonfly-trains/trains/plugin/railphysics"

// landingRoom is the track that a jump takes beyond the train's own length: the cell
// that the tail lands in, and a tick's run.
const landingRoom = 1 + railphysics.TopSpeed

// jump is a gap that a train is part of the way across. Its trailers fly at their
// locomotive's speed, and would fall short if that slowed.
type jump struct {
	// speed is what the train has to keep up, or 0 if it is not jumping.
	speed float64
	// overrun is how far it has gone when it would otherwise have slowed.
	overrun float64
}

// Jumping reports whether t is keeping up its speed until its tail has landed. It does
// for its own length only, or on a line with one gap after another it would never stop.
func (t *Train) Jumping() bool {
	return t.jump.speed > 0 && t.jump.overrun < railphysics.Spacing*float64(len(t.carts)-1)+landingRoom
}

// hold returns the speed that t must keep up in this tick.
func (t *Train) hold() float64 {
	if !t.rake.Jumping(t.loco) {
		t.jump = jump{}
		return 0
	}
	// It never rises, or each powered rail would add to it.
	if speed := t.loco.Speed(); t.jump.speed == 0 || speed < t.jump.speed {
		t.jump.speed = speed
	}
	if !t.Jumping() {
		return 0
	}
	return t.jump.speed
}
