package wire

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// selfID is the runtime ID that every client has for its own player.
const selfID = 1

// scene is the carts and players that a client has been shown. Either end of a
// seat or a lead may come into view first, so both are sent from the actors'
// looks whenever an end appears or a look changes.
type scene struct {
	carts      map[*Actor]*cart
	cartByID   map[uint64]*cart
	people     map[uuid.UUID]*person
	personByID map[uint64]*person
	// ridden and led hold the cart whose look names a rider or a holder.
	ridden map[uuid.UUID]*cart
	led    map[*Actor]*cart

	// frames counts the frames drawn, and repeats are seat links to send again.
	frames  int
	repeats []repeat
	// seated is the client's own seat, as of the packets written so far.
	seated *Seat
}

// cart is an Actor as one client has it.
type cart struct {
	actor *Actor
	id    uint64
	// pos and rot are as last sent, and jumped is set if that was a jump.
	pos, rot mgl32.Vec3
	jumped   bool
	// coasting is set while the client believes the cart to have a velocity.
	coasting bool
	flags    int64
	look     Look
	// entityType and metadata are the session's latest, to spawn the cart again with.
	entityType string
	metadata   protocol.EntityMetadata

	rider *person
	// holder has this cart on a lead, and towing is on a lead of this cart's.
	holder, towing *cart
	knotted        bool
}

// person is a player as one client has them.
type person struct {
	uuid            uuid.UUID
	id              uint64
	flags, flagsTwo int64
	vehicle         *cart
}

func newScene(self uuid.UUID) scene {
	p := &person{uuid: self, id: selfID}
	return scene{
		carts: map[*Actor]*cart{}, cartByID: map[uint64]*cart{},
		people: map[uuid.UUID]*person{self: p}, personByID: map[uint64]*person{selfID: p},
		ridden: map[uuid.UUID]*cart{}, led: map[*Actor]*cart{},
	}
}

func (c *Client) addCart(a *Actor, pk *packet.AddActor, pos, rot mgl32.Vec3) {
	if old := c.carts[a]; old != nil {
		c.remove(old.id)
		c.send(&packet.RemoveActor{EntityUniqueID: int64(old.id)})
	}
	pk.Position = pos
	pk.Pitch, pk.Yaw, pk.HeadYaw, pk.BodyYaw = rot[0], rot[1], rot[1], rot[1]

	ct := &cart{
		actor: a, id: pk.EntityRuntimeID, pos: pos, rot: rot, coasting: pk.Velocity != mgl32.Vec3{},
		entityType: pk.EntityType, metadata: pk.EntityMetadata,
	}
	c.carts[a], c.cartByID[ct.id] = ct, ct
	c.adopt(ct, a.Look())
	ct.dress(pk.EntityMetadata)
	a.Model.describe(pk.EntityMetadata)
	c.send(pk)

	c.sync(ct)
	if follower := c.led[a]; follower != nil {
		c.sync(follower)
	}
}

func (c *Client) addPerson(pk *packet.AddPlayer) {
	c.remove(pk.EntityRuntimeID)
	p := &person{uuid: pk.UUID, id: pk.EntityRuntimeID}
	c.people[p.uuid], c.personByID[p.id] = p, p
	p.dress(pk.EntityMetadata)
	c.send(pk)
	if ct := c.ridden[p.uuid]; ct != nil {
		c.sync(ct)
	}
}

// remove undoes the seats and leads of an entity that is about to go.
func (c *Client) remove(id uint64) {
	if p := c.personByID[id]; p != nil {
		c.unseat(p)
		delete(c.personByID, id)
		if c.people[p.uuid] == p {
			delete(c.people, p.uuid)
		}
	}
	ct := c.cartByID[id]
	if ct == nil {
		return
	}
	c.unseat(ct.rider)
	c.untie(ct)
	c.untie(ct.towing)
	c.adopt(ct, Look{})
	delete(c.carts, ct.actor)
	delete(c.cartByID, id)
}

// patch completes the session's metadata, which replaces every flag each time.
func (c *Client) patch(pk *packet.SetActorData) {
	if p := c.personByID[pk.EntityRuntimeID]; p != nil {
		p.dress(pk.EntityMetadata)
	} else if ct := c.cartByID[pk.EntityRuntimeID]; ct != nil {
		ct.dress(pk.EntityMetadata)
		ct.metadata = pk.EntityMetadata
	}
}

// adopt records l as the look of ct.
func (c *Client) adopt(ct *cart, l Look) {
	if c.ridden[ct.look.Rider] == ct {
		delete(c.ridden, ct.look.Rider)
	}
	if c.led[ct.look.Holder] == ct {
		delete(c.led, ct.look.Holder)
	}
	ct.look = l
	if l.Rider != uuid.Nil {
		c.ridden[l.Rider] = ct
	}
	if l.Holder != nil {
		c.led[l.Holder] = ct
	}
}

// sync sends whatever differs between ct and its actor's look.
func (c *Client) sync(ct *cart) {
	was, now := ct.look, ct.actor.Look()
	c.adopt(ct, now)
	if was.Block != now.Block || was.Shake != now.Shake || was.Damage != now.Damage || was.Fuse != now.Fuse {
		m := protocol.EntityMetadata{protocol.EntityDataKeyFlags: ct.flags}
		ct.dress(m)
		c.send(&packet.SetActorData{EntityRuntimeID: ct.id, EntityMetadata: m})
	}
	if was.Fuse == 0 && now.Fuse > 0 {
		c.send(&packet.ActorEvent{EntityRuntimeID: ct.id, EventType: packet.ActorEventCartWithPrimeTNT})
	}
	if rider := c.people[now.Rider]; rider != ct.rider {
		c.unseat(ct.rider)
		c.seatIn(ct, rider)
	}
	if holder := c.carts[now.Holder]; holder != ct.holder || holder != nil && holder.knotted != now.Knot {
		c.untie(ct)
		c.tie(ct, holder, now.Knot)
	}
}
