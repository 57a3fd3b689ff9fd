package wire

import (
	"slices"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

// maxParts bounds a request. Gathering one item from every slot of a double chest
// and the inventory takes 90.
const maxParts = 128

// vet keeps item requests away from faults of the session's that double items. Moves
// that it miscounts are refused. And when a later action of a request fails, it undoes
// the earlier ones wrongly, so it is fed a request in parts.
func (c *Client) vet(requests []protocol.ItemStackRequest) []protocol.ItemStackRequest {
	vetted := make([]protocol.ItemStackRequest, 0, len(requests))
	for _, req := range requests {
		parts := safeParts(req)
		if len(parts) > 1 {
			c.mu.Lock()
			c.splits = append(c.splits, split{left: len(parts), whole: protocol.ItemStackResponse{RequestID: req.RequestID}})
			c.mu.Unlock()
		}
		vetted = append(vetted, parts...)
	}
	return vetted
}

// safeParts returns req in parts, or else its refusal.
func safeParts(req protocol.ItemStackRequest) []protocol.ItemStackRequest {
	parts := partsOf(req)
	if len(parts) > maxParts || slices.ContainsFunc(req.Actions, miscounted) {
		return []protocol.ItemStackRequest{refusal(req)}
	}
	return parts
}

// checkWindow shuts a cart's window if the player has lost the right to it since
// the last tick, or tells the hub of a block's.
func (c *Client) checkWindow() {
	if w := c.window.Load(); w != nil {
		c.call(func(tx *world.Tx, _ *player.Player) { w.Check(tx) })
	}
	if pos := c.blockWindow.Load(); pos != nil && c.hub.BlockOpened != nil {
		c.call(func(tx *world.Tx, _ *player.Player) { c.hub.BlockOpened(tx, *pos) })
	}
}

// progress is how far a part of a request has got.
type progress uint8

const (
	begun progress = iota
	// crafted parts may go on to one move of any sort, as a beacon's payment does.
	crafted
	// collecting parts are taking the results of a craft. They have to stay whole: any
	// that were left would be forgotten, or overwritten by the next craft.
	collecting
	// finished parts have made a change that a further failure would undo wrongly.
	finished
)

// partsOf cuts req into requests of one move, or of one craft and its collection.
func partsOf(req protocol.ItemStackRequest) (parts []protocol.ItemStackRequest) {
	actions, from, state := req.Actions, 0, begun
	for i, a := range actions {
		next, joins := state.after(a)
		if !joins {
			req.Actions, from = actions[from:i], i
			parts = append(parts, req)
			next, _ = begun.after(a)
		}
		state = next
	}
	req.Actions = actions[from:]
	return append(parts, req)
}

// after returns the progress of a part once it has a, and whether it can take a.
func (p progress) after(a protocol.StackRequestAction) (next progress, joins bool) {
	switch a.(type) {
	case *protocol.ConsumeStackRequestAction, *protocol.CraftResultsDeprecatedStackRequestAction:
		// The session ignores these.
		return p, true
	case *protocol.CreateStackRequestAction:
		return collecting, p != finished
	case *protocol.SwapStackRequestAction:
		return finished, p <= crafted
	}
	switch slots := slotsOf(a); {
	case slots == nil:
		return crafted, p == begun
	case (p == crafted || p == collecting) && placeOf(slots[0]) == createdOutput:
		return collecting, true
	}
	return finished, p <= crafted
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

// createdOutput is where the result of a craft appears.
var createdOutput = place{protocol.ContainerCursor, 50}

func placeOf(s protocol.StackRequestSlotInfo) place {
	switch id := s.Container.ContainerID; id {
	case protocol.ContainerHotBar, protocol.ContainerInventory, protocol.ContainerCombinedHotBarAndInventory:
		return place{protocol.ContainerInventory, s.Slot}
	case protocol.ContainerOffhand:
		return place{id, 0}
	case protocol.ContainerArmor:
		return place{id, s.Slot}
	case protocol.ContainerLevelEntity, protocol.ContainerShulkerBox, protocol.ContainerBarrel,
		protocol.ContainerBrewingStandInput, protocol.ContainerBrewingStandResult, protocol.ContainerBrewingStandFuel,
		protocol.ContainerFurnaceIngredient, protocol.ContainerFurnaceFuel, protocol.ContainerFurnaceResult,
		protocol.ContainerBlastFurnaceIngredient, protocol.ContainerSmokerIngredient:
		return place{protocol.ContainerLevelEntity, s.Slot}
	}
	// The cursor shares one inventory with the slots of every workstation.
	return place{protocol.ContainerCursor, s.Slot}
}

// miscounted reports whether the session may double or lose items in carrying out a. It
// does in a move from a slot onto itself, and in one to a slot that refuses the item. No
// window shows the player's slots that do, the armour and the off hand.
func miscounted(a protocol.StackRequestAction) bool {
	slots := slotsOf(a)
	if len(slots) < 2 {
		return false
	}
	from, to := placeOf(slots[0]), placeOf(slots[1])
	return from == to || from.inWindow() && to.picky() || from.picky() && to.inWindow()
}

func (p place) inWindow() bool { return p.container == protocol.ContainerLevelEntity }

func (p place) picky() bool {
	return p.container == protocol.ContainerArmor || p.container == protocol.ContainerOffhand
}

// refusal returns a request in place of req that the session will reject, in its
// turn, having changed nothing.
func refusal(req protocol.ItemStackRequest) protocol.ItemStackRequest {
	return protocol.ItemStackRequest{
		RequestID: req.RequestID,
		Actions:   []protocol.StackRequestAction{&protocol.LabTableCombineStackRequestAction{}},
	}
}
