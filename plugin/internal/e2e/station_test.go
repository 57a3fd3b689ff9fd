package e2e_test

import (
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func TestStationPlayed(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := testkit.NewServer(t)
	w, alex := s.Overworld, s.Join("Alex")
	track := w.LayAt(testkit.Origin.Add(cube.Pos{-8, 0, 0}), "E16")
	near, far := track[11].Pos().Side(cube.FaceSouth), track[11].Pos().Add(cube.Pos{0, 0, 3})
	w.StandSign(near, testkit.Sign(""))
	w.StandSign(far, testkit.Sign(""))

	told := func(pos cube.Pos, lines []string, want ...string) {
		t.Helper()
		alex.Forget()
		alex.Must(alex.WriteSign(testkit.Context(t), pos, lines...))
		alex.Must(alex.Sync(testkit.Context(t)))
		if v := alex.View(); len(v.Messages) != len(want) || slices.ContainsFunc(want, func(s string) bool { return !v.Told(s) }) {
			t.Errorf("writing %q was answered with %v, want %q", lines, v.Messages, want)
		}
	}
	told(near, []string{"Mind the gap"})
	told(near, []string{"[staton]", "Harbour"}, "just [station]")
	told(near, []string{"station", "Harbour"}, "write [station]")
	told(far, []string{"Station", "this way"})
	told(near, []string{"[station]", "Harbour", "soon"}, `"soon"`)
	told(far, []string{"[station]", "Lost"}, "wait 10 s, then go on", "rail right beside")
	told(near, []string{"§1[ Station ]", "Old Harbour", "1", "TURN"}, `"Old Harbour": trains wait 1 s, then turn back`)

	train := w.StoppedTrain(track[6], testkit.Minecarts(1)...)
	w.OpenStation(track[1], "Depot\n600")
	alex.Do(func(_ *world.Tx, p *player.Player) { train.Trailers()[0].Board(p) })
	w.Do(func(tx *world.Tx) { train.Start(tx) })
	alex.Expect("both names, from a seat", func(v *bot.View) bool {
		return slices.Contains(v.Messages, bot.Message{Place: bot.Title, Text: "Old Harbour"}) &&
			slices.Contains(v.Messages, bot.Message{Place: bot.Title, Text: "Depot"}) && v.Seated && v.Self.Vehicle != 0
	})

	alex.Must(alex.Leave(testkit.Context(t)))
	alex.Must(alex.MoveTo(testkit.Context(t), testkit.Spawn.Vec3Middle()))
	alex.Must(s.Trains.Apply(testkit.Settings(func(s *config.Settings) { s.Railway.Stations = false })))
	told(near, []string{"[station]", "Harbour"})
}
