package track

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Points under a redstone signal are locked. No block shows that, so a Memory notes it as
// the On of a plain rail, and keeps it while the land is not loaded.

// locked reports whether r is points that are locked.
func locked(r railphysics.Rail) bool { return r.Kind == railphysics.Plain && r.On }

// withLocks returns c, which is the chunk at pos or nil, with each plain rail locked as lock says.
func (c *Chunk) withLocks(pos world.ChunkPos, lock func(cube.Pos, railphysics.Rail) bool) *Chunk {
	if c == nil {
		return nil
	}
	var changed []terrain.Placed
	for p := range c.Cells.All() {
		if r := p.Info.Rail(); r.Kind == railphysics.Plain && lock(p.Pos(pos), r) != r.On {
			changed = append(changed, p)
		}
	}
	if len(changed) == 0 {
		return c
	}
	cells := slices.Collect(c.Cells.All())
	for i, p := range cells {
		if slices.Contains(changed, p) {
			cells[i].Info = p.Info.Toggled()
		}
	}
	return &Chunk{Cells: terrain.NewSparse(cells), Signs: c.Signs}
}

// lockedAs returns c, which has just been scanned, with the locks of the points that lie as they did in old.
func (c *Chunk) lockedAs(pos world.ChunkPos, old *Chunk) *Chunk {
	if old == nil {
		return c
	}
	return c.withLocks(pos, func(at cube.Pos, r railphysics.Rail) bool {
		was := old.Cells.Cell(at).Rail
		return locked(was) && was.Shape == r.Shape
	})
}

// sampleLocks reads the signals at the points in the chunk at pos, which is loaded.
func (k *Keeper) sampleLocks(tx *world.Tx, pos world.ChunkPos) {
	k.memory.set(pos, k.memory.chunks[pos].withLocks(pos, func(at cube.Pos, r railphysics.Rail) bool {
		if !k.memory.branches(at, r.Shape) {
			return false
		}
		signal := k.conf.Signal(tx, at)
		return signal == SignalOn || signal == SignalUnknown && r.On
	}))
}

// branches reports whether another rail points at a side of the one at pos that its shape does not join.
func (m *Memory) branches(pos cube.Pos, s railphysics.Shape) bool {
	for d := range cube.East + 1 {
		if s.Joins(d) || s.Sloped() {
			continue
		}
		if next, _, stop := railphysics.Follow(m, leaving(pos, s, d)); stop == railphysics.Clear && next.Shape.Joins(d.Opposite()) {
			return true
		}
	}
	return false
}

// Pin has n take the points at pos to lie as shape until Unpin, while they are set for a train.
func (n *Network) Pin(pos cube.Pos, shape railphysics.Shape) {
	if n.land.pinned == nil {
		n.land.pinned = map[cube.Pos]railphysics.Shape{}
	}
	n.land.pinned[pos] = shape
	n.spoilIfOther(pos, shape)
}

// Unpin has n take the points at pos as they are remembered.
func (n *Network) Unpin(pos cube.Pos) {
	n.spoilIfOther(pos, n.land.pinned[pos])
	delete(n.land.pinned, pos)
}

func (n *Network) spoilIfOther(pos cube.Pos, shape railphysics.Shape) {
	if n.land.Memory.Cell(pos).Shape != shape {
		n.spoil(terrain.ChunkOf(pos))
	}
}
