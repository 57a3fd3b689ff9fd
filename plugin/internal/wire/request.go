package wire

import (
	"slices"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// maxActions bounds a request that touches a cart. Gathering one item from every
// slot on the screen takes 64.
const maxActions = 128

// vet keeps item requests away from two faults of the session's, which cart
// windows would inherit. It miscounts a move from a slot onto itself, so those
// are refused. And when a later action of a request fails, it undoes the earlier
// ones wrongly, so requests on a cart are fed to it one action at a time.
func (c *Client) vet(requests []protocol.ItemStackRequest) []protocol.ItemStackRequest {
	guarded := c.guarded()
	vetted := make([]protocol.ItemStackRequest, 0, len(requests))
	for _, req := range requests {
		several := guarded && len(req.Actions) > 1 && touchesWindow(req)
		switch {
		case refused(req) || several && !splittable(req):
			vetted = append(vetted, refusal(req))
		case several:
			c.mu.Lock()
			c.splits = append(c.splits, split{left: len(req.Actions), whole: protocol.ItemStackResponse{RequestID: req.RequestID}})
			c.mu.Unlock()
			for i := range req.Actions {
				vetted = append(vetted, protocol.ItemStackRequest{RequestID: req.RequestID, Actions: req.Actions[i : i+1]})
			}
		default:
			vetted = append(vetted, req)
		}
	}
	return vetted
}

// guarded reports whether a cart's window is open, after shutting one that the
// player has lost the right to since the last tick.
func (c *Client) guarded() (open bool) {
	if w := c.window.Load(); w != nil {
		c.call(func(tx *world.Tx, _ *player.Player) { open = w.Check(tx) })
	}
	return open
}

// slotsOf returns the slots that a names, or nil if it is not a plain move.
func slotsOf(a protocol.StackRequestAction) []protocol.StackRequestSlotInfo {
	switch a := a.(type) {
	case *protocol.TakeStackRequestAction:
		return []protocol.StackRequestSlotInfo{a.Source, a.Destination}
	case *protocol.PlaceStackRequestAction:
		return []protocol.StackRequestSlotInfo{a.Source, a.Destination}
	case *protocol.SwapStackRequestAction:
		return []protocol.StackRequestSlotInfo{a.Source, a.Destination}
	case *protocol.DropStackRequestAction:
		return []protocol.StackRequestSlotInfo{a.Source}
	case *protocol.DestroyStackRequestAction:
		return []protocol.StackRequestSlotInfo{a.Source}
	}
	return nil
}

// place is a slot under the one name that the session's several names mean.
type place struct{ container, slot byte }

func placeOf(s protocol.StackRequestSlotInfo) place {
	switch id := s.Container.ContainerID; id {
	case protocol.ContainerHotBar, protocol.ContainerCombinedHotBarAndInventory:
		return place{protocol.ContainerInventory, s.Slot}
	case protocol.ContainerCraftingInput, protocol.ContainerCreatedOutput:
		return place{protocol.ContainerCursor, s.Slot}
	case protocol.ContainerOffhand:
		return place{id, 0}
	default:
		return place{id, s.Slot}
	}
}

// refused reports whether req moves items from a slot onto itself.
func refused(req protocol.ItemStackRequest) bool {
	return slices.ContainsFunc(req.Actions, func(a protocol.StackRequestAction) bool {
		slots := slotsOf(a)
		return len(slots) == 2 && placeOf(slots[0]) == placeOf(slots[1])
	})
}

func touchesWindow(req protocol.ItemStackRequest) bool {
	return slices.ContainsFunc(req.Actions, func(a protocol.StackRequestAction) bool {
		return slices.ContainsFunc(slotsOf(a), func(s protocol.StackRequestSlotInfo) bool {
			return s.Container.ContainerID == protocol.ContainerLevelEntity
		})
	})
}

func splittable(req protocol.ItemStackRequest) bool {
	return len(req.Actions) <= maxActions && !slices.ContainsFunc(req.Actions, func(a protocol.StackRequestAction) bool {
		return slotsOf(a) == nil
	})
}

// refusal returns a request in place of req that the session will reject, in its
// turn, having changed nothing.
func refusal(req protocol.ItemStackRequest) protocol.ItemStackRequest {
	return protocol.ItemStackRequest{
		RequestID: req.RequestID,
		Actions:   []protocol.StackRequestAction{&protocol.LabTableCombineStackRequestAction{}},
	}
}

// split is a request whose parts are still being answered.
type split struct {
	left  int
	whole protocol.ItemStackResponse
}

// respond joins the answers to a split request into the one that the client
// expects, and reports whether pk is to be written.
func (c *Client) respond(pk *packet.ItemStackResponse) bool {
	if len(c.splits) == 0 || len(pk.Responses) != 1 || pk.Responses[0].RequestID != c.splits[0].whole.RequestID {
		return true
	}
	s, part := &c.splits[0], pk.Responses[0]
	s.whole.Status = max(s.whole.Status, part.Status)
	for _, info := range part.ContainerInfo {
		s.merge(info)
	}
	if s.left--; s.left > 0 {
		return false
	}
	if s.whole.Status != protocol.ItemStackResponseStatusOK {
		// The client undoes all of it, whereas some parts may have been carried out.
		s.whole.ContainerInfo = nil
		c.outOfStep.Store(true)
	}
	pk.Responses[0], c.splits = s.whole, c.splits[1:]
	return true
}

// merge adds the slots of info to the answer, in place of their earlier states.
func (s *split) merge(info protocol.StackResponseContainerInfo) {
	for i := range s.whole.ContainerInfo {
		have := &s.whole.ContainerInfo[i]
		if have.Container.ContainerID != info.Container.ContainerID {
			continue
		}
		for _, slot := range info.SlotInfo {
			have.SlotInfo = append(slices.DeleteFunc(have.SlotInfo, func(old protocol.StackResponseSlotInfo) bool {
				return old.Slot == slot.Slot
			}), slot)
		}
		return
	}
	s.whole.ContainerInfo = append(s.whole.ContainerInfo, info)
}

// resync sends the open window afresh, and returns the packet that makes the
// session do the same for the player's own inventories.
func (c *Client) resync() packet.Packet {
	if w := c.window.Load(); w != nil {
		c.call(func(*world.Tx, *player.Player) {
			for slot, s := range w.inv.Slots() {
				w.ShowSlot(slot, s)
			}
		})
	}
	return &packet.InventoryTransaction{TransactionData: &protocol.MismatchTransactionData{}}
}
