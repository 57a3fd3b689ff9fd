package sim

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// BlockChanged has the track remembered afresh, if the block at pos bears on routes. Rails
// that only light up or go out do not, and are too frequent.
func (t *entityType) BlockChanged(tx *world.Tx, pos cube.Pos) {
	w := t.server.worldOf(tx.World())
	if w == nil {
		return
	}
	b, _ := tx.BlockLoaded(pos)
	var now railphysics.Rail
	if r, ok := b.(rail.Block); ok {
		now = r.Track()
	}
	was := w.track.Memory().Cell(pos)
	_, isSign := b.(block.Sign)
	_, wasSign := w.track.Memory().Sign(pos)
	if now.Kind != was.Kind || now.Shape != was.Shape || isSign || wasSign {
		w.rescan(pos)
	}
}

// SignalChanged has the track remembered afresh, since a signal locks points.
func (t *entityType) SignalChanged(tx *world.Tx, pos cube.Pos) {
	if w := t.server.worldOf(tx.World()); w != nil {
		w.rescan(pos)
	}
}

// rescan has the chunk of pos scanned soon, if it is remembered. Any other is found from there.
func (w *World) rescan(pos cube.Pos) {
	if in := terrain.ChunkOf(pos); w.track.Memory().Chunk(in) != nil {
		w.track.Changed(in)
		w.wake()
	}
}
