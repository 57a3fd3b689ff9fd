package plugin

import (
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
)

// Hub returns the hub of t, for tests that make sessions of their own.
func (t *Trains) Hub() *wire.Hub { return t.hub }

// UnloadAll puts every cart of a hand-stepped world on the shelf, as if its chunks
// had unloaded. They come back the next time that t is used.
func (t *Trains) UnloadAll(tx *world.Tx) {
	r := t.enter(tx)
	for _, c := range r.yard.Carts() {
		if !c.Dead() {
			r.Unload(c)
		}
	}
}

// Claims returns the number of cells that trains hold in the world of tx.
func (t *Trains) Claims(tx *world.Tx) int { return t.enter(tx).line.Len() }
