package station

import (
	"errors"
	"slices"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/rail"
)

// Review tells p, who has just written on the sign at pos, whether it was understood
// as a station. It says nothing about a sign that is not meant as one.
func Review(tx *world.Tx, p *player.Player, pos cube.Pos) {
	b, _ := tx.BlockLoaded(pos)
	written, _ := b.(block.Sign)
	front, back := written.Front.Text, written.Back.Text
	s, err := sign.Read(front, back)
	if errors.Is(err, sign.ErrNotStation) {
		if (sign.HeadedStation(front) || sign.HeadedStation(back)) && besideRail(tx, pos) {
			p.Message(lang.SignNeedsBrackets.For(p))
		}
		return
	}
	if err != nil {
		p.Message(lang.SignRefused(lang.Explain(err)).For(p))
		return
	}
	confirmation := lang.SignGoesOn
	if s.Turn {
		confirmation = lang.SignTurnsBack
	}
	p.Message(confirmation(s.Name, s.Wait.Seconds()).For(p))

	if !besideRail(tx, pos) {
		p.Message(lang.SignNeedsRail.For(p))
	}
}

// besideRail reports whether trains would read a sign at pos.
func besideRail(tx *world.Tx, pos cube.Pos) bool {
	return slices.ContainsFunc(sign.Beside[:], func(offset cube.Pos) bool {
		b, _ := tx.BlockLoaded(pos.Sub(offset))
		_, ok := b.(rail.Block)
		return ok
	})
}
