package wire

import (
	"maps"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// longJump is the blocks beyond which a cart that jumps is spawned afresh, because a
// client that is still easing it can undo a forced move.
const longJump = 8

func (c *Client) drawMove(m *move, motion Motion, forced, near bool) {
	ct := c.carts[m.actor]
	if ct == nil {
		return
	}
	if motion == Jumping && m.pos.Sub(ct.pos).Len() > longJump && !c.using(ct) {
		c.respawn(ct, m)
		return
	}
	// A jump may be undone, so the move after it leaves nothing out either.
	whole := motion >= Resting || ct.jumped
	ct.jumped = motion == Jumping
	c.sendMove(ct, m, whole, forced || ct.jumped)

	switch {
	case motion == Changing && near:
		ct.coasting = true
		c.send(&packet.SetActorMotion{EntityRuntimeID: ct.id, Velocity: m.vel})
	case motion >= Resting && ct.coasting:
		ct.coasting = false
		c.send(&packet.SetActorMotion{EntityRuntimeID: ct.id})
	}
}

// sendMove sends what m changes of ct, or all of m if whole is set. Only this packet
// can force a move: a client heeds MoveActorAbsolute's teleport flag for players alone.
func (c *Client) sendMove(ct *cart, m *move, whole, forced bool) {
	part := func(was, now float32) (o protocol.Optional[float32]) {
		if whole || now != was {
			return protocol.Option(now)
		}
		return o
	}
	c.send(&packet.MoveActorDelta{
		EntityRuntimeID: ct.id,
		PositionX:       part(ct.pos[0], m.pos[0]),
		PositionY:       part(ct.pos[1], m.pos[1]),
		PositionZ:       part(ct.pos[2], m.pos[2]),
		RotationX:       part(ct.rot[0], m.rot[0]),
		RotationY:       part(ct.rot[1], m.rot[1]),
		RotationYHead:   part(ct.rot[2], m.rot[2]),
		OnGround:        m.grounded,
		ForceMove:       forced,
	})
	ct.pos, ct.rot = m.pos, m.rot
}

// moved takes over the session's move of a cart, and reports whether pk is to be written.
func (c *Client) moved(pk *packet.MoveActorAbsolute) bool {
	if ct := c.cartByID[pk.EntityRuntimeID]; ct != nil {
		m := move{pos: pk.Position, rot: rotation(pk.Rotation[1], pk.Rotation[0]), grounded: pk.Flags&packet.MoveFlagOnGround != 0}
		c.sendMove(ct, &m, true, pk.Flags&packet.MoveFlagTeleport != 0)
		return false
	}
	// A rider's own client moves them with their cart.
	return pk.EntityRuntimeID != selfID || c.seated == nil || c.seated.Ended()
}

// using reports whether the client's player would lose a seat or a window with ct.
func (c *Client) using(ct *cart) bool {
	return c.playerByID[selfID].vehicle == ct || c.showing != nil && c.showing.actor == ct.actor
}

// respawn takes ct away, and shows it again where m puts it.
func (c *Client) respawn(ct *cart, m *move) {
	pk := &packet.AddActor{
		EntityUniqueID: int64(ct.id), EntityRuntimeID: ct.id, EntityType: ct.entityType, EntityMetadata: maps.Clone(ct.metadata),
	}
	pk.EntityMetadata[protocol.EntityDataKeyFlags] = ct.flags
	c.addCart(ct.actor, pk, m.pos, m.rot)
}

// rotation returns the rotation that a client wants for a cart. The model's long axis
// is x, a quarter turn from that of a mob, and unlike a mob's its pitch is up.
func rotation(yaw, pitch float32) mgl32.Vec3 {
	yaw += 90
	if yaw < 0 {
		yaw += 360
	}
	return mgl32.Vec3{-pitch, yaw, yaw}
}
