package ui_test

import (
	"sync"
	"testing"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

// Under the race detector, this also shows that the answer reads nothing of the other world's.
func TestAnswerFromAnotherWorldLeavesTheTrainAlone(t *testing.T) {
	home, away := testkit.NewWorld(t), testkit.NewWorld(t)
	train := home.Train(home.Lay("E9")[4])
	driver := away.Player(train.Locomotive().Position(), world.GameModeSurvival)
	cab := testkit.Cab(train)

	var both sync.WaitGroup
	both.Go(func() { home.Do(train.Locomotive().Remove) })
	both.Go(func() { driver.Do(func(_ *world.Tx, p *player.Player) { cab.PressStop(p) }) })
	both.Wait()
	if train.Fire().Stopped {
		t.Error("the train was stopped from another world")
	}
}
