package testkit

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
)

// Edit has p make the edit e as their connection would, with change standing for what the
// session then does. It reports whether the edit was allowed.
func (p Player) Edit(e wire.Edit, change func()) (allowed bool) {
	var sequel wire.Sequel
	p.Do(func(tx *world.Tx, pl *player.Player) { sequel, allowed = p.w.Hub().Editing(tx, pl, e) })
	if allowed {
		change()
	}
	if sequel != nil {
		p.Do(sequel)
	}
	return allowed
}
