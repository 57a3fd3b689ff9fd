package locomotive_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
)

func TestTeleportedLocomotiveKeepsItsTrailersUpToFourBlocks(t *testing.T) {
	for hop, kept := range map[float64]bool{0.5: true, 2: true, 4: true, 4.1: false, 5: false, 32: false, 33: false} {
		l := newLine(t, "E60")
		train := l.standing(10, 3)
		trailers := train.Trailers()
		l.Step(1)
		l.move(train.Locomotive(), hop)
		l.Step(5)
		if kept {
			l.start(train)
			l.Step(60)
			l.coupled(train, trailers...)
			l.spaced(train)
			continue
		}
		l.coupled(train)
		l.free(trailers...)
		l.near("the place of the first trailer", l.reading(trailers[0]), 9)
	}
}

func TestTeleportedCartTakesItsRiderUpToThirtyTwoBlocks(t *testing.T) {
	for hop, taken := range map[float64]bool{5: true, 32: true, 32.1: false} {
		l := newLine(t, "E60")
		seat := l.carts(10)[0]
		rider := l.Player(seat.Position(), world.GameModeSurvival)
		rider.Do(func(_ *world.Tx, p *player.Player) { seat.Board(p) })
		l.move(seat, hop)
		l.Step(2)
		rider.Do(func(_ *world.Tx, p *player.Player) {
			if away := level(p.Position().Sub(seat.Position())); (seat.Rider() != nil) != taken || (away < 1) != taken {
				t.Errorf("after a hop of %v the rider is %.1f blocks away, seated: %v", hop, away, seat.Rider() != nil)
			}
		})
	}
}
