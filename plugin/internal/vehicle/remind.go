package vehicle

import (
	"maps"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/google/uuid"
)

// This file tells players of refusals that no click of theirs led to. A hopper tries in every tick.

const (
	// remindTicks is the least time between two reminders of one thing.
	remindTicks = 10 * TicksPerSecond
	// earshot is how near a player has to be to be reminded, in blocks. From further
	// off they could not tell what was meant.
	earshot = 24
)

// reminder is a refusal of a player by a deed.
type reminder struct {
	player uuid.UUID
	deed   owner.Deed
	act    owner.Action
}

// Remind tells a player who is near c if its lock forbids them act.
func (c *Cart) Remind(tx *Tx, id uuid.UUID, act owner.Action) {
	c.remind(tx, reminder{id, c.Deed(), act})
}

func (c *Cart) remind(tx *Tx, of reminder) {
	r := tx.Carts
	if of.player == uuid.Nil || r.tick < r.reminded[of] {
		return
	}
	maps.DeleteFunc(r.reminded, func(_ reminder, until int64) bool { return until <= r.tick })
	r.reminded[of] = r.tick + remindTicks
	for e := range tx.Players() {
		p, ok := e.(*player.Player)
		if !ok || p.UUID() != of.player || !c.inEarshot(p) {
			continue
		}
		if err := r.Owners().Check(r.Owners().Meet(p), of.deed, of.act); err != nil {
			p.Message(lang.Refused(lang.Explain(err)).For(p))
		}
	}
}

// remindAll is Remind for every player near c, when nobody knows which of them it was.
func (c *Cart) remindAll(tx *Tx, act owner.Action) {
	for e := range tx.Players() {
		if p, ok := e.(*player.Player); ok && c.inEarshot(p) {
			c.Remind(tx, p.UUID(), act)
		}
	}
}

func (c *Cart) inEarshot(p *player.Player) bool { return p.Position().Sub(c.body.Pos).Len() <= earshot }

// Tell shows a player a message soon, if they are online in any world.
func (r *Registry) Tell(id uuid.UUID, text lang.Text) {
	find := r.conf.Hub.Player
	if find == nil {
		return
	}
	if h, online := find(id); online {
		player.Do(h, func(_ *world.Tx, p *player.Player) { p.Message(text.For(p)) })
	}
}
