package testkit

import (
	"math"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/rail"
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

// Signpost puts a sign that reads text to the left of a rail.
func (w *World) Signpost(beside railphysics.Piece, text string) {
	pos := beside.Pos().Side(beside.Out().RotateLeft().Face())
	w.StandSign(pos, block.Sign{Front: block.SignText{Text: text}})
}

// At returns the cell that is so far east, up and south of the start of the track.
func At(x, y, z int) cube.Pos { return Origin.Add(cube.Pos{x, y, z}) }

// NoKeepDistance lets trains run into each other.
func NoKeepDistance(s *config.Settings) { s.Railway.KeepDistance = false }

// Near reports whether a and b are the same to a thousandth.
func Near(a, b float64) bool { return math.Abs(a-b) < 0.001 }

// Fill sets every block between two corners.
func (w *World) Fill(from, to cube.Pos, b world.Block) {
	w.Do(func(tx *world.Tx) {
		for pos := range cube.Range3D(from, to) {
			tx.SetBlock(pos, b, terrain.Quiet)
		}
	})
}

// Portal builds a lit Nether portal that stands along axis, with pos as a bottom cell.
func (w *World) Portal(pos cube.Pos, axis cube.Axis) {
	side := cube.PosFromVec3(axis.Vec3())
	w.Fill(pos.Sub(side).Sub(cube.Pos{0, 1}), pos.Add(side).Add(side).Add(cube.Pos{0, 3}), block.Obsidian{})
	w.Fill(pos, pos.Add(side).Add(cube.Pos{0, 2}), block.Portal{Axis: axis})
}

// SetPoints makes the rail at pos a plain one that joins a to b.
func (w *World) SetPoints(pos cube.Pos, a, b cube.Direction) {
	w.Do(func(tx *world.Tx) {
		tx.SetBlock(pos, rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: railphysics.Joining(a, b)}), terrain.Quiet)
	})
}

// Pave lays ground beyond the end of track, which runs east.
func (w *World) Pave(track []railphysics.Piece, length int, ground world.Block) {
	for x := range length {
		w.Set(track[len(track)-1].Pos().Add(cube.Pos{x + 1, -1}), ground)
	}
}

// Fleet fills w with n cold locomotives, in rows of a hundred.
func (w *World) Fleet(n int) {
	for first := 0; first < n; first += 100 {
		row := w.LayAt(Origin.Add(cube.Pos{0, 0, first / 50}), "E200")
		w.Do(func(tx *world.Tx) {
			for i := range min(n-first, 100) {
				if _, err := w.Trains.SpawnTrain(tx, row[2*i].Pos(), cube.East); err != nil {
					w.tb.Error(err)
				}
			}
		})
	}
}
