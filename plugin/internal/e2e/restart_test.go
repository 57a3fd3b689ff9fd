package e2e_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func TestServerRestartKeepsEveryWorld(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	conf, extra := testkit.ServerConfig{Folder: t.TempDir()}, testkit.NewFolder(t)
	start := func() (*testkit.Server, []*testkit.World) {
		s := conf.Start(t)
		extra.Trains = s.Trains
		return s, []*testkit.World{s.Overworld, s.Nether, s.End, extra.Start(world.Config{})}
	}
	s, worlds := start()
	ids, want := make([]int64, len(worlds)), make([]string, len(worlds))
	for i, w := range worlds {
		w.WatchLand(testkit.Origin, 1)
		train := w.MailTrain(w.Lay("E10 brake E3 plain E5")[5+i])
		w.Await("the train to cross a border and park", func(*world.Tx) bool { return train.Fire().Parked && train.Locomotive().Speed() == 0 })
		ids[i], want[i] = train.ID(), w.Manifest()
	}
	extra.Close()
	s.Close()

	s, worlds = start()
	for i, w := range worlds {
		w.Do(func(tx *world.Tx) { s.Trains.Train(tx, ids[i]) })
		w.WantManifest(want[i])
	}
}
