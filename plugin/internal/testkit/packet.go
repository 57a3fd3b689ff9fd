package testkit

import (
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// ClickPacket returns the packet of an action on an entity.
func ClickPacket(id uint64, action, slot int32) packet.Packet {
	return &packet.InventoryTransaction{TransactionData: &protocol.UseItemOnEntityTransactionData{TargetEntityRuntimeID: id, ActionType: action, HotBarSlot: slot}}
}

// SlotRef names a slot in an item request.
func SlotRef(container, slot byte, stack int32) protocol.StackRequestSlotInfo {
	return protocol.StackRequestSlotInfo{Container: protocol.FullContainerName{ContainerID: container}, Slot: slot, StackNetworkID: stack}
}

// PlaceAction returns the action that moves items between two slots.
func PlaceAction(count byte, from, to protocol.StackRequestSlotInfo) protocol.StackRequestAction {
	a := &protocol.PlaceStackRequestAction{}
	a.Count, a.Source, a.Destination = count, from, to
	return a
}

// KnotType is the type of the entity that a leash hangs from.
const KnotType = "minecraft:leash_knot"
