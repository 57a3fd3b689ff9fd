package wire

import (
	"log/slog"
	"sync/atomic"

	"github.com/google/uuid"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// A session opens only the inventories of blocks, but takes the block from any
// transaction. So a cart's inventory is lent to a block in a world of its own, at
// a height that no real world has, and the height tells the writer what a
// ContainerOpen is for.
const (
	// windowY holds the block that stands in for the cart.
	windowY = 30000 + iota
	// lecternY holds a lectern: opening one shuts the last window and opens none.
	lecternY
	// voidY is looked up in the real world, to shut a real chest properly.
	voidY
)

// Window is an actor's inventory, open on one client.
type Window struct {
	client *Client
	actor  *Actor
	inv    *inventory.Inventory
	closed atomic.Bool
}

// shownWindow is the window that a client has been shown.
type shownWindow struct {
	opening, showing *Window
	windowID, voidID byte
	// muted drops slot updates meant for a window that has been replaced.
	muted bool
	// blockWindow is the real block whose window is open, if any.
	blockWindow atomic.Pointer[cube.Pos]
}

// Open shows inv, which belongs to a, to the player of c. It returns nil if they
// have it open already: a second ContainerOpen can crash a client.
func (c *Client) Open(tx *world.Tx, a *Actor, inv *inventory.Inventory, at cube.Pos) *Window {
	if old := c.window.Load(); old != nil && old.actor == a && !old.closed.Load() {
		return nil
	}
	w := &Window{client: c, actor: a, inv: inv}
	if old := c.window.Swap(w); old != nil {
		old.closed.Store(true)
	}
	c.session.OpenBlockContainer(cube.Pos{at[0], voidY, at[2]}, tx)
	c.enqueue(task{do: func() { c.opening = w }})
	c.openElsewhere(cube.Pos{at[0], windowY, at[2]}, standIn{inv: inv})
	return w
}

// Close shuts w, if it is still open. The player can move nothing through it
// from then on.
func (w *Window) Close() {
	if !w.closed.Swap(true) && w.client.window.CompareAndSwap(w, nil) && !w.client.closed.Load() {
		w.client.openElsewhere(cube.Pos{0, lecternY, 0}, block.Lectern{})
	}
}

// Check shuts w if its player has died or is no longer within reach of the actor
// in the world of tx. It reports whether w is still open.
func (w *Window) Check(tx *world.Tx) bool {
	if target, ok := w.actor.Target.Entity(tx); !ok || !w.playerReaches(tx, target) {
		w.Close()
	}
	return !w.closed.Load()
}

// Player returns whose window w is.
func (w *Window) Player() uuid.UUID { return w.client.id }

// playerReaches reports whether the player of w reaches target. It searches for them,
// because opening their handle would race with any other world that they have gone to.
func (w *Window) playerReaches(tx *world.Tx, target world.Entity) bool {
	// The margin covers the chunk that a player has just left, which still lists them.
	const margin = 4
	for e := range tx.EntitiesWithin(cube.BBox{}.Translate(target.Position()).Grow(creativeReach + margin)) {
		if e.H() == w.client.handle {
			return reaches(e.(*player.Player), target)
		}
	}
	return false
}

// ShowSlot tells the client that a slot of w now holds s.
func (w *Window) ShowSlot(slot int, s item.Stack) {
	if w.closed.Load() {
		return
	}
	c := w.client
	c.enqueue(task{do: func() { c.muted = c.showing != w }})
	c.session.ViewSlotChange(slot, s)
	c.enqueue(task{do: func() { c.muted = false }})
}

// openElsewhere has the session open b, in a world that exists for this call only.
func (c *Client) openElsewhere(pos cube.Pos, b world.Block) {
	w := world.Config{Dim: elsewhere{world.Nether}, Synchronous: true, Log: slog.New(slog.DiscardHandler)}.New()
	w.Do(func(tx *world.Tx) {
		tx.SetBlock(pos, b, nil)
		c.session.OpenBlockContainer(pos, tx)
	})
}

type elsewhere struct{ world.Dimension }

func (elsewhere) Range() cube.Range { return cube.Range{windowY, windowY + 15} }

// standIn is a container that holds a borrowed inventory. It needs no registering:
// a world keeps blocks that have NBT by value.
type standIn struct {
	block.Barrel
	inv *inventory.Inventory
}

func (s standIn) Inventory(*world.Tx, cube.Pos) *inventory.Inventory { return s.inv }
func (standIn) AddViewer(block.ContainerViewer, *world.Tx, cube.Pos) {}

// windowOpened turns a stand-in's ContainerOpen into its cart's, and reports whether pk
// is to be written.
func (c *Client) windowOpened(pk *packet.ContainerOpen) bool {
	if pk.WindowID == protocol.WindowIDInventory {
		// This one carries the player's own position, which may be any height.
		return true
	}
	switch pk.ContainerPosition[1] {
	case voidY:
		c.voidID = pk.WindowID
		return false
	case lecternY:
		return false
	case windowY:
		w := c.opening
		c.opening = nil
		if w == nil {
			break
		}
		c.showing, c.windowID = w, pk.WindowID
		pk.ContainerType = w.containerType()
		if ct := c.carts[w.actor]; ct != nil {
			pos := cube.PosFromVec3(vec64(ct.pos))
			pk.ContainerEntityUniqueID = int64(ct.id)
			pk.ContainerPosition = protocol.BlockPos{int32(pos[0]), int32(pos[1]), int32(pos[2])}
		}
	default:
		c.blockWindow.Store(blockAt(pk.ContainerPosition))
	}
	return true
}

// windowClosed notes a window closing, whoever closed it, and reports whether pk is to
// be written.
func (c *Client) windowClosed(pk *packet.ContainerClose) bool {
	c.blockWindow.Store(nil)
	if c.voidID != 0 && pk.WindowID == c.voidID {
		c.voidID = 0
		return false
	}
	if w := c.showing; w != nil && pk.WindowID == c.windowID {
		c.showing, pk.ContainerType = nil, w.containerType()
		w.closed.Store(true)
		c.window.CompareAndSwap(w, nil)
	}
	return true
}

// containerType is that of the like block: the cart types are for metadata only.
func (w *Window) containerType() byte {
	if w.actor.Model.Hopper {
		return protocol.ContainerTypeHopper
	}
	return protocol.ContainerTypeContainer
}
