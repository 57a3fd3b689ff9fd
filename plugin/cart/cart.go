package cart

import (
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/table"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// Cart is a minecart of any Kind.
type Cart struct {
	// What every tick touches comes first, to share a cache line.
	yard  *Yard
	data  *world.EntityData
	chunk *chunk
	// head is the locomotive of the cart's train. A furnace cart is its own.
	head *Cart
	// x and z are the column that the cart is filed under in its chunk.
	x, z int32
	// ticked is the low bits of the last tick in which Dragonfly ticked the cart.
	ticked  uint32
	kind    Kind
	tags    tagBits
	removed bool
	// moved is set until viewers are told, and rolling until all of them have been.
	moved, rolling bool
	// waiting holds the cart still while the far side of a portal is looked for.
	waiting bool
	// Unplaced counts the ticks since a locomotive last placed the cart.
	Unplaced int32
	// slot is the cart's own, and next that of the next cart in its column.
	slot, next table.Index

	body railphysics.Body

	id    int64
	actor wire.Actor
	// announced is the speed that viewers were last told of.
	announced float64
	jumped    bool
	// busy is set while the cart is on its yard's list for upkeep.
	busy      bool
	migrating bool
	otherTags []Tag
	lead      *Cart
	// Tied is the tick in which the cart's lead was last refreshed.
	Tied int64

	seat  *seat
	cargo *cargo
	harm
	portal
	// fuse is the ticks until a TNT cart explodes, or 0 if it is not lit.
	fuse int
	// boosted is set when a furnace cart has met a powered rail that was on.
	boosted bool
	// fuel is what a furnace cart held when it was removed.
	fuel time.Duration
}

// ID returns the number of c, which is unique in its world and never changes.
func (c *Cart) ID() int64 { return c.id }

// Kind returns the sort of cart that c is.
func (c *Cart) Kind() Kind { return c.kind }

// Yard returns the Yard of the world that c is in.
func (c *Cart) Yard() *Yard { return c.yard }

// H returns the entity handle of c.
func (c *Cart) H() *world.EntityHandle { return c.actor.Handle }

// Position returns the centre of the underside of c.
func (c *Cart) Position() mgl64.Vec3 { return c.body.Pos }

// Rotation returns the way that c faces.
func (c *Cart) Rotation() cube.Rotation { return c.body.Rotation() }

// Velocity returns the velocity of c, in blocks a tick.
func (c *Cart) Velocity() mgl64.Vec3 { return c.body.Velocity() }

// SetVelocity sets the velocity of c. On rails, only the part along the track counts.
func (c *Cart) SetVelocity(v mgl64.Vec3) {
	if sane(v, maxVelocity) {
		c.body.SetVelocity(v)
	}
}

// Speed returns the horizontal speed of c, in blocks a tick.
func (c *Cart) Speed() float64 { return c.body.HorizontalSpeed() }

// SetSpeed sets c moving the way that it faces.
func (c *Cart) SetSpeed(speed float64) {
	v := c.body.Facing().Mul(speed)
	v[1] = c.Velocity()[1]
	c.SetVelocity(v)
}

// OnRails reports whether c is on a rail.
func (c *Cart) OnRails() bool { return c.body.OnRails }

// Teleport puts c at pos, still moving as it was. It settles on a rail there in
// the next tick. A locomotive leaves its trailers behind over more than 4 blocks, and
// any cart its rider and its train over more than 32.
func (c *Cart) Teleport(tx *world.Tx, pos mgl64.Vec3) {
	if c.removed || !sane(pos, maxCoordinate) {
		return
	}
	y := c.yard
	y.Enter(tx)
	if pos.Sub(c.body.Pos).Len() > maxHop {
		c.Eject(tx)
		if y.host.Detach(c); c.removed {
			return
		}
	}
	y.land.Load(terrain.Corner(tx, terrain.ChunkOf(cube.PosFromVec3(pos))))
	c.body.Derail()
	c.body.Pos, c.jumped, c.trip, c.waiting = pos, true, nil, false
	c.settle()
}

// maxHop is the longest teleport that a rider and a train take part in. Dragonfly
// reads every block that a rider's move spans, and a train with one cart in distant
// land would halt until both places were loaded.
const maxHop = 32

// NameTag returns the name of c, or "".
func (c *Cart) NameTag() string { return c.data.Name }

// SetNameTag names c.
func (c *Cart) SetNameTag(name string) {
	c.data.Name = name
	for _, v := range c.yard.tx.Viewers(c.body.Pos) {
		v.ViewEntityState(c)
	}
}

// AlwaysShowNameTag returns false: a cart's name shows only when it is looked at.
func (c *Cart) AlwaysShowNameTag() bool { return false }

// Locomotive returns the furnace cart at the head of the train that c is in, or
// nil if c is loose. A furnace cart is its own locomotive.
func (c *Cart) Locomotive() *Cart { return c.head }

// Click does what a player's click on c does. It checks neither reach nor the
// handler of p.
func (c *Cart) Click(p *player.Player) {
	if c.removed {
		return
	}
	c.yard.Enter(p.Tx())
	switch {
	case c.kind == Furnace:
		c.yard.host.Click(c, p)
	case c.kind == TNT:
		c.ignite(p)
	case c.kind == Dispenser && p.Sneaking():
		c.swapSides(p)
	case c.cargo != nil:
		c.open(p)
	case !p.Sneaking():
		c.Board(p)
	}
}

// Bounds on what callers may pass, far beyond real use.
const (
	maxVelocity   = 64
	maxCoordinate = 1 << 30
)

// sane reports whether every part of v is a number within bound of zero.
func sane(v mgl64.Vec3, bound float64) bool { return v.Len() <= bound }

// restyle changes what clients draw of c.
func (c *Cart) restyle(change func(l *wire.Look)) {
	l := c.actor.Look()
	change(&l)
	c.yard.stage.Dress(&c.actor, l)
}
