package sim

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/store"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// EntityRegistry returns reg with the carts added, or Dragonfly's own if reg is empty.
func (s *Server) EntityRegistry(reg world.EntityRegistry) world.EntityRegistry {
	if len(reg.Types()) == 0 {
		reg = entity.DefaultRegistry
	}
	types := slices.DeleteFunc(reg.Types(), func(t world.EntityType) bool {
		_, ours := vehicle.KindOf(t.EncodeEntity())
		return ours
	})
	for _, k := range vehicle.Kinds() {
		types = append(types, &entityType{k, s})
	}
	return reg.Config().New(types)
}

// entityType is the world.EntityType of a kind of cart.
type entityType struct {
	kind   vehicle.Kind
	server *Server
}

// adopted is the data of a cart's entity that the host has added to a world, until the cart
// itself arrives with a new one.
type adopted struct{}

// Open returns the cart itself. The usual entity.Ent would be allocated anew each
// tick, which alone costs more than moving a trailer does.
func (t *entityType) Open(tx *world.Tx, h *world.EntityHandle, data *world.EntityData) world.Entity {
	c, ok := data.Data.(*vehicle.Cart)
	if !ok {
		return stranded{tx, h, data}
	}
	// A cart from another world still belongs to that one's goroutine.
	if r := c.Registry(); r.World() == tx.World() && !c.Taken() {
		r.In(tx)
		return (*cart.Cart)(c)
	}
	if w := t.server.worldOf(tx.World()); w != nil {
		data.Data = adopted{}
		w.adopt(tx, c, stranded{tx, h, data})
	}
	return stranded{tx, h, data}
}

func (t *entityType) EncodeEntity() string { return t.kind.Identifier() }

// NetworkEncodeEntity shows the kinds that Bedrock lacks as a plain cart, which is
// given a block to carry.
func (t *entityType) NetworkEncodeEntity() string {
	if t.kind.Vanilla() {
		return t.kind.Identifier()
	}
	return vehicle.Minecart.Identifier()
}

func (*entityType) NetworkOffset() float64      { return wire.Offset }
func (*entityType) BBox(world.Entity) cube.BBox { return railphysics.Box(mgl64.Vec3{}) }

func (*entityType) EncodeNBT(data *world.EntityData) map[string]any {
	if m, ok := data.Data.(map[string]any); ok {
		return m
	}
	return store.Unsaved
}

// DecodeNBT is reached only for a cart that the game itself saved, in a world that
// borrowed the registry but was made without the plugin.
func (*entityType) DecodeNBT(m map[string]any, data *world.EntityData) { data.Data = m }

// Enter implements vehicle.EntityType.
func (t *entityType) Enter(tx *world.Tx) *vehicle.Tx {
	_, in := t.server.enter(tx)
	return in
}

// in is Enter for a block's update, under which no entity may be added.
func (t *entityType) in(tx *world.Tx) *vehicle.Tx {
	if w := t.server.worldOf(tx.World()); w != nil {
		return w.carts.In(tx)
	}
	return nil
}

// CartWithin tells a detector rail whether a cart overlaps box.
func (t *entityType) CartWithin(tx *world.Tx, box cube.BBox) bool {
	in := t.in(tx)
	return in != nil && slices.ContainsFunc(in.Carts.Within(box), func(c *vehicle.Cart) bool { return !c.Discarded() })
}

// Load lets a hopper fill a cart through its rail.
func (t *entityType) Load(tx *world.Tx, pos cube.Pos, from *inventory.Inventory) bool {
	in := t.in(tx)
	return in != nil && in.LoadAt(pos, from)
}

// Unload lets a hopper empty a cart through its rail.
func (t *entityType) Unload(tx *world.Tx, pos cube.Pos, to *inventory.Inventory) bool {
	in := t.in(tx)
	return in != nil && in.UnloadAt(pos, to)
}

// stranded is the entity of a cart that its world does not have. It stands still and keeps its NBT.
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
