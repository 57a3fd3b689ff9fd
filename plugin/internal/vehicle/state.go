package vehicle

import (
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/item"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
)

// State is all that is saved of a cart. The live one changes nothing that it holds.
type State struct {
	ID   int64
	UUID uuid.UUID
	Kind Kind
	Name string
	Deed owner.Deed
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
	s := State{ID: c.id, UUID: c.uuid, Kind: c.kind, Name: c.name, Deed: c.deed, Tags: c.Tags(), Body: c.body, Damage: c.damage, Unplaced: int(c.Unplaced)}
	// The search for the far side of a portal is not saved, so it must be free to start again.
	if !c.inPortal {
		s.PortalWait = int(max(c.portalAfter-c.registry.tick, 0))
	}
	c.behaviour.save(&s)
	return s
}

// Loose returns s as it would be in no train.
func (s State) Loose() State {
	s.Tags = slices.DeleteFunc(slices.Clone(s.Tags), func(t Tag) bool { return t.bit() != 0 })
	return s
}

// Add adds the cart that s describes. It gets its entity at the next SyncEntities.
func (tx *Tx) Add(s State) *Cart {
	r := tx.Carts
	c := &Cart{
		registry: r, id: s.ID, uuid: s.UUID, kind: s.Kind, name: s.Name, deed: s.Deed, body: s.Body, behaviour: newBehaviour(&s),
		Unplaced: int16(s.Unplaced), holdsLand: s.Kind == Hopper || s.Fuse > 0, harm: harm{damage: s.Damage}, portalAfter: r.tick + int64(s.PortalWait),
		// It must not seem to have moved in the tick before the first.
		moved: math.MaxUint32,
	}
	c.slot = r.carts.Add(c)
	c.file(floor(s.Body.Pos[0]), floor(s.Body.Pos[2]))
	if f, ok := c.behaviour.(*furnace); ok {
		c.head = c
		f.train = r.conf.NewTrain(c)
	}
	c.countLoose(1)
	for _, t := range s.Tags {
		c.AddTag(t)
	}
	c.needSync()
	return c
}

// remove takes c out of the registry. Its entity has yet to be despawned.
func (tx *Tx) remove(c *Cart) {
	if c.removed {
		return
	}
	r := tx.Carts
	c.countLoose(-1)
	c.removed = true
	c.releaseEntity(tx)
	c.unfile()
	r.carts.Remove(c.slot)
	if t := c.Train(); t != nil {
		t.Lose(tx, c)
	}
	if r.entities == 0 {
		tx.Later(func(*Tx) { r.releaseLand() })
	}
}

// Discard takes c out of the registry and out of the world, and drops nothing.
func (c *Cart) Discard(tx *Tx) {
	tx.remove(c)
	c.despawn(tx)
}

// Isolate parts c from its train and its rider, as it is about to leave the world.
func (c *Cart) Isolate(tx *Tx) {
	c.leaveTrain(tx)
	c.behaviour.dismiss(tx, c)
}
