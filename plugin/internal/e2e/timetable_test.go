package e2e_test

import (
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func TestTimetablePlayed(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	w, alex := startWithOperator(t)
	line := w.Wall(w.LayAt(testkit.Origin.Add(cube.Pos{-8, 0, 0}), "E24"))
	branch := w.Wall(w.LayAt(line[12].Pos().Side(cube.FaceSouth), "S10"))
	w.OpenStation(line[22], "Town\n1")
	w.OpenStation(line[18], "Gate: North\n1")
	mine := branch[8].Pos().Side(cube.FaceEast)
	w.StandSign(mine, testkit.Sign("[station]\nOld Mine\n1"))

	train := w.StoppedTrain(line[4], testkit.Minecarts(1)...)
	alex.Do(func(_ *world.Tx, p *player.Player) { train.Trailers()[0].Board(p) })
	arrives := func(station string) {
		t.Helper()
		alex.Expect(station, func(v *bot.View) bool {
			return slices.Contains(v.Messages, bot.Message{Place: bot.Title, Text: station}) && v.Seated
		})
	}

	alex.ask("/train timetable old mine: 1; Tonw", `stop 2: there is no station "Tonw". Did you mean "Town"?`)
	alex.ask(`/train timetable "Gate: North"; Town; Gate: North: 5`, `now runs: "Gate: North"; Town; "Gate: North": 5`)
	alex.ask("/train timetable 99 Town", "no train 99")
	alex.ask("/train timetable old mine: 1; town: 600;", "Train 1 now runs: Old Mine: 1; Town: 600")
	alex.ask("/train start", "Started")
	arrives("Old Mine")
	arrives("Town")
	alex.ask("/train info", `at "Town", bound for "Old Mine"`)

	w.Set(branch[4].Pos(), nil)
	alex.ask("/train go 1 Old Mine", `Sent train 1 to "Old Mine"`)
	alex.Expect("why it stands", func(v *bot.View) bool { return v.Told(`the track to "Old Mine" ends at 12 64 12`) })
	alex.ask("/train timetable", "has no timetable now")
}
