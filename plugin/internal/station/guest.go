package station

import (
	"math"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// A locked train is a guest at a stranger's station. It calls there, so that it serves a shared
// line, but the sign can neither keep it long nor turn it.

const (
	// guestTicks is the longest that a guest waits.
	guestTicks = int(sign.DefaultWait * vehicle.TicksPerSecond / time.Second)
	// guestGap is the track after one such call within which it does not wait again, in blocks.
	guestGap = 64
)

// guest reports whether t is one at the sign at pos.
func guest(tx *vehicle.Tx, t *locomotive.Engine, pos cube.Pos) bool {
	if !t.Locomotive().Deed().Locked {
		return false
	}
	s, _ := tx.Track().Sign(pos)
	return t.Locomotive().Outranks(s.Writer)
}

// nextWait returns the ticks that t is to wait at the sign that it has just come to and read.
func (c *Call) nextWait(tx *vehicle.Tx, t *locomotive.Engine) int {
	switch {
	case !guest(tx, t, c.next):
		return c.reader.ticks()
	case c.Called && math.Abs(t.Trail().Head-c.At) < guestGap && guest(tx, t, c.Sign):
		return 0
	}
	return min(c.reader.ticks(), guestTicks)
}

// departAsGuest is the end of depart for a guest. The writer is told if the sign asks for more.
func (c *Call) departAsGuest(tx *vehicle.Tx, t *locomotive.Engine, l Listener) bool {
	c.Wait = min(c.Wait, guestTicks)
	if c.Wait > 0 {
		c.Wait--
		return false
	}
	if !t.Fire().Lit || !l.MayDepart(tx, c.reader.Name) {
		return false
	}
	if s, _ := tx.Track().Sign(c.Sign); c.reader.Turn || c.reader.ticks() > guestTicks || Signal(tx.Tx, c.Sign) == track.SignalOn {
		t.Locomotive().Remind(tx, s.Writer, owner.Detain)
	}
	return true
}
