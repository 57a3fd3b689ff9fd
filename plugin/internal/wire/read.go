package wire

import (
	"math"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// Dragonfly reads every block of the box that a player's move spans, so a single
// wild position would stall the world. These bound that box, far above any real move.
const (
	maxMoveVolume = 200_000
	maxMoveLength = 1024
)

// reader is the state of ReadPacket.
type reader struct {
	joined bool
	aim    aim
	// sign is the block that the packet handled last wrote on, if any.
	sign *cube.Pos
	// lifted is the item request of the input handled last. It follows as a packet of
	// its own, since an input has no room for a request in parts.
	lifted *packet.ItemStackRequest
	// lastInput is the position in the latest input given to the session.
	lastInput atomic.Pointer[mgl32.Vec3]
	// landing is the position in a teleport that no input has confirmed yet.
	landing atomic.Pointer[mgl32.Vec3]
	// outOfStep is set when the client's inventories have to be sent afresh.
	outOfStep atomic.Bool
}

// ReadPacket returns the next packet that the session should handle. Those that
// it cannot are handled here, in their turn.
func (c *Client) ReadPacket() (packet.Packet, error) {
	c.withdraw()
	if !c.joined {
		c.joined = true
		c.join()
	}
	if pos := c.sign; pos != nil {
		c.sign = nil
		c.call(func(tx *world.Tx, p *player.Player) { c.hub.SignWritten(tx, p, *pos) })
	}
	if c.aim.due {
		c.aim.due = false
		c.reprompt()
	}
	if pk := c.lifted; pk != nil {
		c.lifted = nil
		c.admit(pk)
		return pk, nil
	}
	if c.outOfStep.Swap(false) {
		return c.resync(), nil
	}
	for {
		pk, err := c.Conn.ReadPacket()
		if err != nil || c.admit(pk) {
			return pk, err
		}
	}
}

// admit handles or corrects pk, and reports whether the session should get it.
func (c *Client) admit(pk packet.Packet) bool {
	switch pk := pk.(type) {
	case *packet.PlayerAuthInput:
		c.input(pk)
		c.aim.due = c.aim.id != 0
	case *packet.Interact:
		switch pk.ActionType {
		case packet.InteractActionLeaveVehicle:
			c.leave(pk.TargetEntityRuntimeID)
			return false
		case packet.InteractActionMouseOverEntity:
			c.aim.id, c.aim.due = pk.TargetEntityRuntimeID, true
		}
	case *packet.ActorPickRequest:
		c.withTarget(uint64(pk.EntityUniqueID), Target.Pick)
	case *packet.InventoryTransaction:
		if use, ok := pk.TransactionData.(*protocol.UseItemOnEntityTransactionData); ok {
			return !c.use(use)
		}
	case *packet.ItemStackRequest:
		c.reach()
		c.checkWindow()
		pk.Requests = c.vet(pk.Requests)
	case *packet.ContainerClose:
		c.reach()
	case *packet.BlockActorData:
		if c.hub.SignWritten != nil && pk.NBTData["id"] == "Sign" {
			c.sign = blockAt(pk.Position)
		}
	}
	return true
}

func (c *Client) input(pk *packet.PlayerAuthInput) {
	s, last, landing := c.seat.Load(), c.lastInput.Load(), c.landing.Load()
	seated := s != nil && s.steer(pk, landing)
	if landing != nil && (seated || confirms(*landing, pk.Position)) {
		c.landing.CompareAndSwap(landing, nil)
	}
	if !seated && (last == nil || wild(*last, pk.Position)) {
		// After a teleport, a long way from the last input is still close to the player.
		c.call(func(_ *world.Tx, p *player.Player) {
			if at := eyes(p.Position()); wild(at, pk.Position) {
				pk.Position = at
			}
		})
	}
	at := pk.Position
	c.lastInput.Store(&at)
	c.eye.Store(&at)

	if req, ok := pk.ItemStackRequest.Value(); ok && pk.InputData.Load(packet.InputFlagPerformItemStackRequest) {
		pk.InputData.Unset(packet.InputFlagPerformItemStackRequest)
		pk.ItemStackRequest = protocol.Optional[protocol.ItemStackRequest]{}
		c.lifted = &packet.ItemStackRequest{Requests: []protocol.ItemStackRequest{req}}
	}
}

// confirms reports whether the session takes an input at pos as the answer to a
// teleport to landing. It overlooks one that has not moved at all.
func confirms(landing, pos mgl32.Vec3) bool {
	const stillness, reach = 0.01, 1
	d := pos.Sub(landing).Len()
	return d > stillness && d <= reach
}

// wild reports whether a move is too long to be real, or is not a number.
func wild(from, to mgl32.Vec3) bool {
	d := vec64(to).Sub(vec64(from))
	volume := (math.Abs(d[0]) + 3) * (math.Abs(d[1]) + 4) * (math.Abs(d[2]) + 3)
	return math.IsNaN(volume) || volume > maxMoveVolume || d.Len() > maxMoveLength
}

// target returns the cart that id names, directly or through its knot.
func (c *Client) target(id uint64) (*Actor, uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if id > knotBase {
		id -= knotBase
	}
	if ct := c.cartByID[id]; ct != nil {
		return ct.actor, id
	}
	return nil, 0
}

// use handles a click on a cart, which the session would not pass to it, and
// reports whether it did.
func (c *Client) use(data *protocol.UseItemOnEntityTransactionData) bool {
	a, id := c.target(data.TargetEntityRuntimeID)
	if a == nil {
		return false
	}
	if data.TargetEntityRuntimeID = id; data.ActionType != protocol.UseItemOnEntityActionInteract {
		return false
	}
	c.call(func(tx *world.Tx, p *player.Player) {
		slot := int(data.HotBarSlot)
		held, _ := p.Inventory().Item(slot)
		e, ok := a.Target.Entity(tx)
		if !ok || c.session.VerifyAndSetHeldSlot(slot, held, p) != nil {
			return
		}
		// This is where reach is checked and the host's handler may object.
		if p.UseItemOnEntity(e) {
			a.Target.Click(p)
		}
	})
	return true
}
