package wire

import (
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// reader is the state of ReadPacket.
type reader struct {
	joined bool
	hover  hover
	editor
	// inputRequest is the item request of the input handled last. It follows as a packet of
	// its own, since an input has no room for a request in parts.
	inputRequest *packet.ItemStackRequest
	// lastInput is the position in the latest input given to the session.
	lastInput atomic.Pointer[mgl32.Vec3]
	// teleport is the destination of a teleport that no input has confirmed yet.
	teleport atomic.Pointer[mgl32.Vec3]
	// outOfStep is set when the client's inventories have to be sent afresh.
	outOfStep atomic.Bool
}

// ReadPacket returns the next packet that the session should handle. Those that
// it cannot are handled here, in their turn.
func (c *Client) ReadPacket() (packet.Packet, error) {
	c.endItemMove()
	if !c.joined {
		c.joined = true
		c.join()
	}
	c.finishEdits()
	if c.hover.due {
		c.hover.due = false
		c.updatePrompt()
	}
	if pk := c.inputRequest; pk != nil {
		c.inputRequest = nil
		c.intercept(pk)
		return pk, nil
	}
	for !c.outOfStep.Swap(false) {
		pk, err := c.Conn.ReadPacket()
		if err != nil || c.intercept(pk) && c.vet(pk) {
			return pk, err
		}
	}
	return c.resync(), nil
}

// intercept handles or corrects pk, and reports whether the session should get it.
func (c *Client) intercept(pk packet.Packet) bool {
	switch pk := pk.(type) {
	case *packet.PlayerAuthInput:
		c.input(pk)
		c.hover.due = c.hover.id != 0
	case *packet.Interact:
		switch pk.ActionType {
		case packet.InteractActionLeaveVehicle:
			c.leave(pk.TargetEntityRuntimeID)
			return false
		case packet.InteractActionMouseOverEntity:
			c.hover.id, c.hover.due = pk.TargetEntityRuntimeID, true
		}
	case *packet.ActorPickRequest:
		c.withTarget(uint64(pk.EntityUniqueID), Target.Pick)
	case *packet.InventoryTransaction:
		if use, ok := pk.TransactionData.(*protocol.UseItemOnEntityTransactionData); ok {
			return !c.use(use)
		}
	case *packet.ItemStackRequest:
		c.request(pk)
	case *packet.ContainerClose:
		c.beginItemMove()
	}
	return true
}
