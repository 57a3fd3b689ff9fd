package vehicle

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/table"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
)

// Cart is a minecart of any Kind.
type Cart struct {
	// What every tick touches comes first, and with the start of body fills two cache lines.
	registry *Registry
	// data is that of the cart's entity, and nil unless it is Attached.
	data  *world.EntityData
	chunk *chunk
	// head is the locomotive of the cart's train. A furnace cart is its own.
	head *Cart
	// x and z are the column that the cart is filed under in its chunk.
	x, z int32
	// ticked and moved are the low bits of the last tick in which Dragonfly ticked the
	// cart, and in which it moved.
	ticked, moved uint32
	kind          Kind
	tags          tagBits
	// broken is set from the last blow, and removed once the cart has left its registry.
	broken, removed bool
	// inPortal holds the cart still while the far side of a portal is looked for.
	inPortal bool
	// holdsLand is set by a behaviour while it has dealings with the world even on plain track.
	holdsLand bool
	// Unplaced counts the ticks since a locomotive last placed the cart.
	Unplaced int16
	// slot is the cart's own, and next that of the next cart in its column.
	slot, next table.Index

	body railphysics.Body
	// listed and busy are set while it is on its registry's lists of those names.
	listed, busy bool

	behaviour behaviour
	// entity is nil while the cart has none.
	entity *cartEntity
	id     int64
	uuid   uuid.UUID
	name   string
	deed   owner.Deed

	otherTags []Tag
	leash     Leash
	harm
	// portalAfter is the tick from which it may go through a portal.
	portalAfter int64
}

// ID returns the number of c, which is unique in its world and never changes.
func (c *Cart) ID() int64 { return c.id }

// Kind returns the sort of cart that c is.
func (c *Cart) Kind() Kind { return c.kind }

// Registry returns the registry that c is in, or was in last.
func (c *Cart) Registry() *Registry { return c.registry }

// Dead reports whether c has been broken or removed, or has left for another world.
func (c *Cart) Dead() bool { return c.broken || c.removed }

// Body returns the place and motion of c. Only Step and Place may change its position.
func (c *Cart) Body() *railphysics.Body { return &c.body }

// Position returns the centre of the underside of c.
func (c *Cart) Position() mgl64.Vec3 { return c.body.Pos }

// Speed returns the horizontal speed of c, in blocks a tick.
func (c *Cart) Speed() float64 { return c.body.HorizontalSpeed() }

// OnRails reports whether c is on a rail.
func (c *Cart) OnRails() bool { return c.body.OnRails }

// Name returns the name tag of c, or "".
func (c *Cart) Name() string { return c.name }

// SetName names c.
func (c *Cart) SetName(tx *Tx, name string) {
	c.name = name
	if !c.Attached() {
		return
	}
	c.data.Name = name
	for _, v := range tx.Viewers(c.body.Pos) {
		v.ViewEntityState(c.public())
	}
}

// maxHop is the longest teleport that a rider and a train take part in, in blocks. Dragonfly
// reads every block that a rider's move spans.
const maxHop = 32

// Teleport puts c at pos, off the rails and still moving as it was.
func (c *Cart) Teleport(tx *Tx, pos mgl64.Vec3) {
	if c.Dead() {
		return
	}
	hop := pos.Sub(c.body.Pos).Len()
	if hop > maxHop {
		c.Eject(tx)
	}
	if hop > maxHop || c.head == c && hop > railphysics.SnapRange {
		c.leaveTrain(tx)
	}
	if c.Dead() {
		return
	}
	tx.Carts.land.Load(terrain.Corner(tx.Tx, terrain.ChunkOf(cube.PosFromVec3(pos))))
	c.body.Derail()
	c.body.Pos, c.inPortal = pos, false
	c.refile()
	c.ShowJump()
	c.needSync()
	if t := c.Train(); t != nil {
		t.Wake(tx)
	}
}
