// Package ui holds the forms with which players drive trains.
package ui

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// searchRange is further than any player can reach, in blocks.
const searchRange = 16

// OpenCab shows p the cab of t. enabled is asked again when they answer.
func OpenCab(p *player.Player, t *locomotive.Train, enabled func() bool) {
	c, s := cab{t, enabled}, t.Summary()
	power := c.button(lang.CabStart, c.start)
	if f := t.Fire(); f.Lit || f.Parked && !f.Stopped {
		power = c.button(lang.CabStop, c.stop)
	}
	buttons := []button{power, c.button(lang.CabTurn, c.turn)}
	if s.Trailers > 0 {
		buttons = append(buttons, c.button(lang.CabUncouple, c.uncouple))
	}
	sendMenu(p, lang.CabTitle(s.ID), lang.CabBody(s.Fuel, s.Speed, s.Trailers+1, lang.Status(s.Status)), buttons...)
}

// cab is the controls of one train.
type cab struct {
	train   *locomotive.Train
	enabled func() bool
}

// button returns a button that calls press. A form can stay open for ever, so its answer
// counts as a new click on the locomotive: it must be in reach, and the host may object.
func (c cab) button(label lang.Text, press func(p *player.Player)) button {
	return button{label, func(p *player.Player) {
		loco := c.train.Locomotive()
		if !near(p, loco) || !c.enabled() || !p.UseItemOnEntity(loco) {
			p.Message(lang.CabOutOfReach.For(p))
			return
		}
		press(p)
	}}
}

func (c cab) stop(p *player.Player) { c.train.Stop(p.Tx()) }

func (c cab) start(p *player.Player) {
	if !c.train.Start(p.Tx()) {
		p.Message(lang.CabCannotStart(lang.Status(c.train.Summary().Status)).For(p))
	}
}

func (c cab) turn(p *player.Player) {
	if !c.train.Turn(p.Tx()) {
		p.Message(lang.CabCannotTurn.For(p))
	}
}

func (c cab) uncouple(p *player.Player) {
	carts := c.train.Carts()
	if !c.train.Uncouple(p.Tx(), carts[len(carts)-1]) {
		p.Message(lang.CabNothingToUncouple.For(p))
	}
}

// near reports whether loco is in the world of p and within searchRange of them. It
// reads nothing of loco, whose handle may belong to another world's goroutine by now.
func near(p *player.Player, loco world.Entity) bool {
	for e := range p.Tx().EntitiesWithin(cube.BBox{}.Grow(searchRange).Translate(p.Position())) {
		if e == loco {
			return true
		}
	}
	return false
}
