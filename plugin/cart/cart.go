package cart

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/go-gl/mathgl/mgl64"
)

// TicksPerSecond converts between the ticks of the rules and the seconds of people.
const TicksPerSecond = vehicle.TicksPerSecond

// Reasons why a cart cannot be placed. ErrNoYard is for a world that was made without the plugin.
var (
	ErrNoRail    = vehicle.ErrNoRail
	ErrOccupied  = vehicle.ErrOccupied
	ErrChunkFull = vehicle.ErrChunkFull
	ErrWorldFull = vehicle.ErrWorldFull
	ErrNoYard    = vehicle.ErrNoCarts
)

// Bounds on what callers may pass, in blocks a tick and in blocks, far beyond real use.
const maxVelocity, maxCoordinate = 64, 1 << 30

// Cart is a minecart of any Kind.
type Cart vehicle.Cart

func (c *Cart) engine() *vehicle.Cart       { return (*vehicle.Cart)(c) }
func (c *Cart) in(tx *world.Tx) *vehicle.Tx { return c.engine().Registry().In(tx) }
func (c *Cart) current() *vehicle.Tx        { return c.engine().Registry().Current() }

// ID returns the number of c, which is unique in its world and never changes.
func (c *Cart) ID() int64 { return c.engine().ID() }

// Kind returns the sort of cart that c is.
func (c *Cart) Kind() Kind { return Kind(c.engine().Kind()) }

// Position returns the centre of the underside of c.
func (c *Cart) Position() mgl64.Vec3 { return c.engine().Position() }

// Rotation returns the way that c faces.
func (c *Cart) Rotation() cube.Rotation { return c.engine().Body().Rotation() }

// OnRails reports whether c is on a rail.
func (c *Cart) OnRails() bool { return c.engine().OnRails() }

// Velocity returns the velocity of c, in blocks a tick.
func (c *Cart) Velocity() mgl64.Vec3 { return c.engine().Body().Velocity() }

// SetVelocity sets the velocity of c. On rails, only the part along the track counts.
func (c *Cart) SetVelocity(v mgl64.Vec3) {
	// Written so that NaN fails too.
	if v.Len() <= maxVelocity {
		c.engine().Body().SetVelocity(v)
	}
}

// Speed returns the horizontal speed of c, in blocks a tick.
func (c *Cart) Speed() float64 { return c.engine().Speed() }

// SetSpeed sets c moving the way that it faces.
func (c *Cart) SetSpeed(speed float64) {
	v := c.engine().Body().Facing().Mul(speed)
	v[1] = c.Velocity()[1]
	c.SetVelocity(v)
}

// Teleport puts c at pos, still moving as it was. It settles on a rail there in
// the next tick. A locomotive leaves its trailers behind over more than 4 blocks, and
// any cart its rider and its train over more than 32.
func (c *Cart) Teleport(tx *world.Tx, pos mgl64.Vec3) {
	if pos.Len() <= maxCoordinate {
		c.engine().Teleport(c.in(tx), pos)
	}
}

// NameTag returns the name of c, or "".
func (c *Cart) NameTag() string { return c.engine().Name() }

// SetNameTag names c.
func (c *Cart) SetNameTag(name string) { c.engine().SetName(c.current(), name) }

// Locomotive returns the furnace cart at the head of the train that c is in, or
// nil if c is loose. A furnace cart is its own locomotive.
func (c *Cart) Locomotive() *Cart { return (*Cart)(c.engine().Locomotive()) }

// Inventory returns the inventory of a chest, hopper or dispenser cart, and nil
// for the other kinds. Change it only in a transaction of the cart's world.
func (c *Cart) Inventory() *inventory.Inventory { return c.engine().Inventory() }

// Primed reports whether c is a TNT cart whose fuse is burning.
func (c *Cart) Primed() bool { return c.engine().Primed() }

// Rider returns the player who rides c, or nil.
func (c *Cart) Rider() *world.EntityHandle { return c.engine().Rider() }

// Board seats p in c, and reports whether it did. Only an empty, plain minecart
// has a seat to take, and only for a player within 64 blocks of it.
func (c *Cart) Board(p *player.Player) bool {
	return p.Tx().World() == c.engine().Registry().World() && c.engine().Board(c.in(p.Tx()), p)
}

// Eject puts the rider of c, if it has one, down beside it.
func (c *Cart) Eject(tx *world.Tx) { c.engine().Eject(c.in(tx)) }

// Remove takes c out of the world and drops its cargo. The cart itself drops only if
// it holds items that the server does not know.
func (c *Cart) Remove(tx *world.Tx) { c.engine().Remove(c.in(tx)) }
