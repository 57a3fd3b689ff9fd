// Package ui is what players see of the railway: the cab and its forms, the riders' display
// and the departures at a station.
//
// A form can stay open for ever, so each answer is checked afresh: that the train is still
// there, that the player reaches it, and that they may.
package ui

import (
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/driving"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/google/uuid"
)

// Router gives trains their stops, as it does for commands.
type Router interface {
	SetTimetable(tx *world.Tx, id int64, text string, author uuid.UUID) error
	Go(tx *world.Tx, id int64, station string, author uuid.UUID) error
}

// Cab is the forms of one train.
type Cab struct {
	// Carts is those of the train's world. No other field may be used in another.
	Carts    *vehicle.Registry
	Engine   *locomotive.Engine
	Journey  *routing.Journey
	Controls *driving.Controls
	Railway  *routing.Control
	Router   Router
}

// OpensOnClick reports whether a click by p on the locomotive means the cab, and not the furnace.
// A rider cannot sneak.
func (c Cab) OpensOnClick(p *player.Player) bool {
	held, _ := p.HeldItems()
	fuel, ok := held.Item().(item.Fuel)
	return p.Sneaking() || c.carries(p) && (!ok || fuel.FuelInfo().Duration == 0)
}

// Open shows p the cab.
func (c Cab) Open(p *player.Player) {
	railway := c.Carts.In(p.Tx()).Rules.Railway
	s := c.Engine.Summary()
	buttons := []button{c.button(lang.CabStart, owner.Stop, c.start)}
	if f := c.Engine.Fire(); f.Lit || f.Parked && !f.Stopped {
		buttons[0] = c.button(lang.CabStop, owner.Stop, c.stop)
	}
	if c.Controls.HeldBy(p) {
		buttons = append(buttons, c.button(lang.CabStopDriving, owner.Drive, c.stopDriving))
	} else if railway.Driving {
		buttons = append(buttons, c.button(lang.CabDrive, owner.Drive, c.drive))
	}
	if railway.Stations && railway.Timetables {
		buttons = append(buttons, c.button(lang.CabGoTo, owner.Route, c.openGoTo), c.button(lang.CabTimetable, owner.Route, c.openTimetable))
	}
	buttons = append(buttons, c.turnButton())
	if s.Trailers > 0 {
		buttons = append(buttons, c.uncoupleButton())
	}
	buttons = append(buttons, c.button(lang.CabName, owner.Rename, c.openName))
	if railway.Locks {
		buttons = append(buttons, c.lockButton(!s.Locked), button{lang.CabFriends, friends{c.Carts.Owners()}.open})
	}
	sendMenu(p, nameOf(s), c.body(s), buttons...)
}

func (c Cab) body(s locomotive.Summary) lang.Text {
	lines := []lang.Text{lang.CabBody(s.Fuel, s.Speed, s.Trailers+1, standingOf(s).text())}
	if who := c.Carts.Owners().Called(s.Owner); s.Locked {
		lines = append(lines, lang.CabLockedBy(who))
	} else if s.Owner != uuid.Nil {
		lines = append(lines, lang.CabOwnedBy(who))
	}
	return lang.Lines(lines...)
}

// nameOf returns what a train is called.
func nameOf(s locomotive.Summary) lang.Text {
	if s.Name != "" {
		return lang.Verbatim(s.Name)
	}
	return lang.CabTitle(s.ID)
}

func (c Cab) stop(p *player.Player) { c.Engine.Train().Stop(p.Tx()) }

func (c Cab) start(p *player.Player) {
	if !c.Engine.Train().Start(p.Tx()) {
		p.Message(lang.CabCannotStart(lang.Status(c.Engine.Summary().Status)).For(p))
	}
}

func (c Cab) drive(p *player.Player) {
	if succeeded(p, c.Controls.Take(c.Carts.In(p.Tx()), p)) {
		p.Message(lang.DriveHelp.For(p))
	}
}

func (c Cab) stopDriving(p *player.Player) {
	if c.Controls.HeldBy(p) {
		c.Controls.Release()
	}
}

// turnButton turns the train away from the heading that it has now, so a second form does not turn it back.
func (c Cab) turnButton() button {
	turns := c.Engine.Turns()
	return c.button(lang.CabTurn, owner.Turn, func(p *player.Player) {
		if (c.Engine.Turns()-turns)%2 != 0 {
			p.Message(lang.CabTurnedAlready.For(p))
		} else if !c.Engine.Train().Turn(p.Tx()) {
			p.Message(lang.CabCannotTurn.For(p))
		}
	})
}

// uncoupleButton lets go of the cart that is last now, and never of another.
func (c Cab) uncoupleButton() button {
	carts := c.Engine.Train().Carts()
	return c.button(lang.CabUncouple, owner.Uncouple, func(p *player.Player) {
		last, now := carts[len(carts)-1], c.Engine.Train().Carts()
		if now[len(now)-1] != last || !c.Engine.Train().Uncouple(p.Tx(), last) {
			p.Message(lang.CabNothingToUncouple.For(p))
		}
	})
}

func (c Cab) lockButton(lock bool) button {
	label := lang.CabUnlock
	if lock {
		label = lang.CabLock
	}
	return c.button(label, owner.Lock, func(p *player.Player) {
		if succeeded(p, c.Engine.Locomotive().SetLocked(c.Carts.Owners().Actor(p), lock)) {
			c.Open(p)
		}
	})
}

func (c Cab) openName(p *player.Player) {
	name := &input{label: lang.NameLabel(owner.MaxName), text: c.Engine.Locomotive().TrainName()}
	sendFields(p, lang.CabName, c.checked(owner.Rename, func(p *player.Player) {
		if succeeded(p, c.Engine.Locomotive().RenameTrain(c.Carts.In(p.Tx()), c.Carts.Owners().Actor(p), name.text)) {
			c.Open(p)
		}
	}), name)
}

// succeeded reports whether err is nil, and otherwise tells p of it.
func succeeded(p *player.Player, err error) bool {
	if err != nil {
		p.Message(lang.Refused(lang.Explain(err)).For(p))
	}
	return err == nil
}
