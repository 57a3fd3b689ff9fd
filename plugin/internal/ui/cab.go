// Package ui holds the forms with which players drive trains.
package ui

import (
	"fmt"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/player/form"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// searchRange is further than any player can reach, in blocks.
const searchRange = 16

// The buttons of the form.
var (
	stop     = form.NewButton("Stop", "")
	start    = form.NewButton("Go", "")
	turn     = form.NewButton("Turn round", "")
	uncouple = form.NewButton("Uncouple the last cart", "")
)

// OpenCab shows p the cab of t. enabled is asked again when they answer.
func OpenCab(p *player.Player, t *locomotive.Train, enabled func() bool) {
	s := t.Summary()
	body := fmt.Sprintf("Fuel: %v left\nSpeed: %.1f blocks a second\nCarts: %d\nStatus: %v", s.Fuel.Round(time.Second), s.Speed, s.Trailers+1, s.Status)

	buttons := []form.Button{start, turn}
	if f := t.Fire(); f.Lit || f.Parked && !f.Stopped {
		buttons[0] = stop
	}
	if s.Trailers > 0 {
		buttons = append(buttons, uncouple)
	}
	p.SendForm(form.NewMenu(controls{t, enabled}, fmt.Sprintf("Train %d", s.ID)).WithBody(body).WithButtons(buttons...))
}

type controls struct {
	train   *locomotive.Train
	enabled func() bool
}

// Submit acts on the answer. A form can stay open for ever, so the answer counts as
// a new click on the locomotive: it must be in reach, and the host may object.
func (c controls) Submit(submitter form.Submitter, pressed form.Button, tx *world.Tx) {
	p, t := submitter.(*player.Player), c.train
	loco := t.Locomotive()
	if !near(p, loco) || !c.enabled() || !p.UseItemOnEntity(loco) {
		p.Message("§cThe controls of that train are out of your reach, or not yours to use.")
		return
	}
	switch pressed {
	case stop:
		t.Stop(tx)
	case start:
		if !t.Start(tx) {
			p.Message(fmt.Sprintf("§cThe train cannot go: it is %v.", t.Summary().Status))
		}
	case turn:
		if !t.Turn(tx) {
			p.Message("§cThe train can turn only while all of it is on the rails.")
		}
	case uncouple:
		if carts := t.Carts(); !t.Uncouple(tx, carts[len(carts)-1]) {
			p.Message("§cThe train has no cart left to uncouple.")
		}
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
