package cart

import (
	"errors"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// live is the NBT of every live cart, which Dragonfly copies over its own. It reuses
// one of Dragonfly's keys, since a ninth would make it grow a map for each cart.
var live = map[string]any{"Age": liveMark{}}

type liveMark struct{}

// Live reports whether data is the NBT of a live cart. Such an entity must be kept
// out of its chunk's record: carts are saved by their State.
func Live(data map[string]any) bool {
	_, ok := data["Age"].(liveMark)
	return ok
}

// Types returns an entity type for each Kind, for a world's entity registry.
// find returns the Yard of a world, or nil if it has none.
func Types(find func(*world.World) *Yard) []world.EntityType {
	types := make([]world.EntityType, len(kinds))
	for k := range types {
		types[k] = &entityType{kind: Kind(k), find: find}
	}
	return types
}

// YardOf returns the Yard of the world of tx, or nil if carts cannot run there.
func YardOf(tx *world.Tx) *Yard {
	t, _ := tx.World().EntityRegistry().Lookup(Minecart.Identifier())
	if t, ok := t.(*entityType); ok {
		return t.yard(tx)
	}
	return nil
}

type entityType struct {
	kind Kind
	find func(*world.World) *Yard
}

func (t *entityType) yard(tx *world.Tx) *Yard {
	y := t.find(tx.World())
	if y != nil {
		y.Enter(tx)
	}
	return y
}

// Open returns the cart itself. The usual entity.Ent would be allocated anew each
// tick, which alone costs more than moving a trailer does.
func (*entityType) Open(tx *world.Tx, h *world.EntityHandle, data *world.EntityData) world.Entity {
	c, ok := data.Data.(*Cart)
	if !ok {
		return stranded{tx, h, data}
	}
	if tx.World() != c.yard.w {
		// The cart itself still belongs to the goroutine of the world that it came from.
		c.migrate(tx)
		return stranded{tx, h, data}
	}
	c.yard.Enter(tx)
	return c
}

func (t *entityType) EncodeEntity() string { return t.kind.Identifier() }

// NetworkEncodeEntity shows the kinds that Bedrock lacks as a plain cart, which is
// given a block to carry.
func (t *entityType) NetworkEncodeEntity() string {
	if t.kind.vanilla() {
		return t.kind.Identifier()
	}
	return Minecart.Identifier()
}

func (*entityType) NetworkOffset() float64      { return wire.Offset }
func (*entityType) BBox(world.Entity) cube.BBox { return railphysics.Box(mgl64.Vec3{}) }

func (*entityType) EncodeNBT(data *world.EntityData) map[string]any {
	if m, ok := data.Data.(map[string]any); ok {
		return m
	}
	return live
}

// DecodeNBT is reached only for a cart that the game itself saved, in a world that
// borrowed the registry but has no Yard to take the cart over.
func (*entityType) DecodeNBT(m map[string]any, data *world.EntityData) { data.Data = m }

// Variant is how a connection recognises c. Clients never receive it.
func (c *Cart) Variant() int32 { return c.yard.hub.Key(&c.actor) }

// Tick is called by Dragonfly. The first cart to be ticked has the whole Yard
// stepped once the world's tick is over.
func (c *Cart) Tick(tx *world.Tx, _ int64) {
	y := c.yard
	if c.removed {
		c.migrate(tx)
		return
	}
	// One that the host has put in another column is left for Ready to look into.
	if floor(c.data.Pos[0]) == c.x && floor(c.data.Pos[2]) == c.z {
		c.ticked = uint32(y.ticks)
	}
	if y.due != tx {
		y.due = tx
		tx.Defer(y.step)
	}
}

// migrate hands a cart that the host has added to the world of tx over to that
// world's Yard. The Yard that it was in has to let go of it first.
func (c *Cart) migrate(tx *world.Tx) {
	to := YardOf(tx)
	if c.migrating || to == nil {
		return
	}
	c.migrating = true
	from, pos := c.yard, c.data.Pos
	tx.Defer(func(tx *world.Tx) {
		if c.H().Closed() {
			return
		}
		c.despawn(tx)
		from.w.Do(func(tx *world.Tx) {
			from.Enter(tx)
			body := c.body
			body.Derail()
			body.Pos = pos
			from.host.Send(c, to.w, body)
		})
	})
}

// Close takes c out of its world. Dragonfly calls it for the carts of a chunk that
// is unloading, which are kept with their trains until it loads again. Otherwise
// it is the same as Remove.
func (c *Cart) Close() error {
	y := c.yard
	switch {
	case c.Dead():
	case c.unloading():
		y.host.Unload(c)
	default:
		c.Remove(y.tx)
	}
	c.despawn(y.tx)
	return nil
}

// unloading reports whether c may be being closed with its chunk. Dragonfly does not
// say, but it closes only chunks that have no viewer, and all of a closing world.
// The chunk that it lists a cart in can be the one that the cart has just left.
func (c *Cart) unloading() bool {
	y, viewed := c.yard, c.yard.land.Synchronous
	y.around(c.chunk.Pos, func(ch *chunk) {
		if !viewed && ch.Column != nil && slices.Contains(ch.Column.Entities, c.H()) {
			// Not ch.Viewers: a train that unloaded a moment ago may have been the last one.
			viewed = len(y.tx.Viewers(terrain.Corner(y.tx, ch.Pos).Vec3())) > 0
		}
	})
	return !viewed || errors.Is(y.w.Do(func(*world.Tx) {}).Err(), world.ErrWorldClosed)
}

// despawn takes the entity of c out of the world of tx, if it is still there.
func (c *Cart) despawn(tx *world.Tx) {
	if e, ok := c.H().Entity(tx); ok {
		tx.RemoveEntity(e)
		_ = c.H().Close()
	}
}

// stranded is a cart that no Yard of its world has. It stands still and keeps its NBT.
type stranded struct {
	tx   *world.Tx
	h    *world.EntityHandle
	data *world.EntityData
}

func (s stranded) H() *world.EntityHandle  { return s.h }
func (s stranded) Position() mgl64.Vec3    { return s.data.Pos }
func (s stranded) Rotation() cube.Rotation { return s.data.Rot }

func (s stranded) Close() error {
	s.tx.RemoveEntity(s)
	return s.h.Close()
}

// Ready reports whether c may move in this tick. It also notices a cart that the
// host has taken out of the world without closing it, or has put back elsewhere.
func (c *Cart) Ready() bool {
	if c.ticked != uint32(c.yard.ticks) {
		c.Verify()
		if !c.removed && c.data.Pos != c.body.Pos {
			to := c.data.Pos
			c.data.Pos = c.body.Pos
			c.Teleport(c.yard.tx, to)
		}
	}
	return !c.Dead() && !c.waiting && c.chunk.Running
}

// Verify lets go of c if its entity is no longer in the world. Nothing reports that
// without taking the host's handler.
func (c *Cart) Verify() {
	if !c.removed && !c.listed() {
		c.yard.drop(c)
	}
}

// listed reports whether the world of c has its entity. Opening the handle would tell,
// but would race with any other world that the host has put it in.
func (c *Cart) listed() (found bool) {
	h := c.H()
	if h.Closed() {
		return false
	}
	lists := func(ch *chunk) { found = found || ch.Column != nil && slices.Contains(ch.Column.Entities, h) }
	if lists(c.chunk); !found {
		c.yard.around(c.chunk.Pos, lists)
	}
	if found {
		return true
	}
	for e := range c.yard.tx.Entities() {
		if e.H() == h {
			return true
		}
	}
	return false
}
