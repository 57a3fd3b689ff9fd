package station

import (
	"time"

	"github.com/dragonfly-trains/trains/plugin/internal/sign"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// reader reads signs for a train. It looks at the block every time, so that an edit
// counts at once, but parses only text that differs from the last.
type reader struct {
	// Station is what the last sign said, if it was understood.
	sign.Station
	understood  bool
	front, back string
}

// read reads the block at pos, and reports whether it is a station's sign.
func (r *reader) read(land vehicle.Land, pos cube.Pos) bool {
	if land.Feature(pos) != terrain.Sign {
		return false
	}
	if front, back := land.Sign(pos); front != r.front || back != r.back {
		s, err := sign.Read(front, back)
		*r = reader{s, err == nil, front, back}
	}
	return r.understood
}

// ticks returns the wait that the last sign asked for.
func (r *reader) ticks() int { return int(r.Wait * vehicle.TicksPerSecond / time.Second) }
