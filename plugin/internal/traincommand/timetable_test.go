package traincommand_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func TestStationNameMayStartWithANumber(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	d := newCommandDesk(t, testkit.ServerConfig{})
	train := d.standing(d.Overworld, testkit.Origin, cart.Minecart)
	d.Overworld.StandSign(testkit.At(12, 0, 1), testkit.Sign("[station]\n5 Ways"))
	d.Overworld.StandSign(testkit.At(20, 0, 1), testkit.Sign("[station]\nWays"))
	d.Console("train go 1 5 Ways", `"5 Ways"`)
	alex := d.Join("Alex")
	alex.Do(func(_ *world.Tx, p *player.Player) { testkit.Click(train.Trailers()[0], p) })

	d.ask(alex, "/train go 5 ways", `1 .*"5 Ways"`)
	d.ask(alex, "/train go 1 Ways", `1 .*"Ways"`)
	d.ask(alex, "/train timetable 5 Ways: 3; Ways", `1.* 5 Ways: 3; Ways`)
	d.ask(alex, "/train timetable 1 5 Ways; Ways", `1.* 5 Ways; Ways`)
	d.Console("train go 5 Ways", "no train 5")
}
