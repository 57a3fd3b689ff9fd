package wire

import (
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// WritePacket writes a packet of the session's, with whatever has to go with it.
func (c *Client) WritePacket(pk packet.Packet) error {
	if _, ok := pk.(*packet.Disconnect); ok {
		// This one comes from a world, which must not wait for the writer.
		return c.Conn.WritePacket(pk)
	}
	c.mu.Lock()
	defer c.mu.Unlock()

	pass := true
	switch pk := pk.(type) {
	case *packet.SetTime:
		if pk.Time == markerTime {
			c.runTask()
			return nil
		}
	case *packet.AddActor:
		if !strings.HasSuffix(pk.EntityType, "minecart") {
			break
		}
		if a := c.hub.actor(pk.EntityMetadata); a != nil {
			// The session adds an entity's network offset to its moves but not its spawn.
			c.addCart(a, pk, pk.Position.Add(mgl32.Vec3{0, Offset, 0}), rotation(pk.Yaw, pk.Pitch))
			return nil
		}
	case *packet.AddPlayer:
		c.addPlayer(pk)
		return nil
	case *packet.RemoveActor:
		c.remove(uint64(pk.EntityUniqueID))
	case *packet.ChangeDimension:
		// The client drops every entity now, but the session removes them only later.
		for id := range c.cartByID {
			c.remove(id)
		}
	case *packet.SetActorData:
		c.patch(pk)
	case *packet.MoveActorAbsolute:
		pass = c.moved(pk)
	case *packet.MovePlayer:
		c.teleported(pk)
	case *packet.ContainerOpen:
		pass = c.windowOpened(pk)
	case *packet.ContainerClose:
		pass = c.windowClosed(pk)
	case *packet.InventoryContent:
		if pk.WindowID == protocol.WindowIDUI {
			c.ui.Store(pk)
		}
	case *packet.InventorySlot:
		pass = !c.muted
	case *packet.ItemStackResponse:
		pass = c.respond(pk)
	}
	if !pass {
		return nil
	}
	return c.Conn.WritePacket(pk)
}
