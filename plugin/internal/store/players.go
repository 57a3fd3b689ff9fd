package store

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/google/uuid"
)

// Players is a player.Provider that saves players in the same write as the carts and
// chunks that they trade with, and only then in the provider that it wraps.
type Players struct {
	provider player.Provider
	saver    *Saver
	// home is the store that they are written in.
	home *Store
	// moments orders the states of a player.
	moments atomic.Int64

	// The saver's lock guards the rest.

	// worlds returns the server's world of a dimension. It is nil until Start.
	worlds func(world.Dimension) *world.World
	// quit holds the latest state of each player who has left, until provider has it.
	quit map[uuid.UUID]*savedPlayer
}

const fullFood = 20

// savedPlayer is a player at one moment.
type savedPlayer struct {
	data   player.Config
	moment int64
	dim    int32
	// w is nil for one that was read from the disk.
	w *world.World
	// passed is set once the host's provider has it. The saver's lock guards it.
	passed bool
}

// Players has s keep the players of provider, which it closes when it closes. s must write.
func (s *Store) Players(provider player.Provider) *Players {
	sv := s.saver
	sv.mu.Lock()
	defer sv.mu.Unlock()
	sv.players = &Players{provider: provider, saver: sv, home: s, quit: map[uuid.UUID]*savedPlayer{}}
	for id, p := range s.staged.players {
		sv.players.quit[id] = p
	}
	return sv.players
}

// playersSaved returns the players that sv saves, or nil if it saves none.
func (sv *Saver) playersSaved() *Players {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.players == nil || sv.players.worlds == nil {
		return nil
	}
	return sv.players
}

// Start is called once the server's worlds are open. It gives the provider any players
// that a crash left in the store.
func (ps *Players) Start(worlds func(world.Dimension) *world.World) {
	sv := ps.saver
	sv.mu.Lock()
	defer sv.mu.Unlock()
	ps.worlds = worlds
	if len(ps.quit) > 0 {
		sv.commit()
		// A failure has been logged, and they stay held until the next save.
		_ = sv.awaitWriter()
	}
}

// Save keeps a player who is leaving the world w, and has the worlds saved.
func (ps *Players) Save(id uuid.UUID, data player.Config, w *world.World) error {
	data.UUID = id
	p, _ := ps.observe(data, w).copy(nil)
	sv := ps.saver
	sv.mu.Lock()
	defer sv.mu.Unlock()
	ps.quit[id] = p
	defer sv.request()
	for _, l := range sv.ticking() {
		if l.w == w {
			// They have to be written with the world as they left it, and not before.
			l.quit = append(l.quit, p)
			return nil
		}
	}
	ps.stage(p)
	return nil
}

// Load returns a player from the provider, unless they left too lately for that.
func (ps *Players) Load(id uuid.UUID, worlds func(world.Dimension) *world.World) (player.Config, *world.World, error) {
	ps.saver.mu.Lock()
	p := ps.quit[id]
	ps.saver.mu.Unlock()
	if p == nil {
		return ps.provider.Load(id, worlds)
	}
	fresh, _ := p.copy(nil)
	return fresh.data, worlds(p.dimension()), nil
}

// Close does nothing. The server calls it before the worlds have made their last save.
func (ps *Players) Close() error { return nil }

// within returns the players with a connection in the world of tx, or none if ps is nil.
func (ps *Players) within(tx *world.Tx) (players []*player.Player) {
	if ps == nil {
		return nil
	}
	for e := range tx.Players() {
		if p, ok := e.(*player.Player); ok && p.Data().Session != nil {
			players = append(players, p)
		}
	}
	return players
}

// hasQuit reports whether a player has left the server from the world w.
func (ps *Players) hasQuit(id uuid.UUID, w *world.World) bool {
	ps.saver.mu.Lock()
	defer ps.saver.mu.Unlock()
	return ps.quit[id] != nil && ps.quit[id].w == w
}

// observe returns the present state of a player, which still shares their inventories.
func (ps *Players) observe(data player.Config, w *world.World) *savedPlayer {
	if data.Health <= 0 {
		// As Dragonfly does when the dead quit: they could not respawn after joining.
		w = ps.worlds(world.Overworld)
		data.Position, data.Health, data.Food = w.PlayerSpawn(data.UUID).Vec3Middle(), data.MaxHealth, fullFood
		data.FireTicks, data.FallDistance, data.Effects = 0, 0, nil
	}
	return &savedPlayer{data: data, moment: ps.moments.Add(1), dim: dimensionID(w.Dimension()), w: w}
}

// stage makes p part of the next write, unless a later state is. The saver's lock must
// be held.
func (ps *Players) stage(p *savedPlayer) {
	staged := ps.home.staged.players
	if old := staged[p.data.UUID]; old == nil || old.moment < p.moment {
		staged[p.data.UUID] = p
	}
}

// pass gives players to the provider, and returns those that it has not taken.
func (ps *Players) pass(players map[uuid.UUID]*savedPlayer) (left map[uuid.UUID]*savedPlayer, err error) {
	if ps == nil {
		return players, nil
	}
	left = map[uuid.UUID]*savedPlayer{}
	for id, p := range players {
		w := p.w
		if w == nil {
			w = ps.worlds(p.dimension())
		}
		// A provider may keep what it is given, and hand it to the player again.
		own, _ := p.copy(nil)
		if failure := ps.provider.Save(id, own.data, w); failure != nil {
			left[id], err = p, errors.Join(err, fmt.Errorf("player %v: %w", id, failure))
			continue
		}
		ps.saver.mu.Lock()
		if quit := ps.quit[id]; quit != nil && quit.moment <= p.moment {
			delete(ps.quit, id)
		}
		ps.saver.mu.Unlock()
	}
	return left, err
}

// copy returns p with inventories of its own, which take in the stacks given as they
// would if the player quit. It also returns what does not fit.
func (p *savedPlayer) copy(loose []item.Stack) (own *savedPlayer, spilt []item.Stack) {
	d := p.data
	d.Inventory, d.OffHand, d.EnderChestInventory = d.Inventory.Clone(nil), d.OffHand.Clone(nil), d.EnderChestInventory.Clone(nil)
	d.Armour, d.Effects = armourOf(d.Armour.Slots()), slices.Clone(d.Effects)
	for _, s := range loose {
		if n, _ := d.Inventory.AddItem(s); n < s.Count() {
			spilt = append(spilt, s.Grow(-n))
		}
	}
	return &savedPlayer{data: d, moment: p.moment, dim: p.dim, w: p.w}, spilt
}

func (p *savedPlayer) dimension() world.Dimension {
	if dim, ok := world.DimensionByID(int(p.dim)); ok {
		return dim
	}
	return world.Overworld
}
