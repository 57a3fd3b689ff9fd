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
	// knotDrop is how far below its cart's position a knot holds the leash.
	knotDrop = 0.3
)

// leash puts ct on a leash to holder, if the client has holder.
func (c *Client) leash(ct, holder *cart, knot bool) {
	if holder == nil {
		return
	}
	c.unleash(holder.leashed)
	ct.holder, holder.leashed, holder.knotted = holder, ct, knot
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
	c.sendLeash(ct)
}

// sendLeash sends the leash of ct, if it has one, for the first time or again.
func (c *Client) sendLeash(ct *cart) {
	if ct.holder != nil {
		c.linkKnot(ct.holder, protocol.EntityLinkPassenger)
		c.sendLeashHolder(ct)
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

// unleash takes ct off its leash, if there is a ct and it has one.
func (c *Client) unleash(ct *cart) {
	if ct == nil || ct.holder == nil {
		return
	}
	holder := ct.holder
	ct.holder, holder.leashed = nil, nil
	c.sendLeashHolder(ct)
	c.send(&packet.ActorEvent{EntityRuntimeID: ct.id, EventType: packet.ActorEventLeashDestroyed})
	if holder.knotted {
		c.linkKnot(holder, protocol.EntityLinkRemove)
		c.send(&packet.RemoveActor{EntityUniqueID: int64(holder.id + knotBase)})
		holder.knotted = false
	}
}

func (c *Client) sendLeashHolder(ct *cart) {
	m := make(protocol.EntityMetadata, 2)
	ct.writeFlags(m)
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
