package cart

import (
	"errors"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

// Reasons why a cart cannot be placed.
var (
	ErrNoRail    = errors.New("carts can only be placed on rails")
	ErrOccupied  = errors.New("another cart is in the way")
	ErrChunkFull = errors.New("this chunk has as many carts as the server allows")
	ErrWorldFull = errors.New("this world has as many carts as the server allows")
	ErrNoYard    = errors.New("carts do not run in this world")
)

// State is all that is saved of a cart. The live one changes nothing that it holds.
type State struct {
	ID   int64
	UUID uuid.UUID
	Kind Kind
	Name string
	Tags []Tag
	Body railphysics.Body
	// Cargo holds a stack for each slot, or nothing if all are empty.
	Cargo []item.Stack
	// Sealed holds the NBT of stacks whose items this server does not know. They
	// stay with the cart, unseen, until one does.
	Sealed []map[string]any
	// Locked is set for a hopper cart that is switched off, and Right for a
	// dispenser cart that fires to its right.
	Locked, Right bool
	Damage        float64
	// Fuse, PortalWait and Unplaced are in ticks.
	Fuse, PortalWait, Unplaced int

	fuel time.Duration
}

// State returns the state of c.
func (c *Cart) State() State {
	s := State{
		ID: c.id, UUID: c.H().UUID(), Kind: c.kind, Name: c.data.Name, Tags: c.Tags(), Body: c.body,
		Damage: c.damage, Fuse: c.fuse, PortalWait: int(max(c.portalAfter-c.yard.ticks, 0)), Unplaced: int(c.Unplaced),
	}
	if c.waiting {
		// The search for the far side is not saved, so it must be free to start again.
		s.PortalWait = 0
	}
	if h := c.cargo; h != nil {
		s.Sealed, s.Locked, s.Right = h.sealed, h.locked, h.right
		if h.copied == nil && h.filled > 0 {
			h.copied = h.inv.Slots()
		}
		s.Cargo = h.copied
	}
	return s
}

// Restore brings the cart that s describes into the world of tx.
func (y *Yard) Restore(tx *world.Tx, s State) *Cart {
	y.Enter(tx)
	c := &Cart{yard: y, id: s.ID, kind: s.Kind, body: s.Body, fuse: s.Fuse, Unplaced: int32(s.Unplaced)}
	c.damage, c.portalAfter = s.Damage, y.ticks+int64(s.PortalWait)
	c.actor.Model = &kinds[s.Kind].model
	typ, _ := y.w.EntityRegistry().Lookup(s.Kind.Identifier())
	c.actor.Handle = world.EntitySpawnOpts{Position: s.Body.Pos, ID: s.UUID, NameTag: s.Name}.New(typ, attach{c})
	for _, t := range s.Tags {
		c.AddTag(t)
	}
	if s.Kind.Slots() > 0 {
		c.load(s)
	}
	switch s.Kind {
	case Furnace:
		c.head = c
		c.SetLit(false)
	case Dispenser:
		c.fitDispenser()
	case Hopper:
		y.hoppers++
	}
	if c.fuse > 0 || c.damage > 0 {
		c.engage()
	}

	y.land.Load(cube.PosFromVec3(s.Body.Pos))
	y.enrol(c)
	c.file(floor(s.Body.Pos[0]), floor(s.Body.Pos[2]))
	y.carts, y.count, y.shuffled, y.changed = append(y.carts, c), y.count+1, true, true
	y.host.Added(c, s.fuel)
	tx.AddEntity(c.H())
	return c
}

// attach makes a Cart the data of its entity.
type attach struct{ c *Cart }

func (a attach) Apply(data *world.EntityData) { data.Data, a.c.data = a.c, data }

// Site is where a cart is to be placed.
type Site struct {
	Kind  Kind
	Piece railphysics.Piece
	Along float64
	Name  string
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
		s := State{ID: y.host.NextID(), Kind: site.Kind, Name: site.Name}
		s.Body.Place(site.Piece, site.Along)
		carts[i] = y.Restore(tx, s)
		// The rail under the cart may be as new as the cart is.
		y.land.Mark(carts[i].chunk)
		y.entangle(carts[i].chunk)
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
func (y *Yard) Loading() railphysics.World { return loading{&y.land, y} }

type loading struct {
	railphysics.World
	y *Yard
}

func (l loading) Cell(pos cube.Pos) railphysics.Cell {
	l.y.land.Load(pos)
	cell := l.World.Cell(pos)
	cell.Traits |= railphysics.Loaded
	return cell
}

// Shelve takes carts whose State has been kept out of y, and drops nothing. Their
// entities go once the transaction is over, as Dragonfly may be ranging over them.
func (y *Yard) Shelve(carts ...*Cart) {
	for _, c := range carts {
		y.release(c)
	}
	y.tx.Defer(func(tx *world.Tx) {
		// Both may still point at the last cart to move.
		y.traffic, y.drive = traffic{}, railphysics.Drive{}
		for _, c := range carts {
			c.despawn(tx)
		}
	})
}

// discard takes c out of y and out of the world, and drops nothing.
func (y *Yard) discard(c *Cart) {
	y.drop(c)
	c.despawn(y.tx)
}

// drop ends the life of c in y.
func (y *Yard) drop(c *Cart) {
	y.changed = true
	y.release(c)
}

// release takes c out of y, which in itself changes nothing that is saved.
func (y *Yard) release(c *Cart) {
	if c.removed {
		return
	}
	c.removed = true
	c.Eject(y.tx)
	c.closeWindows()
	c.unfile()
	y.slots[c.slot], y.vacant = nil, append(y.vacant, c.slot)
	y.hub.Retire(&c.actor)
	if c.kind == Hopper {
		y.hoppers--
	}
	y.count, y.shuffled = y.count-1, true
	c.fuel = y.host.Removed(c)
	if y.count == 0 {
		// No tick will come to tidy up.
		y.carts, y.loose, y.busy, y.found, y.walkers = nil, nil, nil, nil, nil
		y.slots, y.vacant = nil, nil
		y.land.Clear()
	}
}
