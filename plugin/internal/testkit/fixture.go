package testkit

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// NoUnattended has trains keep no land loaded.
func NoUnattended(s *config.Settings) { s.Railway.Unattended = false }

// MailTrain places a named train of 1+3 with ten diamonds in its chest.
func (w *World) MailTrain(on railphysics.Piece) *locomotive.Train {
	t := w.Train(on, cart.Minecart, cart.Chest, cart.Hopper)
	w.Do(func(*world.Tx) {
		if chest := t.Carts()[2]; !chest.Dead() {
			chest.SetNameTag("Mail")
			chest.AddTag("express")
			_ = chest.Inventory().SetItem(3, item.NewStack(item.Diamond{}, 10).WithCustomName("Parcel"))
		}
	})
	return t
}

// Sign returns a standing sign that reads text.
func Sign(text string) block.Sign {
	return block.Sign{Wood: block.OakWood(), Attach: block.StandingAttachment(0), Front: block.SignText{Text: text}}
}

// StandSign stands sign at pos, on a block of its own.
func (w *World) StandSign(pos cube.Pos, sign block.Sign) {
	w.Do(func(tx *world.Tx) {
		tx.SetBlock(pos.Side(cube.FaceDown), block.Stone{}, terrain.Quiet)
		tx.SetBlock(pos, sign, terrain.Quiet)
	})
}

// OpenStation puts a sign that goes on with text south of a rail, and returns its place.
func (w *World) OpenStation(at railphysics.Piece, text string) cube.Pos {
	pos := at.Pos().Side(cube.FaceSouth)
	w.StandSign(pos, Sign("[station]\n"+text))
	return pos
}

func (w *World) Signpost(beside railphysics.Piece, text string) {
	pos := beside.Pos().Side(beside.Out().RotateLeft().Face())
	w.Do(func(tx *world.Tx) {
		tx.SetBlock(pos.Side(cube.FaceDown), block.Stone{}, terrain.Quiet)
		tx.SetBlock(pos, block.Sign{Front: block.SignText{Text: text}}, terrain.Quiet)
	})
}
