package e2e_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func TestFreightPlayed(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	w, alex := startWithOperator(t)
	line := w.Wall(w.LayAt(testkit.At(-8, 0, 0), "E20"))
	w.OpenStation(line[8], "Mine")
	w.OpenStation(line[16], "Store")
	loader, unloader := line[7].Pos().Side(cube.FaceNorth), line[15].Pos().Side(cube.FaceDown)
	ore := item.NewStack(item.RawIron{}, 64)
	w.Container(loader, testkit.Hopper(cube.FaceSouth), testkit.Coal(9), ore, ore)
	store := w.Container(unloader.Side(cube.FaceDown), block.NewChest())

	train := w.StoppedTrain(line[6], cart.Chest, cart.Chest, cart.Minecart)
	alex.Do(func(_ *world.Tx, p *player.Player) { train.Trailers()[2].Board(p) })
	alex.ask("/train timetable Mine: load raw_irn", `Did you mean "raw_iron"?`)
	alex.ask("/train timetable Mine: load raw_iron; Store: unload all, 600", "now runs")
	alex.ask("/train start", "Started")
	alex.Expect("why it stands", func(v *bot.View) bool { return v.Told("The train is waiting for a hopper under its rails.") })
	alex.ask("/train info", `at "Store", waiting for a hopper under its rails, bound for "Mine"`)

	w.Container(unloader, testkit.Hopper(cube.FaceDown))
	w.Await("the ore, and only that, in the store", func(*world.Tx) bool {
		return testkit.Count(store.Items(), ore.Item()) == 128 && testkit.ItemTotal(store.Items()) == 128
	})
}
