package sim

import (
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/station"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/google/uuid"
)

// editing keeps strangers from stations' signs and the track of locked trains, and notes who writes signs and places hoppers.
func (s *Server) editing(tx *world.Tx, p *player.Player, e wire.Edit) (wire.Sequel, bool) {
	w := s.worldOf(tx.World())
	if w == nil {
		return nil, true
	}
	if err := cmp.Or(w.checkSigns(tx, p, e), w.checkWay(tx, p, e)); err != nil {
		p.Message(lang.Refused(lang.Explain(err)).For(p))
		return nil, false
	}
	_, placesHopper := e.Held.Item().(block.Hopper)
	switch {
	case e.Kind == wire.Write && s.rules().Railway.Stations:
		return w.writing(tx, e.Pos), true
	case e.Kind == wire.Break && hopperAt(tx, e.Pos):
		return w.forgetHoppers(e.Pos), true
	case placesHopper:
		// It is noted ahead, as the hopper may tick before the sequel runs.
		cells := slices.DeleteFunc([]cube.Pos{e.Pos, e.Pos.Side(e.Face)}, func(pos cube.Pos) bool { return hopperAt(tx, pos) })
		for _, pos := range cells {
			w.carts.Hoppers.Place(pos, p.UUID())
		}
		return w.forgetHoppers(cells...), true
	}
	return nil, true
}

// checkSigns returns why p may not make e, if it would change the sign of another's station.
func (w *World) checkSigns(tx *world.Tx, p *player.Player, e wire.Edit) error {
	owners := w.server.Owners
	for _, pos := range signsAtStake(tx, p, e) {
		if err := owners.Check(owners.Meet(p), owner.Station(w.stationWriter(tx, pos)), owner.Rewrite); err != nil {
			return err
		}
	}
	return nil
}

// signsAtStake returns the cells in which e would change or bring down any sign.
func signsAtStake(tx *world.Tx, p *player.Player, e wire.Edit) []cube.Pos {
	cells := []cube.Pos{e.Pos}
	switch e.Kind {
	case wire.Use:
		if !p.Sneaking() || !marksSigns(e.Held) {
			return nil
		}
	case wire.Break:
		for _, face := range cube.Faces() {
			if s, ok := signAt(tx, e.Pos.Side(face)); ok && fixedTo(s) == face {
				cells = append(cells, e.Pos.Side(face))
			}
		}
	}
	return cells
}

func marksSigns(s item.Stack) bool {
	switch s.Item().(type) {
	case item.Dye, item.InkSac, item.Honeycomb:
		return true
	}
	return false
}

// fixedTo returns the face that s is fixed to, of the block that holds it.
func fixedTo(s block.Sign) cube.Face {
	for _, d := range cube.Directions() {
		if s.Attach == block.WallAttachment(d) {
			return d.Face()
		}
	}
	return cube.FaceUp
}

func signAt(tx *world.Tx, pos cube.Pos) (block.Sign, bool) {
	b, _ := tx.BlockLoaded(pos)
	s, ok := b.(block.Sign)
	return s, ok
}

func hopperAt(tx *world.Tx, pos cube.Pos) bool {
	b, _ := tx.BlockLoaded(pos)
	_, ok := b.(block.Hopper)
	return ok
}

// stationWriter returns who wrote the sign at pos, if it is a station's and that is known.
func (w *World) stationWriter(tx *world.Tx, pos cube.Pos) uuid.UUID {
	live, _ := signAt(tx, pos)
	known, ok := w.track.Memory().Sign(pos)
	if !ok || known.Front != live.Front.Text || known.Back != live.Back.Text {
		return uuid.Nil
	}
	if _, err := sign.Read(known.Front, known.Back); err != nil {
		return uuid.Nil
	}
	return known.Writer
}

// writing returns what follows a player writing on the sign at pos. A station stays its first writer's,
// since timetables know it by them.
func (w *World) writing(tx *world.Tx, pos cube.Pos) wire.Sequel {
	before, _ := signAt(tx, pos)
	writer := w.stationWriter(tx, pos)
	return func(tx *world.Tx, p *player.Player) {
		if tx.World() != w.carts.World() {
			return
		}
		if now, _ := signAt(tx, pos); now != before {
			if err := w.checkOneWay(tx, p, pos, now); err != nil {
				// The text is not known until it has been written.
				tx.SetBlock(pos, before, nil)
				p.Message(lang.Refused(lang.Explain(err)).For(p))
				return
			}
			w.track.Written(tx, pos, cmp.Or(writer, p.UUID()))
			w.wake()
		}
		station.Review(tx, p, pos)
	}
}

// forgetHoppers returns a sequel that forgets the placers of those of cells that hold no hopper.
func (w *World) forgetHoppers(cells ...cube.Pos) wire.Sequel {
	return func(tx *world.Tx, _ *player.Player) {
		for _, pos := range cells {
			if tx.World() == w.carts.World() && !hopperAt(tx, pos) {
				w.carts.Hoppers.Forget(pos)
			}
		}
	}
}
