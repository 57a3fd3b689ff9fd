package testkit

import (
	"testing"

	"github.com/df-mc/dragonfly/server/world"
)

// shadowless is a registry whose blocks all let light through. A test's track hangs above
// nothing, and lighting the shadow under it would be most of the cost of loading its chunks.
type shadowless struct{ world.BlockRegistry }

func (shadowless) FilteringBlock(uint32) uint8 { return 0 }

// blocksFor returns the block registry for the worlds of tb. A benchmark pays for light, as
// a server does.
func blocksFor(tb testing.TB) world.BlockRegistry {
	if _, benchmark := tb.(*testing.B); benchmark {
		return world.DefaultBlockRegistry
	}
	return shadowless{world.DefaultBlockRegistry}
}
