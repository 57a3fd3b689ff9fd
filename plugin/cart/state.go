package cart

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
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
	c.slot = y.slots.Add(c)
	c.file(floor(s.Body.Pos[0]), floor(s.Body.Pos[2]))
	y.carts, y.count, y.shuffled = append(y.carts, c), y.count+1, true
	y.host.Added(c)
	tx.AddEntity(c.H())
	return c
}

// attach makes a Cart the data of its entity.
type attach struct{ c *Cart }

func (a attach) Apply(data *world.EntityData) { data.Data, a.c.data = a.c, data }
