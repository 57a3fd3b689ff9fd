package guard

import (
	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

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
	return from == to || from.inWindow() && to.validated() || from.validated() && to.inWindow()
}

func (p place) inWindow() bool { return p.container == protocol.ContainerLevelEntity }

// validated reports whether p refuses some items.
func (p place) validated() bool {
	return p.container == protocol.ContainerArmor || p.container == protocol.ContainerOffhand
}
