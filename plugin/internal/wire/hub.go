// Package wire says and hears what Dragonfly's session cannot: seats, leashes,
// entity windows and clicks on entities. It wraps each connection, patches what
// the session writes and takes over a few packets that it reads. It is the only
// part of the plugin that knows the protocol, and it knows no train rule.
//
// Three goroutines meet here. A world calls the exported methods. A session's
// writer calls WritePacket, which keeps track of what the client has been shown
// and must never wait for a world. Its reader calls ReadPacket, which may.
package wire

import (
	"maps"
	"slices"
	"sync"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/session"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/google/uuid"
)

// Hub joins the connections of one server to the actors of its worlds. Its
// fields must be set before the first connection is read from.
type Hub struct {
	// Player returns the player who is online with the UUID given.
	Player func(uuid.UUID) (*world.EntityHandle, bool)
	// Joined, if not nil, is called once for each player who joins.
	Joined func(p *player.Player)
	// Editing, if not nil, is asked before a player edits a block. Its Sequel may be nil.
	Editing func(tx *world.Tx, p *player.Player, e Edit) (sequel Sequel, allowed bool)
	// BlockClicked, if not nil, is called for a click on a block within reach. If it
	// returns true, the click does nothing else.
	BlockClicked func(p *player.Player, pos cube.Pos) bool
	// BlockOpened, if not nil, is called before each item request of a player who
	// has the window of the block at pos open.
	BlockOpened func(tx *world.Tx, pos cube.Pos)

	// pauseLock holds a token throughout PauseItems, and briefly before each item move.
	pauseLock chan struct{}

	mu      sync.RWMutex
	clients map[*session.Session]*Client
	// arriving holds the connections whose sessions are not yet known.
	arriving map[*Client]struct{}
	actors   map[int32]*Actor
	lastKey  int32
}

// NewHub returns a Hub with no connections.
func NewHub() *Hub {
	return &Hub{
		pauseLock: make(chan struct{}, 1),
		clients:   map[*session.Session]*Client{}, arriving: map[*Client]struct{}{}, actors: map[int32]*Actor{},
	}
}

// Players returns the players whose sessions are running. Any goroutine may call it.
func (h *Hub) Players() (handles []*world.EntityHandle) {
	for _, c := range h.running() {
		handles = append(handles, c.handle)
	}
	return handles
}

func (h *Hub) running() []*Client {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return slices.Collect(maps.Values(h.clients))
}

// Bind pairs p with their connection, unless that is done, and returns it. It returns nil
// if p has none that h wrapped.
func (h *Hub) Bind(p *player.Player) *Client {
	s := p.Data().Session
	if c := h.client(s); c != nil || s == nil {
		return c
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for c := range h.arriving {
		// The address tells it from a second login under the same name.
		if c.id == p.UUID() && s.Addr().String() == c.RemoteAddr().String() {
			delete(h.arriving, c)
			c.eye.Store(new(eyes(p.Position())))
			c.session, c.handle, h.clients[s] = s, p.H(), c
			return c
		}
	}
	return nil
}

func (h *Hub) client(s *session.Session) *Client {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.clients[s]
}
