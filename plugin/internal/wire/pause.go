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
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// maxCatchUp is the longest that a pause waits for a client.
const maxCatchUp = time.Second

// itemMoves is what a pause needs to know of one client.
type itemMoves struct {
	// ui is the loose items, as the session last wrote them.
	ui atomic.Pointer[packet.InventoryContent]
	// busy holds a token while the session has a packet that may move items, and
	// moving tells the reader that the token is its own.
	busy   chan struct{}
	moving bool
}

// PauseItems keeps every client from moving items in its windows until resume is
// called, and returns the items that are in no inventory that a player is saved
// with. A player who dies or quits meanwhile still lets go of theirs. For a client
// that has stalled, they are the last that it was sent. No world may call it.
func (h *Hub) PauseItems() (loose map[uuid.UUID][]item.Stack, resume func()) {
	h.pauseLock <- struct{}{}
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
	return loose, sync.OnceFunc(func() { <-h.pauseLock })
}

// beginItemMove waits out any pause, before the session is given a packet that may move items.
func (c *Client) beginItemMove() {
	c.hub.pauseLock <- struct{}{}
	c.busy <- struct{}{}
	c.moving = true
	<-c.hub.pauseLock
}

// endItemMove notes that the session has handled the packet that it was given last.
func (c *Client) endItemMove() {
	if c.moving {
		c.moving = false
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
	// Tasks keep their order only if the player's world enqueues them all.
	player.Do(c.handle, func(*world.Tx, *player.Player) { c.enqueue(task{do: func() { close(written) }}) })
	select {
	case <-written:
	case <-c.gone:
	case <-ctx.Done():
	}
}
