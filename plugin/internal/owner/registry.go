package owner

import (
	"bytes"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
	"github.com/google/uuid"
)

// MaxTrusted is the most players that one may trust.
const MaxTrusted = 100

// Player is what is known of a player, online or not.
type Player struct {
	ID uuid.UUID
	// Name is empty once another player has been seen with it.
	Name string
	// Operator is as it was when they were last met.
	Operator bool
	// Trusted is never changed in place.
	Trusted []uuid.UUID
}

// Roster is all that is saved of a Registry, in order of ID. It never changes.
type Roster struct{ Players []Player }

// Registry is the players of one server and whom they trust. Any goroutine may use it.
type Registry struct {
	// Operator reports whether a player is one. It must be set before any joins.
	Operator func(p *player.Player) bool
	enforced atomic.Bool

	mu      sync.RWMutex
	players map[uuid.UUID]Player
	// byName is keyed by spelling.Key.
	byName map[string]uuid.UUID
	// roster is nil after a change.
	roster *Roster
}

// NewRegistry returns a Registry that knows nobody, and enforces locks.
func NewRegistry() *Registry {
	r := &Registry{Operator: func(*player.Player) bool { return false }, players: map[uuid.UUID]Player{}, byName: map[string]uuid.UUID{}}
	r.Enforce(true)
	return r
}

// Enforce sets whether locks count. They are kept while they do not.
func (r *Registry) Enforce(on bool) { r.enforced.Store(on) }

// Enforced reports whether locks count.
func (r *Registry) Enforced() bool { return r.enforced.Load() }

// Actor returns p as an Actor.
func (r *Registry) Actor(p *player.Player) Actor { return Actor{p.UUID(), r.Operator(p)} }

// Absent returns the Actor behind something that a player left, such as a cart or a hopper.
func (r *Registry) Absent(id uuid.UUID) Actor { return Actor{id, r.player(id).Operator} }

// Meet notes the name of p and whether they are an operator, and returns them as an Actor.
func (r *Registry) Meet(p *player.Player) Actor {
	who, name := r.Actor(p), spelling.Tidy(p.Name())
	r.mu.Lock()
	defer r.mu.Unlock()
	known := r.players[who.ID]
	if known.ID == who.ID && known.Name == name && known.Operator == who.Operator {
		return who
	}
	delete(r.byName, spelling.Key(known.Name))
	// A gamertag that was given up can be taken by somebody else.
	if id, taken := r.byName[spelling.Key(name)]; taken {
		former := r.players[id]
		former.Name = ""
		r.put(former)
	}
	r.put(Player{who.ID, name, who.Operator, known.Trusted})
	return who
}

func (r *Registry) put(p Player) {
	r.players[p.ID], r.roster = p, nil
	if p.Name != "" {
		r.byName[spelling.Key(p.Name)] = p.ID
	}
}

func (r *Registry) player(id uuid.UUID) Player {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.players[id]
}

// Name returns the name of a player, or "" if it is not known.
func (r *Registry) Name(id uuid.UUID) string { return r.player(id).Name }

// Called returns what a message calls a player.
func (r *Registry) Called(id uuid.UUID) lang.Text {
	if name := r.Name(id); name != "" {
		return lang.Verbatim(name)
	}
	return lang.UnknownPlayer
}

// Find returns the player who was last met with the name given.
func (r *Registry) Find(name string) (uuid.UUID, error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	id, ok := r.byName[spelling.Key(name)]
	if !ok {
		return id, lang.NoSuchPlayer(Shorten(name)).Err()
	}
	return id, nil
}

// Trusts reports whether other is owner, or one whom they trust.
func (r *Registry) Trusts(owner, other uuid.UUID) bool {
	return other != uuid.Nil && (other == owner || slices.Contains(r.Trusted(owner), other))
}

// Trusted returns those whom owner trusts, earliest first. The slice must not be changed.
func (r *Registry) Trusted(owner uuid.UUID) []uuid.UUID { return r.player(owner).Trusted }

// Trust lets friend use the trains and stations of owner.
func (r *Registry) Trust(owner, friend uuid.UUID) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.players[owner]
	switch {
	case owner == friend:
		return lang.TrustSelf.Err()
	case slices.Contains(p.Trusted, friend):
		return nil
	case len(p.Trusted) >= MaxTrusted:
		return lang.TrustFull(MaxTrusted).Err()
	}
	p.ID, p.Trusted = owner, append(slices.Clip(p.Trusted), friend)
	r.put(p)
	return nil
}

// Untrust undoes Trust, and reports whether owner did trust friend.
func (r *Registry) Untrust(owner, friend uuid.UUID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.players[owner]
	i := slices.Index(p.Trusted, friend)
	if i >= 0 {
		p.Trusted = slices.Concat(p.Trusted[:i], p.Trusted[i+1:])
		r.put(p)
	}
	return i >= 0
}

// Roster returns what is to be saved: the same pointer until something changes.
func (r *Registry) Roster() *Roster {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.roster == nil {
		r.roster = &Roster{slices.SortedFunc(maps.Values(r.players), func(a, b Player) int { return bytes.Compare(a.ID[:], b.ID[:]) })}
	}
	return r.roster
}

// Restore adds the players of a saved Roster, but for those who are known already.
func (r *Registry) Restore(saved *Roster) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range saved.Players {
		if _, known := r.players[p.ID]; !known {
			r.put(p)
		}
	}
}
