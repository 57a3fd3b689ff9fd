package station

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/sign"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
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
			p.Message("§eTo stop trains here, write [station] on the first line, in square brackets.")
		}
		return
	}
	if err != nil {
		p.Message("§cThis sign is not a station: " + err.Error() + ".")
		return
	}
	leave := "go on"
	if s.Turn {
		leave = "turn back"
	}
	p.Message(fmt.Sprintf(`§aStation "%s": trains wait %g s, then %s.`, s.Name, s.Wait.Seconds(), leave))

	if !besideRail(tx, pos) {
		p.Message("§eNo train will stop until there is a rail right beside the sign.")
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
