package store

import (
	"log/slog"
	"maps"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/google/uuid"
)

// These types are the stored forms of an owner.Roster and of owner.Placers.
type (
	rosterData   struct{ Players []rosterPlayer }
	rosterPlayer struct {
		ID       [16]byte
		Name     string
		Operator bool
		Trusted  [][16]byte `nbt:",omitempty"`
	}
	placersData struct{ Hoppers []hopperData }
	hopperData  struct {
		X, Y, Z int32
		Placer  [16]byte
	}
)

type roster struct{ *owner.Roster }

func (r roster) encode(*slog.Logger) []byte {
	d := rosterData{make([]rosterPlayer, len(r.Players))}
	for i, p := range r.Players {
		d.Players[i] = rosterPlayer{ID: p.ID, Name: p.Name, Operator: p.Operator}
		for _, id := range p.Trusted {
			d.Players[i].Trusted = append(d.Players[i].Trusted, id)
		}
	}
	data, _ := marshal(d)
	return data
}

func decodeRoster(data []byte) (roster, error) {
	var d rosterData
	err := unmarshal(data, &d)
	r := &owner.Roster{Players: make([]owner.Player, len(d.Players))}
	for i, p := range d.Players {
		r.Players[i] = owner.Player{ID: p.ID, Name: p.Name, Operator: p.Operator}
		for _, id := range p.Trusted {
			r.Players[i].Trusted = append(r.Players[i].Trusted, id)
		}
	}
	return roster{r}, err
}

type placers struct{ *owner.Placers }

func (p placers) encode(*slog.Logger) []byte {
	var d placersData
	for pos, id := range p.Of {
		d.Hoppers = append(d.Hoppers, hopperData{int32(pos[0]), int32(pos[1]), int32(pos[2]), id})
	}
	slices.SortFunc(d.Hoppers, func(a, b hopperData) int { return slices.Compare([]int32{a.X, a.Y, a.Z}, []int32{b.X, b.Y, b.Z}) })
	data, _ := marshal(d)
	return data
}

func decodePlacers(data []byte) (placers, error) {
	var d placersData
	err := unmarshal(data, &d)
	p := &owner.Placers{Of: make(map[cube.Pos]uuid.UUID, len(d.Hoppers))}
	for _, h := range d.Hoppers {
		p.Of[cube.Pos{int(h.X), int(h.Y), int(h.Z)}] = h.Placer
	}
	return placers{p}, err
}

// owners is the part of a snapshot that says who is who.
type owners struct {
	// roster is of the whole server, and has no Roster if none has been saved.
	roster  roster
	hoppers map[int32]placers
}

func (o *owners) read(k key, value []byte) (c content, err error) {
	if k.Kind == rosterKey {
		o.roster, err = decodeRoster(value)
		return o.roster, err
	}
	o.hoppers[k.Dim], err = decodePlacers(value)
	return o.hoppers[k.Dim], err
}

func (o *owners) contents(yield func(key, content) bool) {
	for dim, p := range o.hoppers {
		if len(p.Of) > 0 && !yield(key{hoppersKey, dim, 0}, p) {
			return
		}
	}
	if r := o.roster; r.Roster != nil && len(r.Players) > 0 {
		yield(key{rosterKey, 0, 0}, r)
	}
}

// restoreOwners hands the server the players that s has saved.
func (s *Store) restoreOwners() {
	if saved := s.staged.owners.roster.Roster; saved != nil {
		s.saver.Owners.Restore(saved)
	}
}

// copyOwners returns what the next write is to hold. Every store has the whole roster, so that
// its trains' owners are known wherever it is opened. The saver's lock must be held.
func (s *Store) copyOwners() owners {
	return owners{roster{s.saver.Owners.Roster()}, maps.Clone(s.staged.owners.hoppers)}
}

// KeepHoppers fills h with what was saved, and saves it with the carts from now on.
func (l *Ledger) KeepHoppers(h *owner.Hoppers) {
	l.store.saver.mu.Lock()
	defer l.store.saver.mu.Unlock()
	if saved, ok := l.store.staged.owners.hoppers[l.dim]; ok {
		h.Restore(saved.Placers)
	}
	l.hoppers = h
}

// stageHoppers belongs to the world. The saver's lock must be held.
func (l *Ledger) stageHoppers() {
	if l.hoppers != nil {
		l.store.staged.owners.hoppers[l.dim] = placers{l.hoppers.Placers()}
	}
}
