package ui

import (
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/google/uuid"
)

// friends is the form in which a player says whom they trust. It is about no train, so it
// can be answered anywhere.
type friends struct{ owners *owner.Registry }

func (f friends) open(p *player.Player) {
	var buttons []button
	for _, id := range f.owners.Trusted(p.UUID()) {
		buttons = append(buttons, button{lang.FriendUntrust(f.owners.Called(id)), func(p *player.Player) {
			f.owners.Untrust(p.UUID(), id)
			f.open(p)
		}})
	}
	distance := func(e world.Entity) float64 { return e.Position().Sub(p.Position()).LenSqr() }
	for _, e := range slices.SortedFunc(p.Tx().Players(), func(a, b world.Entity) int { return cmp.Compare(distance(a), distance(b)) }) {
		other, ok := e.(*player.Player)
		if !ok || !other.GameMode().Visible() || f.owners.Trusts(p.UUID(), other.UUID()) {
			continue
		}
		id := f.owners.Meet(other).ID
		buttons = append(buttons, button{lang.FriendTrust(f.owners.Called(id)), func(p *player.Player) { f.trust(p, id) }})
	}
	sendPages(p, lang.CabFriends, lang.FriendsBody, buttons, func(b button) button { return b }, button{lang.FriendOther, f.openByName})
}

func (f friends) openByName(p *player.Player) {
	name := &input{label: lang.FriendName}
	sendFields(p, lang.CabFriends, func(p *player.Player) {
		if id, err := f.owners.Find(name.text); succeeded(p, err) {
			f.trust(p, id)
		}
	}, name)
}

func (f friends) trust(p *player.Player, friend uuid.UUID) {
	if succeeded(p, f.owners.Trust(p.UUID(), friend)) {
		f.open(p)
	}
}
