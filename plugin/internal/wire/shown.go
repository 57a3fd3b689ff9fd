package wire

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// selfID is the runtime ID that every client has for its own player.
const selfID = 1

// shown is the carts and players that a client has been shown. Either end of a
// seat or a leash may come into view first, so both are sent from the actors'
// looks whenever an end appears or a look changes.
type shown struct {
	carts      map[*Actor]*cart
	cartByID   map[uint64]*cart
	players    map[uuid.UUID]*shownPlayer
	playerByID map[uint64]*shownPlayer
	// ridden and leashedTo hold the cart whose look names a rider or a holder.
	ridden    map[uuid.UUID]*cart
	leashedTo map[*Actor]*cart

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

	rider *shownPlayer
	// holder has this cart on a leash, and leashed is on a leash of this cart's.
	holder, leashed *cart
	knotted         bool
}

// shownPlayer is a player as one client has them.
type shownPlayer struct {
	uuid            uuid.UUID
	id              uint64
	flags, flagsTwo int64
	vehicle         *cart
}

func newShown(self uuid.UUID) shown {
	p := &shownPlayer{uuid: self, id: selfID}
	return shown{
		carts: map[*Actor]*cart{}, cartByID: map[uint64]*cart{},
		players: map[uuid.UUID]*shownPlayer{self: p}, playerByID: map[uint64]*shownPlayer{selfID: p},
		ridden: map[uuid.UUID]*cart{}, leashedTo: map[*Actor]*cart{},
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
	c.recordLook(ct, a.Look())
	ct.writeMetadata(pk.EntityMetadata)
	a.Model.describe(pk.EntityMetadata)
	c.send(pk)

	c.sync(ct)
	if follower := c.leashedTo[a]; follower != nil {
		c.sync(follower)
	}
}

func (c *Client) addPlayer(pk *packet.AddPlayer) {
	c.remove(pk.EntityRuntimeID)
	p := &shownPlayer{uuid: pk.UUID, id: pk.EntityRuntimeID}
	c.players[p.uuid], c.playerByID[p.id] = p, p
	p.writeMetadata(pk.EntityMetadata)
	c.send(pk)
	if ct := c.ridden[p.uuid]; ct != nil {
		c.sync(ct)
	}
}

// remove undoes the seats and leashes of an entity that is about to go.
func (c *Client) remove(id uint64) {
	if p := c.playerByID[id]; p != nil {
		c.unseat(p)
		delete(c.playerByID, id)
		if c.players[p.uuid] == p {
			delete(c.players, p.uuid)
		}
	}
	ct := c.cartByID[id]
	if ct == nil {
		return
	}
	c.unseat(ct.rider)
	c.unleash(ct)
	c.unleash(ct.leashed)
	c.recordLook(ct, Look{})
	delete(c.carts, ct.actor)
	delete(c.cartByID, id)
}

// patch completes the session's metadata, which replaces every flag each time.
func (c *Client) patch(pk *packet.SetActorData) {
	if p := c.playerByID[pk.EntityRuntimeID]; p != nil {
		p.writeMetadata(pk.EntityMetadata)
	} else if ct := c.cartByID[pk.EntityRuntimeID]; ct != nil {
		ct.writeMetadata(pk.EntityMetadata)
		ct.metadata = pk.EntityMetadata
	}
}

// recordLook records l as the look of ct.
func (c *Client) recordLook(ct *cart, l Look) {
	if c.ridden[ct.look.Rider] == ct {
		delete(c.ridden, ct.look.Rider)
	}
	if c.leashedTo[ct.look.Holder] == ct {
		delete(c.leashedTo, ct.look.Holder)
	}
	ct.look = l
	if l.Rider != uuid.Nil {
		c.ridden[l.Rider] = ct
	}
	if l.Holder != nil {
		c.leashedTo[l.Holder] = ct
	}
}

// sync sends whatever differs between ct and its actor's look.
func (c *Client) sync(ct *cart) {
	was, now := ct.look, ct.actor.Look()
	c.recordLook(ct, now)
	if was.Block != now.Block || was.Shake != now.Shake || was.Damage != now.Damage || was.Fuse != now.Fuse {
		m := protocol.EntityMetadata{protocol.EntityDataKeyFlags: ct.flags}
		ct.writeMetadata(m)
		c.send(&packet.SetActorData{EntityRuntimeID: ct.id, EntityMetadata: m})
	}
	if was.Fuse == 0 && now.Fuse > 0 {
		c.send(&packet.ActorEvent{EntityRuntimeID: ct.id, EventType: packet.ActorEventCartWithPrimeTNT})
	}
	if rider := c.players[now.Rider]; rider != ct.rider {
		c.unseat(ct.rider)
		c.seatIn(ct, rider)
	}
	if holder := c.carts[now.Holder]; holder != ct.holder || holder != nil && holder.knotted != now.Knot {
		c.unleash(ct)
		c.leash(ct, holder, now.Knot)
	}
}
