package bot

import (
	"context"
	"errors"
	"math"

	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// Slot names a slot in an item request.
type Slot struct {
	// Container is a constant such as protocol.ContainerLevelEntity.
	Container byte
	// Index counts from zero.
	Index int
}

// created is where a crafted or creative item first appears.
var created = Slot{protocol.ContainerCreatedOutput, 50}

// InInventory names a slot of [View.Inventory].
func InInventory(index int) Slot { return Slot{protocol.ContainerCombinedHotBarAndInventory, index} }

// InWindow names a slot of an open chest, hopper or cart.
func InWindow(index int) Slot { return Slot{protocol.ContainerLevelEntity, index} }

// At returns the item in a slot. A slot that does not exist is empty.
func (v *View) At(s Slot) Item {
	if slots, _ := v.slots(v.windowOf(s)); s.Index >= 0 && s.Index < len(slots) {
		return slots[s.Index]
	}
	return Item{}
}

// Ref returns a slot as an action names it, with the stack that is in it now.
func (v *View) Ref(s Slot) protocol.StackRequestSlotInfo { return s.holding(v.At(s).StackID) }

func (s Slot) holding(stackID int32) protocol.StackRequestSlotInfo {
	return protocol.StackRequestSlotInfo{Container: protocol.FullContainerName{ContainerID: s.Container}, Slot: byte(s.Index), StackNetworkID: stackID}
}

func slotOf(ref protocol.StackRequestSlotInfo) Slot {
	return Slot{ref.Container.ContainerID, int(ref.Slot)}
}

func (v *View) windowOf(s Slot) uint32 {
	switch s.Container {
	case protocol.ContainerHotBar, protocol.ContainerInventory, protocol.ContainerCombinedHotBarAndInventory:
		return protocol.WindowIDInventory
	case protocol.ContainerCursor, protocol.ContainerCraftingInput, protocol.ContainerCreatedOutput:
		return protocol.WindowIDUI
	case protocol.ContainerLevelEntity, protocol.ContainerBarrel, protocol.ContainerShulkerBox:
		if v.Window != nil {
			return uint32(v.Window.ID)
		}
	}
	return math.MaxUint32
}

// Transfer is one move of items between slots.
type Transfer struct {
	// From and To are sent as given, whether or not they exist.
	From, To Slot
	// Count is how many to move. Zero means all that From held before the request.
	Count int
}

// Transfer makes the moves in one request, and reports whether the server
// accepted it.
func (b *Bot) Transfer(ctx context.Context, moves ...Transfer) (bool, error) {
	return b.Request(ctx, func(v *View, id int32) (actions []protocol.StackRequestAction) {
		touched := map[Slot]bool{}
		ref := func(s Slot) protocol.StackRequestSlotInfo {
			if touched[s] {
				return s.holding(id)
			}
			return v.Ref(s)
		}
		for _, m := range moves {
			if m.Count == 0 {
				m.Count = v.At(m.From).Count
			}
			actions = append(actions, place(ref(m.From), ref(m.To), m.Count))
			touched[m.From], touched[m.To] = true, true
		}
		return actions
	})
}

func place(from, to protocol.StackRequestSlotInfo, count int) protocol.StackRequestAction {
	action := &protocol.PlaceStackRequestAction{}
	action.Source, action.Destination, action.Count = from, to, byte(count)
	return action
}

// request is an item request that has been sent.
type request struct {
	// kinds says what will be in each slot. The answer gives only how many.
	kinds              map[Slot]Item
	answered, accepted bool
}

// Request sends any actions as one item request, and reports whether the server
// accepted it. build is bound by the same rules as a condition of [Bot.Await].
// Its id stands for the stack in a slot that an earlier action has changed.
func (b *Bot) Request(ctx context.Context, build func(v *View, id int32) []protocol.StackRequestAction) (accepted bool, err error) {
	var (
		id       int32
		r        request
		answered bool
	)
	err = b.act(ctx, func(v *View) (packet.Packet, error) {
		b.serial++
		id = 1 - 2*b.serial // The game's request ids are negative and odd.
		actions := build(v, id)
		r.kinds, b.requests[id] = v.predict(actions), &r
		return &packet.ItemStackRequest{Requests: []protocol.ItemStackRequest{{RequestID: id, Actions: actions}}}, nil
	})
	b.update(func(*View) {
		delete(b.requests, id)
		answered, accepted = r.answered, r.accepted
	})
	if err == nil && !answered {
		err = errors.New("the server did not answer an item request")
	}
	return accepted, err
}

func (v *View) predict(actions []protocol.StackRequestAction) map[Slot]Item {
	kinds := map[Slot]Item{}
	kind := func(ref protocol.StackRequestSlotInfo) Item {
		if it, ok := kinds[slotOf(ref)]; ok {
			return it
		}
		return v.At(slotOf(ref))
	}
	for _, action := range actions {
		switch a := action.(type) {
		case *protocol.TakeStackRequestAction:
			kinds[slotOf(a.Destination)] = kind(a.Source)
		case *protocol.PlaceStackRequestAction:
			kinds[slotOf(a.Destination)] = kind(a.Source)
		case *protocol.SwapStackRequestAction:
			kinds[slotOf(a.Source)], kinds[slotOf(a.Destination)] = kind(a.Destination), kind(a.Source)
		case *protocol.CraftCreativeStackRequestAction:
			kinds[created] = v.creativeItem(a.CreativeItemNetworkID)
		case *protocol.CraftRecipeStackRequestAction:
			kinds[created] = v.recipeOutput(a.RecipeNetworkID)
		case *protocol.AutoCraftRecipeStackRequestAction:
			kinds[created] = v.recipeOutput(a.RecipeNetworkID)
		}
	}
	return kinds
}

// applyResponse applies the server's answer to a request.
func (b *Bot) applyResponse(response protocol.ItemStackResponse) {
	v, r := &b.view, b.requests[response.RequestID]
	if r == nil {
		r = &request{} // It was sent raw, or given up on.
	}
	r.answered, r.accepted = true, response.Status == protocol.ItemStackResponseStatusOK
	for _, container := range response.ContainerInfo {
		for _, info := range container.SlotInfo {
			s := Slot{container.Container.ContainerID, int(info.Slot)}
			it, predicted := r.kinds[s]
			if !predicted {
				it = v.At(s)
			}
			it.Count, it.StackID = int(info.Count), info.StackNetworkID
			if it.Count == 0 {
				it = Item{}
			}
			if slots, _ := v.writableSlots(v.windowOf(s)); s.Index < len(slots) {
				slots[s.Index] = it
			}
		}
	}
}
