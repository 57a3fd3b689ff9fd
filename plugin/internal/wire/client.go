package wire

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/session"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/guard"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// Client is a wrapped connection.
type Client struct {
	session.Conn
	hub *Hub
	id  uuid.UUID

	// These are set once, before the hub hands the Client out.
	session *session.Session
	handle  *world.EntityHandle

	closed atomic.Bool
	// gone is closed as closed is set.
	gone   chan struct{}
	seat   atomic.Pointer[Seat]
	window atomic.Pointer[Window]
	// eye is where the player last looked from, by an input or a teleport.
	eye atomic.Pointer[mgl32.Vec3]

	taskMu sync.Mutex
	tasks  []task

	// mu guards what the client has been shown.
	mu sync.Mutex
	shown
	shownWindow

	reader
	itemMoves
	itemRequests guard.ItemRequests
}

// Wrap returns conn as it must be given to a session.
func (h *Hub) Wrap(conn session.Conn) *Client {
	id, _ := uuid.Parse(conn.IdentityData().Identity)
	c := &Client{
		Conn: conn, hub: h, id: id, gone: make(chan struct{}),
		shown: newShown(id), itemMoves: itemMoves{busy: make(chan struct{}, 1)},
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.arriving[c] = struct{}{}
	return c
}

// join finds the session that reads from c, unless a world has had to already.
func (c *Client) join() {
	if handle, ok := c.hub.Player(c.id); ok {
		_ = player.Do(handle, func(_ *world.Tx, p *player.Player) {
			c.hub.Bind(p)
			if c.hub.Joined != nil {
				c.hub.Joined(p)
			}
		}).Wait(context.Background())
	}
}

// call runs f with the client's player and waits for it. Only the reader may.
func (c *Client) call(f func(tx *world.Tx, p *player.Player)) {
	if c.handle == nil {
		return
	}
	// An error means that the player has left, and then nothing is left to do.
	_, _ = player.Call(context.Background(), c.handle, func(tx *world.Tx, p *player.Player) (struct{}, error) {
		f(tx, p)
		return struct{}{}, nil
	})
}

// Close closes the connection and takes it off the hub.
func (c *Client) Close() error {
	c.unregister()
	return c.Conn.Close()
}

func (c *Client) unregister() {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	if !c.closed.Swap(true) {
		close(c.gone)
	}
	delete(c.hub.clients, c.session)
	delete(c.hub.arriving, c)
}

// send writes a packet of our own. The session ignores failed writes as well:
// its reader is what notices a dead connection.
func (c *Client) send(pk packet.Packet) { _ = c.Conn.WritePacket(pk) }
