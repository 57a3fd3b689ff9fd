package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

const (
	hotbarSlots = 9
	// screenSlots is the size of the hidden inventory behind the cursor and the
	// crafting grid.
	screenSlots = 54
)

// Item is a stack of items. The zero value is an empty slot.
type Item struct {
	// Name is the network name, such as "minecraft:coal".
	Name string
	// Count is the number of items.
	Count int
	// StackID is the server's name for this very stack, which requests must quote.
	StackID int32

	stack protocol.ItemStack
}

// Instance returns the stack as a packet carries it, with its variant and NBT.
func (it Item) Instance() protocol.ItemInstance {
	it.stack.Count = uint16(it.Count)
	return protocol.ItemInstance{StackNetworkID: it.StackID, Stack: it.stack}
}

func (v *View) item(in protocol.ItemInstance) Item {
	if in.Stack.Count == 0 {
		return Item{}
	}
	return Item{Name: v.itemNames[in.Stack.NetworkID], Count: int(in.Stack.Count), StackID: in.StackNetworkID, stack: in.Stack}
}

// Count adds up the items of one name, as in Count(v.Inventory[:], name).
func Count(slots []Item, name string) (n int) {
	for _, it := range slots {
		if it.Name == name {
			n += it.Count
		}
	}
	return n
}

// Window is an open container.
type Window struct {
	// ID is the server's number for this opening.
	ID byte
	// Type is a protocol.ContainerType constant.
	Type int
	// Entity is the ID of the entity that it belongs to, or zero for a block.
	Entity uint64
	// Position is where the server says it is.
	Position cube.Pos
	// Slots are its contents.
	Slots []Item
}

// Held returns the item in the bot's hand.
func (v *View) Held() Item { return v.Inventory[v.HeldSlot] }

// Hold selects a hotbar slot, from 0 to 8.
func (b *Bot) Hold(ctx context.Context, slot int) error {
	if slot < 0 || slot >= hotbarSlots {
		return fmt.Errorf("slot %d is not in the hotbar", slot)
	}
	return b.act(ctx, func(v *View) (packet.Packet, error) {
		v.HeldSlot = slot
		return &packet.MobEquipment{EntityRuntimeID: v.Self.ID, NewItem: v.Held().Instance(), InventorySlot: byte(slot), HotBarSlot: byte(slot)}, nil
	})
}

// CloseWindow closes the open window. It fails if the server does not confirm
// that, since the game would then open no other.
func (b *Bot) CloseWindow(ctx context.Context) error {
	open := b.View().Window
	if open == nil {
		return errors.New("no window is open")
	}
	if err := b.act(ctx, func(*View) (packet.Packet, error) { return open.closing(false), nil }); err != nil {
		return err
	}
	if now := b.View().Window; now != nil && now.ID == open.ID {
		return fmt.Errorf("the server did not confirm that window %d closed", open.ID)
	}
	return nil
}

func (w *Window) closing(serverSide bool) packet.Packet {
	return &packet.ContainerClose{WindowID: w.ID, ContainerType: byte(w.Type), ServerSide: serverSide}
}

func (b *Bot) trackItems(pk packet.Packet) {
	v := &b.view
	switch pk := pk.(type) {
	case *packet.ItemRegistry:
		// Dragonfly follows the full list with one of its custom items alone.
		if v.itemNames != nil {
			return
		}
		v.itemNames = make(map[int32]string, len(pk.Items))
		for _, entry := range pk.Items {
			v.itemNames[int32(entry.RuntimeID)] = entry.Name
			if entry.Name == "minecraft:shield" {
				b.shieldID = int32(entry.RuntimeID)
			}
		}
	case *packet.MobEquipment:
		if pk.EntityRuntimeID == v.Self.ID && pk.WindowID == protocol.WindowIDInventory && pk.HotBarSlot < hotbarSlots {
			v.HeldSlot = int(pk.HotBarSlot)
		}
	case *packet.InventoryContent:
		if v.showing(pk.WindowID) {
			v.Window = new(*v.Window)
			v.Window.Slots = make([]Item, len(pk.Content))
		}
		v.fill(pk.WindowID, 0, pk.Content...)
	case *packet.InventorySlot:
		v.fill(pk.WindowID, int(pk.Slot), pk.NewItem)
	case *packet.ItemStackResponse:
		for _, response := range pk.Responses {
			b.applyResponse(response)
		}
	case *packet.ContainerOpen:
		v.open(pk)
	case *packet.ContainerClose:
		if !v.showing(uint32(pk.WindowID)) {
			return
		}
		if pk.ServerSide {
			b.replies = append(b.replies, v.Window.closing(true))
		}
		v.Window = nil
	}
}

func (v *View) showing(window uint32) bool { return v.Window != nil && uint32(v.Window.ID) == window }

func (v *View) open(pk *packet.ContainerOpen) {
	if v.Window != nil {
		v.fault("window %d opened over window %d", pk.WindowID, v.Window.ID)
	}
	v.Window = &Window{ID: pk.WindowID, Type: int(int8(pk.ContainerType)), Position: cubePos(pk.ContainerPosition)}
	if id := pk.ContainerEntityUniqueID; id != -1 {
		v.Window.Entity = uint64(id)
		if v.find(uint64(id)) == nil {
			v.fault("window for unknown entity %d", id)
		}
	}
}

func (v *View) fill(window uint32, start int, items ...protocol.ItemInstance) {
	slots, tracked := v.writableSlots(window)
	if !tracked {
		return
	}
	if last := start + len(items) - 1; last >= len(slots) {
		v.fault("slot %d is outside window %d", last, window)
		return
	}
	for i, in := range items {
		slots[start+i] = v.item(in)
	}
}

// slots returns a window's contents, if it is one that the bot keeps.
func (v *View) slots(window uint32) ([]Item, bool) {
	switch {
	case window == protocol.WindowIDInventory:
		return v.Inventory[:], true
	case window == protocol.WindowIDUI:
		return v.screen[:], true
	case v.showing(window):
		return v.Window.Slots, true
	}
	return nil, false
}

// writableSlots is slots for writing. Snapshots share the open window, so it is copied.
func (v *View) writableSlots(window uint32) ([]Item, bool) {
	if v.showing(window) {
		v.Window = new(*v.Window)
		v.Window.Slots = slices.Clone(v.Window.Slots)
	}
	return v.slots(window)
}
