package plugin

import (
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
)

// Hub returns the hub of t, for tests that make sessions of their own.
func (t *Trains) Hub() *wire.Hub { return t.sim.Hub }

// Claims returns the number of cells that trains hold in the world of tx.
func (t *Trains) Claims(tx *world.Tx) int { return t.sim.Claims(tx) }
