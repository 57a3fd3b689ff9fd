package wire

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/google/uuid"
	"github.com/sandertv/gophertunnel/minecraft/nbt"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// maxCatchUp is the longest that a pause waits for a client.
const maxCatchUp = time.Second

// hands is what a player has on their cursor, in a crafting grid or on a workstation.
// Dragonfly keeps that inventory private, but writes all of it at every change.
type hands struct {
	ui atomic.Pointer[packet.InventoryContent]
	// busy holds a token while the session has a packet that may move items, and
	// reaching tells the reader that the token is its own.
	busy     chan struct{}
	reaching bool
}

// PauseItems keeps every client from moving items in its windows until resume is
// called, and returns the items that are in no inventory that a player is saved
// with. A player who dies or quits meanwhile still lets go of theirs. For a client
// that has stalled, they are the last that it was sent. No world may call it.
func (h *Hub) PauseItems() (loose map[uuid.UUID][]item.Stack, resume func()) {
	h.turnstile <- struct{}{}
	ctx, cancel := context.WithTimeout(context.Background(), maxCatchUp)
	defer cancel()

	clients := h.running()
	var wg sync.WaitGroup
	for _, c := range clients {
		wg.Go(func() { c.catchUp(ctx) })
	}
	wg.Wait()

	loose = map[uuid.UUID][]item.Stack{}
	for _, c := range clients {
		if stacks := c.loose(); len(stacks) > 0 && !c.closed.Load() {
			loose[c.id] = stacks
		}
	}
	return loose, sync.OnceFunc(func() { <-h.turnstile })
}

// reach waits out any pause, before the session is given a packet that may move items.
func (c *Client) reach() {
	c.hub.turnstile <- struct{}{}
	c.busy <- struct{}{}
	c.reaching = true
	<-c.hub.turnstile
}

// withdraw notes that the session has handled the packet that it was given last.
func (c *Client) withdraw() {
	if c.reaching {
		c.reaching = false
		<-c.busy
	}
}

// catchUp waits until the session has moved the items that it was asked to, and the
// writer has seen the outcome.
func (c *Client) catchUp(ctx context.Context) {
	select {
	case c.busy <- struct{}{}:
		<-c.busy
	case <-c.gone:
		return
	case <-ctx.Done():
		return
	}
	written := make(chan struct{})
	// Cues keep their order only if the player's world posts them all.
	player.Do(c.handle, func(*world.Tx, *player.Player) { c.post(cue{do: func() { close(written) }}) })
	select {
	case <-written:
	case <-c.gone:
	case <-ctx.Done():
	}
}

func (h *hands) loose() (stacks []item.Stack) {
	ui := h.ui.Load()
	if ui == nil {
		return nil
	}
	for _, slot := range ui.Content {
		if s, ok := stackOf(slot.Stack); ok {
			stacks = append(stacks, s)
		}
	}
	return stacks
}

// stackOf returns the stack that the session wrote as s, if it is not empty.
func stackOf(s protocol.ItemStack) (item.Stack, bool) {
	it, ok := world.ItemByRuntimeID(s.NetworkID, int16(s.MetadataValue))
	if !ok || s.Count == 0 {
		return item.Stack{}, false
	}
	// Items read their lists only in the types that decoding gives them.
	tag := s.NBTData
	var decoded map[string]any
	if data, err := nbt.Marshal(tag); err == nil && nbt.Unmarshal(data, &decoded) == nil {
		tag = decoded
	}
	if n, ok := it.(world.NBTer); ok {
		it = n.DecodeNBT(tag).(world.Item)
	}
	return item.ReadNBT(tag, new(item.NewStack(it, int(s.Count)))), true
}
