package locomotive_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func TestTeleportedLocomotiveKeepsItsTrailersUpToFourBlocks(t *testing.T) {
	for hop, kept := range map[float64]bool{0.5: true, 2: true, 4: true, 4.1: false, 5: false, 32: false, 33: false} {
		l := testkit.NewLine(t, "E60")
		train := l.StandingAt(10, 3)
		trailers := train.Trailers()
		l.Step(1)
		l.Shift(train.Locomotive(), hop)
		l.Step(5)
		if kept {
			l.Start(train)
			l.Step(60)
			l.WantCoupled(train, trailers...)
			l.WantSpaced(train)
			continue
		}
		l.WantCoupled(train)
		l.WantFree(trailers...)
		l.WantNear("the place of the first trailer", l.Reading(trailers[0]), 9)
	}
}

func TestTeleportedCartTakesItsRiderUpToThirtyTwoBlocks(t *testing.T) {
	for hop, taken := range map[float64]bool{5: true, 32: true, 32.1: false} {
		l := testkit.NewLine(t, "E60")
		seat := l.CartsAt(10)[0]
		rider := l.Player(seat.Position(), world.GameModeSurvival)
		rider.Do(func(_ *world.Tx, p *player.Player) { seat.Board(p) })
		l.Shift(seat, hop)
		l.Step(2)
		rider.Do(func(_ *world.Tx, p *player.Player) {
			if away := testkit.LevelLength(p.Position().Sub(seat.Position())); (seat.Rider() != nil) != taken || (away < 1) != taken {
				t.Errorf("after a hop of %v the rider is %.1f blocks away, seated: %v", hop, away, seat.Rider() != nil)
			}
		})
	}
}
