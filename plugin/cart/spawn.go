package cart

import (
	"errors"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// Reasons why a cart cannot be placed.
var (
	ErrNoRail    = errors.New("carts can only be placed on rails")
	ErrOccupied  = errors.New("another cart is in the way")
	ErrChunkFull = errors.New("this chunk has as many carts as the server allows")
	ErrWorldFull = errors.New("this world has as many carts as the server allows")
	ErrNoYard    = errors.New("carts do not run in this world")
)

// Site is where a cart is to be placed.
type Site struct {
	Kind  Kind
	Piece railphysics.Piece
	Along float64
	Name  string

	sealed []map[string]any
}

// SiteAt returns the middle of the rail at pos, facing the way nearer to facing.
func (y *Yard) SiteAt(kind Kind, pos cube.Pos, facing mgl64.Vec3) (Site, error) {
	r := y.Loading().Cell(pos).Rail
	if r.Kind == railphysics.None {
		return Site{}, ErrNoRail
	}
	p := railphysics.Facing(pos, r.Shape, facing)
	return Site{Kind: kind, Piece: p, Along: p.Length() / 2}, nil
}

// Spawn places a new cart at each site: at all of them, or with an error at none.
func (y *Yard) Spawn(tx *world.Tx, sites ...Site) ([]*Cart, error) {
	y.Enter(tx)
	if err := y.admit(sites); err != nil {
		return nil, err
	}
	carts := make([]*Cart, len(sites))
	for i, site := range sites {
		s := State{ID: y.host.NextID(), Kind: site.Kind, Name: site.Name, Sealed: site.sealed}
		s.Body.Place(site.Piece, site.Along)
		carts[i] = y.Restore(tx, s)
	}
	return carts, nil
}

func (y *Yard) admit(sites []Site) error {
	if y.count+y.host.Unloaded()+len(sites) > y.rules.MaxPerWorld {
		return ErrWorldFull
	}
	for i, site := range sites {
		pos := site.Piece.At(site.Along)
		ch, box := y.land.Load(cube.PosFromVec3(pos)), railphysics.Box(pos)
		count := ch.Data.carts + 1
		for _, other := range sites[:i] {
			at := other.Piece.At(other.Along)
			// The boxes of a train's own carts overlap a little in a corner.
			if at.Sub(pos).Len() < railphysics.Width {
				return ErrOccupied
			}
			if y.land.Load(cube.PosFromVec3(at)) == ch {
				count++
			}
		}
		if len(y.Within(box)) > 0 {
			return ErrOccupied
		}
		if count > y.rules.MaxPerChunk {
			return ErrChunkFull
		}
	}
	return nil
}

// Loading returns the land for a caller's own request, which waits for any chunk
// that it needs. The tick must use Land.
func (y *Yard) Loading() railphysics.World { return loading{unwatched{&y.land}, y} }

type loading struct {
	railphysics.World
	y *Yard
}

func (l loading) Cell(pos cube.Pos) railphysics.Cell {
	l.y.land.Load(pos)
	return l.World.Cell(pos)
}

// unwatched is the land with no regard to whether carts may run there yet.
type unwatched struct{ railphysics.World }

func (u unwatched) Cell(pos cube.Pos) railphysics.Cell {
	cell := u.World.Cell(pos)
	cell.Traits |= railphysics.Loaded
	return cell
}
