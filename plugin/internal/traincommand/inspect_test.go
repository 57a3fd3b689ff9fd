package traincommand_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

func TestCommandInfo(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	d := newCommandDesk(t, testkit.ServerConfig{})
	train := d.standing(d.Overworld, testkit.Origin, testkit.Minecarts(2)...)
	d.standing(d.Nether, testkit.Origin)
	d.Overworld.Cart(cart.Chest, d.Overworld.LayAt(cube.Pos{8, 64, 13}, "E1")[0])
	guest, op := d.Join("Guest"), d.Join("Op")
	const (
		first  = `^Train 1: Overworld 15 64 8, 3 carts, 0\.0 blocks/s, fuel 26m40s, stopped$`
		nether = `^Train 4: Nether 15 64 8, 1 cart, `
	)

	d.ask(guest, "/train info", `^Ride a train or look at one first\.$`)
	d.aim(guest, cube.Pos{8, 64, 13})
	d.ask(guest, "/train info", "not part of a train")
	d.aim(guest, cube.Pos{12, 64, 8})
	d.ask(guest, "/train info", first)
	d.Overworld.Set(cube.Pos{10, 64, 9}, block.Stone{})
	d.ask(guest, "/train info", "look at one first")
	d.board(guest, train.Carts()[2])
	guest.Must(guest.Look(testkit.Context(t), 0, -90))
	d.ask(guest, "/train info", first)

	d.ask(op, "/train info 1", first)
	d.ask(op, "/train info 4", nether)
	d.ask(op, "/train info 2", `There is no train 2\.`)
	d.Console("train info 4", nether)
	d.Console("train info", "Give the train's ID")
	d.Console("train info four", "'four' is not a valid number")
}

func TestCommandListAndStats(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	d := newCommandDesk(t, testkit.ServerConfig{})
	op := d.Join("Op")
	d.ask(op, "/train list", "There are no trains")
	d.Overworld.Fleet(13)
	d.End.Fleet(8)

	var listed []string
	for page := 1; page <= 3; page++ {
		answer := d.Console(fmt.Sprint("train list ", page), fmt.Sprintf("^21 trains, page %d of 3:\n", page))
		listed = append(listed, strings.Split(strings.TrimSpace(answer), "\n")[1:]...)
	}
	if len(listed) != 21 {
		t.Fatalf("the pages hold %q", listed)
	}
	for i, line := range listed {
		if want := fmt.Sprintf("Train %d: %s ", i+1, map[bool]string{true: "Overworld", false: "End"}[i < 13]); !strings.HasPrefix(line, want) {
			t.Errorf("line %d is %q", i, line)
		}
	}
	d.ask(op, "/train list", "^Train 10: Overworld .* out of fuel$")
	for _, page := range []string{"0", "4", "-9223372036854775808"} {
		d.ask(op, "/train list "+page, "There is no page "+page+": the list has 3 pages")
	}
	d.ask(op, "/train stats", `^Overworld: 13 carts and 13 trains loaded, 0 carts unloaded, 0 holding land, \d+\.\d+ ms a tick$`)
	d.Console("train stats", "(?s)Overworld: .*\nNether: 0 carts .*\nEnd: 8 carts ")
}

func TestCommandReachesUnloadedTrains(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	conf := testkit.ServerConfig{Folder: t.TempDir()}
	d := newCommandDesk(t, conf)
	d.standing(d.Nether, cube.Pos{1000, 64, 8}, cart.Minecart)
	d.Close()

	d = newCommandDesk(t, conf)
	const line = "Train 1: Nether 1007 64 8, 2 carts, 0.0 blocks/s, fuel 26m40s, stopped"
	d.Console("train list", line)
	d.Console("train info 1", line)
	d.Console("train stats", "Nether: 0 carts and 0 trains loaded, 2 carts unloaded")
	d.Console("train start 1", `Started train 1\.`)
	d.Nether.Await("the train to run", func(tx *world.Tx) bool { return d.Trains.List(tx)[0].Position.X() > 1008 })
}

func TestCommandSaysWhyATrainHalts(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	d := newCommandDesk(t, testkit.ServerConfig{Options: []testkit.Option{func(s *config.Settings) { s.Railway.MaxUnattended = 2 }}})
	for i := range 3 {
		d.Overworld.Train(d.Overworld.LayAt(cube.Pos{1000 * i, 64, 8}, "E8 S8 W8 N8")[2])
	}
	d.Overworld.Await("the places to be taken", func(tx *world.Tx) bool { return d.Trains.Stats(tx).Unattended == 2 })
	d.AwaitConsole("train list", `Train \d: .* halted .*\(all 2 places for loading land are taken\)`)

	for reason, option := range map[string]testkit.Option{
		"unattended running is off": testkit.NoUnattended,
		"MaxUnattended is 0":        func(s *config.Settings) { s.Railway.MaxUnattended = 0 },
	} {
		if err := d.Trains.Apply(testkit.Settings(option)); err != nil {
			t.Fatal(err)
		}
		d.AwaitConsole("train list", `Train 3: .* halted .*\(`+reason)
	}
}

func TestCommandTellsSeparateWorldsApart(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	d := newCommandDesk(t, testkit.ServerConfig{})
	own := d.standing(d.Overworld, testkit.Origin)
	d.standing(testkit.Open(t, d.Trains, world.Config{}, ""), testkit.Origin)

	d.Console("train list", `Train 1: Overworld 15 .*\nTrain 1: Overworld \(World\) 15 `)
	d.Console("train remove 1", `Both Overworld and Overworld \(World\) have a train 1`)
	d.ask(d.Join("Op"), "/train remove 1", "Removed train 1")
	d.Overworld.Await("the operator's own train to go", func(*world.Tx) bool { return own.Locomotive().Dead() })
	d.Console("train list", `^1 train, .*\nTrain 1: Overworld \(World\) `)
}

func TestCommandNeverWaitsForAnotherWorld(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	d := newCommandDesk(t, testkit.ServerConfig{})
	d.standing(d.Nether, testkit.Origin)
	op := d.Join("Op")

	blocked := make(chan struct{})
	release := sync.OnceFunc(func() { close(blocked) })
	defer release()
	d.Nether.World.Do(func(*world.Tx) { <-blocked })
	answers := map[string]string{
		"list": "page 1 of 1", "stats": "Nether: 1 cart", "info 1": "Train 1: Nether", "stop 1": "Stopped", "spawn 0 0 0 0 east nether": "no rail", "tp 2": "no train 2",
	}
	for sub := range answers {
		// This returns only once the overworld has finished with the command.
		_, err := op.Command(testkit.Context(t), "/train "+sub)
		op.Must(err)
	}
	release()
	for _, answer := range answers {
		op.Expect(answer, func(v *bot.View) bool { return v.Told(answer) })
	}
}
