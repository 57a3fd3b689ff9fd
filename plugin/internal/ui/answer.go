package ui

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// button returns a button that calls press for a player who may still do act.
func (c Cab) button(label lang.Text, act owner.Action, press func(p *player.Player)) button {
	return button{label, c.checked(act, press)}
}

// checked returns answer, for only those who may still do act to the train.
func (c Cab) checked(act owner.Action, answer func(p *player.Player)) func(*player.Player) {
	return func(p *player.Player) {
		// The host's handler, which reaches calls, may do anything to the train.
		if !c.inService(p, act) || !c.reaches(p, act) || !c.inService(p, act) {
			p.Message(lang.CabOutOfReach.For(p))
		} else if c.Engine.Locomotive().Permit(p, act) {
			answer(p)
		}
	}
}

// inService reports whether the train is in the world of p, and has that control. If not, it reads
// nothing of the train, which belongs to another goroutine.
func (c Cab) inService(p *player.Player, act owner.Action) bool {
	tx := vehicle.Enter(p.Tx())
	if tx == nil || tx.Carts != c.Carts {
		return false
	}
	railway := &tx.Rules.Railway
	return railway.Cab && (act != owner.Drive || railway.Driving) && !c.Engine.Locomotive().Dead()
}

// reaches reports whether p is at the controls. An answer counts as a new click on the
// locomotive, to which the host may object.
func (c Cab) reaches(p *player.Player, act owner.Action) bool {
	loco, owners := c.Engine.Locomotive(), c.Carts.Owners()
	// A train may well leave while its owner is writing its timetable.
	afar := (act == owner.Route || act == owner.Rename) && owners.Allows(owners.Actor(p), loco.Deed(), owner.Command)
	if !afar && !c.carries(p) {
		return loco.Attached() && p.UseItemOnEntity(c.Engine.Train().Locomotive())
	}
	ctx := player.NewEventContext(p.Tx(), p)
	if loco.Attached() {
		p.Handler().HandleItemUseOnEntity(ctx, c.Engine.Train().Locomotive())
	}
	return !ctx.Cancelled()
}

// carries reports whether p rides the train.
func (c Cab) carries(p *player.Player) bool {
	seat := c.Carts.Ridden(p.UUID())
	return seat != nil && seat.Locomotive() == c.Engine.Locomotive()
}
