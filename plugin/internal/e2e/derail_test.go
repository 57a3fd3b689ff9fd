package e2e_test

import (
	"strings"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

func TestRidersAreToldOnceOfADerailment(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := testkit.NewServer(t)
	w := s.Overworld
	track := w.LayAt(testkit.Origin.Add(cube.Pos{-8, 0, 0}), "copper E12")
	w.Pave(track, 8, block.Stone{})
	riders := []testkit.Bot{s.Join("Alex"), s.Join("Sam")}
	var train *locomotive.Train
	w.Do(func(tx *world.Tx) {
		train, _ = s.Trains.SpawnTrain(tx, track[6].Pos(), cube.East, testkit.Minecarts(3)...)
	})
	for i, b := range riders {
		b.Do(func(_ *world.Tx, p *player.Player) { train.Trailers()[2*i].Board(p) })
	}
	w.Do(func(tx *world.Tx) { train.SetFuel(tx, time.Minute) })
	w.Await("the derailment", func(*world.Tx) bool { return testkit.Derailed(train) })

	var until int64
	w.Do(func(tx *world.Tx) {
		train.Locomotive().SetSpeed(0.1)
		until = tx.CurrentTick() + 10
	})
	w.Await("a nudge to die away", func(tx *world.Tx) bool { return tx.CurrentTick() > until })
	for _, b := range riders {
		b.Must(b.Sync(testkit.Context(t)))
		told := 0
		for _, m := range b.View().Messages {
			if m.Place == bot.Chat && strings.Contains(m.Text, "derailed") {
				told++
			}
		}
		if told != 1 {
			t.Errorf("a rider was told %d times: %v", told, b.View().Messages)
		}
	}
}
