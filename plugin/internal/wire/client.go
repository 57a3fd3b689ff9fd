package wire

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/session"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// cueTime is a time of day that no world has. A session queues its packets, so
// one written straight to the connection would overtake them. Instead, a world
// posts a cue and sends this time through the session to say when it is due.
const cueTime = math.MinInt32

// cue is work for the writer, done in order with the session's own packets.
type cue struct {
	frame *frame
	do    func()
}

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

	cueMu sync.Mutex
	cues  []cue

	// mu guards what the client has been shown.
	mu sync.Mutex
	scene
	screen

	reader
	hands
}

// Wrap returns conn as it must be given to a session.
func (h *Hub) Wrap(conn session.Conn) *Client {
	id, _ := uuid.Parse(conn.IdentityData().Identity)
	c := &Client{Conn: conn, hub: h, id: id, gone: make(chan struct{}), scene: newScene(id), hands: hands{busy: make(chan struct{}, 1)}}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.arriving[c] = struct{}{}
	return c
}

// join finds the session that reads from c, unless a world has had to already.
func (c *Client) join() {
	if handle, ok := c.hub.Player(c.id); ok {
		_ = player.Do(handle, func(_ *world.Tx, p *player.Player) { c.hub.Bind(p) }).Wait(context.Background())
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
	c.retire()
	return c.Conn.Close()
}

func (c *Client) retire() {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	if !c.closed.Swap(true) {
		close(c.gone)
	}
	delete(c.hub.clients, c.session)
	delete(c.hub.arriving, c)
}

// post has the writer act on q once the packets queued so far are written.
func (c *Client) post(q cue) {
	if c.closed.Load() {
		return
	}
	c.cueMu.Lock()
	c.cues = append(c.cues, q)
	c.cueMu.Unlock()
	c.session.ViewTime(cueTime)
}

// play acts on the oldest cue.
func (c *Client) play() {
	c.cueMu.Lock()
	var q cue
	if len(c.cues) > 0 {
		q = c.cues[0]
		last := copy(c.cues, c.cues[1:])
		c.cues[last], c.cues = cue{}, c.cues[:last]
	}
	c.cueMu.Unlock()

	if q.frame != nil {
		c.draw(q.frame)
		q.frame.release()
	} else if q.do != nil {
		q.do()
	}
}

// send writes a packet of our own. The session ignores failed writes as well:
// its reader is what notices a dead connection.
func (c *Client) send(pk packet.Packet) { _ = c.Conn.WritePacket(pk) }
