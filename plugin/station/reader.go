package station

import (
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
)

// reader reads signs for a train. It looks at the block every time, so that an edit
// counts at once, but parses only text that differs from the last.
type reader struct {
	// Station is what the last sign said, if it was understood.
	Station
	understood  bool
	front, back string
}

// read reads the block at pos, and reports whether it is a station's sign.
func (r *reader) read(land cart.Land, pos cube.Pos) bool {
	if land.Feature(pos) != terrain.Sign {
		return false
	}
	if sign, _ := land.Block(pos).(block.Sign); sign.Front.Text != r.front || sign.Back.Text != r.back {
		s, err := Read(sign)
		*r = reader{s, err == nil, sign.Front.Text, sign.Back.Text}
	}
	return r.understood
}

// ticks returns the wait that the last sign asked for.
func (r *reader) ticks() int { return int(r.Wait * cart.TicksPerSecond / time.Second) }
