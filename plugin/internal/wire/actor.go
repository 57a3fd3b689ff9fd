package wire

import (
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/google/uuid"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

// Offset is how far above a cart's underside the client has its position.
const Offset = 0.35

// Target is an entity that players can click and ride.
type Target interface {
	// Entity returns it, if it is in the world of tx. The rest is called only if it is.
	Entity(tx *world.Tx) (world.Entity, bool)
	// Click is called for a click that was in reach and that no handler cancelled.
	Click(p *player.Player)
	// Pick is called for a press of the pick-block button that was in reach.
	Pick(p *player.Player)
	// Prompt returns what a click by p would do.
	Prompt(p *player.Player) Prompt
	// Leave asks to let the rider p off, and reports whether they may go.
	Leave(p *player.Player) bool
}

// Model is what never changes about an actor.
type Model struct {
	// Slots is the size of its window, or 0 if it has none.
	Slots int
	// Hopper gives it a hopper's window rather than a chest's.
	Hopper bool
}

// Look is the state of an actor that clients draw.
type Look struct {
	// Block, if not 0, is the runtime ID of a block to draw in the cart.
	Block uint32
	// Rider is the player who sits in it, or uuid.Nil.
	Rider uuid.UUID
	// Holder, if not nil, has it on a leash: attached to a knot that rides Holder if
	// Knot is set, and to Holder itself if not.
	Holder *Actor
	Knot   bool
	// Shake is the ticks left of a wobble, Left the side it starts to, and Damage
	// its strength out of 40.
	Left          bool
	Shake, Damage int32
	// Fuse is the ticks left before it explodes, or 0.
	Fuse int32
}

// Actor is a cart as the network knows it. Its methods belong to its world.
type Actor struct {
	Handle *world.EntityHandle
	Model  *Model
	Target Target

	look         atomic.Pointer[Look]
	key          int32
	changed      bool
	unregistered bool
}

// Look returns the current look of a.
func (a *Actor) Look() Look {
	if l := a.look.Load(); l != nil {
		return *l
	}
	return Look{}
}

// Register gives a a key, unless it has one, and returns it. The entity must report the
// key as its variant. It travels in the session's own AddActor, beside the runtime ID that
// only the session knows, and tells the connection which Actor that ID stands for. Keys
// are negative, unlike the variants of any minecart that the host may have of its own.
func (h *Hub) Register(a *Actor) (key int32) {
	if a.key == 0 && !a.unregistered {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.lastKey--
		a.key, h.actors[h.lastKey] = h.lastKey, a
	}
	return a.key
}

// Unregister forgets an actor that has left its world.
func (h *Hub) Unregister(a *Actor) {
	a.unregistered = true
	if a.key != 0 {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.actors, a.key)
	}
}

func (h *Hub) actor(m protocol.EntityMetadata) *Actor {
	key, _ := m[protocol.EntityDataKeyVariant].(int32)
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.actors[key]
}
