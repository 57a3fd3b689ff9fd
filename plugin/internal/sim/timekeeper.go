package sim

import (
	"time"

	"github.com/df-mc/dragonfly/server/world"
)

// timekeeperLinger lets the detector under the last cart turn off.
const timekeeperLinger = 2 * time.Second

// timekeeper keeps time going for a world with carts. Worlds that share a provider share
// the tick count of the first, which stands still while nobody views that one, and
// detector rails would then never turn off.
type timekeeper struct {
	// world is nil if the carts' own world keeps its time.
	world  *world.World
	loader *world.Loader
}

func (k *timekeeper) set(on bool) {
	switch l := k.loader; {
	case on && l == nil && k.world != nil:
		k.loader = world.NewLoader(0, k.world, world.NopViewer{})
	case !on && l != nil:
		k.loader = nil
		// It has loaded no chunk, so closing it needs no transaction.
		time.AfterFunc(timekeeperLinger, func() { l.Close(nil) })
	}
}
