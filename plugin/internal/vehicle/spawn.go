package vehicle

import (
	"errors"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// Reasons why a cart cannot be placed.
var (
	ErrNoRail    = errors.New("carts can only be placed on rails")
	ErrOccupied  = errors.New("another cart is in the way")
	ErrChunkFull = errors.New("this chunk has as many carts as the server allows")
	ErrWorldFull = errors.New("this world has as many carts as the server allows")
	ErrNoCarts   = errors.New("carts do not run in this world")
)

// NewOnRail returns the state of a new cart in the middle of the rail at pos, facing the
// way nearer to facing.
func (tx *Tx) NewOnRail(kind Kind, pos cube.Pos, facing mgl64.Vec3) (State, error) {
	s, r := State{Kind: kind}, tx.AnyLand().Cell(pos).Rail
	if r.Kind == railphysics.None {
		return s, ErrNoRail
	}
	p := railphysics.Facing(pos, r.Shape, facing)
	s.Body.Place(p, p.Length()/2)
	return s, nil
}

// Spawn numbers and adds a cart for each state: for all of them, or with an error for none.
func (tx *Tx) Spawn(states ...State) ([]*Cart, error) {
	if err := tx.checkRoom(states); err != nil {
		return nil, err
	}
	carts := make([]*Cart, len(states))
	for i, s := range states {
		s.ID = tx.Carts.conf.NextID()
		carts[i] = tx.Add(s)
	}
	tx.SyncEntities()
	return carts, nil
}

func (tx *Tx) checkRoom(states []State) error {
	r := tx.Carts
	if !tx.WorldTakes(len(states)) {
		return ErrWorldFull
	}
	for i := range states {
		pos := states[i].Body.Pos
		ch := r.land.Load(cube.PosFromVec3(pos))
		count := 1
		for _, other := range states[:i] {
			// The boxes of a train's own carts overlap a little in a corner.
			if other.Body.Pos.Sub(pos).Len() < railphysics.Width {
				return ErrOccupied
			}
			if terrain.ChunkOf(cube.PosFromVec3(other.Body.Pos)) == ch.Pos {
				count++
			}
		}
		if tx.Occupied(railphysics.Box(pos)) {
			return ErrOccupied
		}
		if !tx.ChunkTakes(ch.Pos, count) {
			return ErrChunkFull
		}
	}
	return nil
}

// WorldTakes reports whether the world has room for n more carts. Like ChunkTakes and Occupied,
// it counts those that are on their way through a portal.
func (tx *Tx) WorldTakes(n int) bool {
	return tx.Carts.Len()+len(tx.Carts.conf.Reserved())+n <= tx.Rules.Carts.MaxPerWorld
}

// ChunkTakes reports whether the chunk at pos has room for n more carts.
func (tx *Tx) ChunkTakes(pos world.ChunkPos, n int) bool {
	if ch := tx.Carts.land.Held(pos[0], pos[1]); ch != nil {
		n += int(ch.Data.carts)
	}
	for _, at := range tx.Carts.conf.Reserved() {
		if terrain.ChunkOf(cube.PosFromVec3(at)) == pos {
			n++
		}
	}
	return n <= tx.Rules.Carts.MaxPerChunk
}

// Occupied reports whether a cart overlaps box.
func (tx *Tx) Occupied(box cube.BBox) bool {
	return len(tx.Carts.Within(box)) > 0 ||
		slices.ContainsFunc(tx.Carts.conf.Reserved(), func(at mgl64.Vec3) bool { return railphysics.Box(at).IntersectsWith(box) })
}
