package wire

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

const (
	// knotBase is added to a cart's runtime ID to name the knot that rides it.
	// Knots exist on the wire only, and sessions count their own IDs up from 1.
	knotBase = 1 << 32
	// knotDrop is how far below its cart's position a knot holds the rope.
	knotDrop = 0.3
)

// tie puts ct on a lead to holder, if the client has holder.
func (c *Client) tie(ct, holder *cart, knot bool) {
	if holder == nil {
		return
	}
	c.untie(holder.towing)
	ct.holder, holder.towing, holder.knotted = holder, ct, knot
	if knot {
		c.send(&packet.AddActor{
			EntityUniqueID:  int64(holder.id + knotBase),
			EntityRuntimeID: holder.id + knotBase,
			EntityType:      "minecraft:leash_knot",
			Position:        holder.knotPos(),
			EntityMetadata: protocol.EntityMetadata{
				protocol.EntityDataKeyFlags:      int64(1 << protocol.EntityDataFlagRiding),
				protocol.EntityDataKeyWidth:      float32(0),
				protocol.EntityDataKeyHeight:     float32(0),
				protocol.EntityDataKeySeatOffset: mgl32.Vec3{0, -knotDrop, 0},
			},
		})
	}
	c.retie(ct)
}

// retie sends the lead of ct, if it has one, for the first time or again.
func (c *Client) retie(ct *cart) {
	if ct.holder != nil {
		c.linkKnot(ct.holder, protocol.EntityLinkPassenger)
		c.sendLead(ct)
	}
}

// placeKnot tells the client where the knot of ct is, if there is a ct and it carries
// one. A client that does not let knots ride would leave it behind.
func (c *Client) placeKnot(ct *cart) {
	if ct == nil || !ct.knotted {
		return
	}
	pos := ct.knotPos()
	c.send(&packet.MoveActorDelta{
		EntityRuntimeID: ct.id + knotBase,
		PositionX:       protocol.Option(pos[0]),
		PositionY:       protocol.Option(pos[1]),
		PositionZ:       protocol.Option(pos[2]),
		ForceMove:       true,
	})
}

func (ct *cart) knotPos() mgl32.Vec3 { return ct.pos.Sub(mgl32.Vec3{0, knotDrop, 0}) }

// untie takes ct off its lead, if there is a ct and it has one.
func (c *Client) untie(ct *cart) {
	if ct == nil || ct.holder == nil {
		return
	}
	holder := ct.holder
	ct.holder, holder.towing = nil, nil
	c.sendLead(ct)
	c.send(&packet.ActorEvent{EntityRuntimeID: ct.id, EventType: packet.ActorEventLeashDestroyed})
	if holder.knotted {
		c.linkKnot(holder, protocol.EntityLinkRemove)
		c.send(&packet.RemoveActor{EntityUniqueID: int64(holder.id + knotBase)})
		holder.knotted = false
	}
}

func (c *Client) sendLead(ct *cart) {
	m := make(protocol.EntityMetadata, 2)
	ct.dressLead(m)
	c.send(&packet.SetActorData{EntityRuntimeID: ct.id, EntityMetadata: m})
}

// linkKnot seats or unseats the knot of ct, if it carries one.
func (c *Client) linkKnot(ct *cart, kind byte) {
	if ct.knotted {
		c.link(ct.id, ct.id+knotBase, kind)
	}
}

func (c *Client) link(ridden, rider uint64, kind byte) {
	c.send(&packet.SetActorLink{EntityLink: protocol.EntityLink{
		RiddenEntityUniqueID: int64(ridden),
		RiderEntityUniqueID:  int64(rider),
		Type:                 kind,
	}})
}
