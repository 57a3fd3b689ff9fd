package traincommand_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

func TestCommandsOnOwnTrains(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	conf := testkit.ServerConfig{Folder: t.TempDir()}
	d := newCommandDesk(t, conf)
	d.standing(d.Overworld, testkit.Origin)
	d.standing(d.Nether, testkit.Origin)
	sign := testkit.At(12, 0, 1)
	d.Overworld.StandSign(sign, testkit.Sign("[station]\nPier 2\n600"))
	alex, sam := d.Join("Alex"), d.Join("Sam Two")

	d.ask(alex, "/train timetable 1 pier 2", `^Locked train 1\.`)
	d.ask(alex, "/train name 1 "+strings.Repeat("é", 33), "32 characters at most")
	out := alex.Record(packet.IDCommandOutput)
	d.ask(alex, "/train name 1 §k100%s {{.ID}}", `^Train 1 is now called "100%s \{\{\.ID\}\}"\.$`)
	for _, arrival := range out.Stop() {
		if messages := arrival.Packet.(*packet.CommandOutput).OutputMessages; len(messages) > 0 {
			t.Errorf("the client would translate %v", messages)
		}
	}
	d.ask(alex, "/train name 1 Mail", "called")
	const line = `^Train 1 "Mail": Overworld .*Pier 2.*; owner Alex, locked$`
	d.ask(alex, "/train list", line)
	d.ask(alex, "/train list", "^1 train, page")
	d.ask(sam, "/train list", "You have no trains")
	d.ask(sam, "/train list owner Alex", "No train matches")
	for filter, want := range map[string]string{
		"": "2 trains", "owner ALEX": "1 train", "owner Alex 2": "no page 2", "owner Sam Two": "No train", "owner §": "No train",
		"station pier 2": "1 train", "station Pier 2 1": "1 train", "station Pier": "No train", "stuck": "No train",
	} {
		d.Console("train list "+filter, want)
	}
	d.Console("train stations", `^1 station, page 1 of 1:\n"Pier 2": Overworld 20 64 9, 1 platform\n$`)

	d.ask(alex, "/train trust", "You trust nobody")
	d.ask(alex, "/train trust Nobody", `No player called "Nobody"`)
	d.ask(alex, "/train trust alex", "obey you already")
	d.Console("train trust Alex", "Only a player")
	d.ask(alex, "/train trust sam two", "^You trust Sam Two with")
	d.Console("train save", "^Saved")
	d.Close()

	// All of it lasts, and holds while the owner is away.
	d = newCommandDesk(t, conf)
	sam, kim := d.Join("Sam Two"), d.Join("Kim")
	d.ask(sam, "/train list", line)
	d.ask(kim, "/train unlock 1", "only Alex and those they trust may lock or unlock")
	d.ask(sam, "/train unlock 1", "^Unlocked")
	d.ask(kim, "/train lock 1", "not yours")
	d.ask(kim, "/train name 1 Mine", "not yours")
	d.ask(kim, "/train stop 1", "^Stopped")
	d.ask(sam, "/train name 1", "no name now")
	alex = d.Join("Alex")
	d.ask(alex, "/train trust", `^You trust Sam Two\.$`)
	d.ask(alex, "/train untrust Sam Two", "do not trust")
	d.ask(sam, "/train lock 1", "not yours")
}

func TestCommandStopAndStartAll(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	conf := testkit.ServerConfig{Folder: t.TempDir()}
	d := newCommandDesk(t, conf)
	d.standing(d.Overworld, testkit.Origin)
	d.standing(d.Nether, cube.Pos{1000, 64, 8})
	d.Close()

	d = newCommandDesk(t, conf)
	d.Console("train start all", `^Started 2 trains\.`)
	d.Nether.Await("the unloaded train to run", func(tx *world.Tx) bool { return d.Trains.List(tx)[0].Position.X() > 1008 })
	d.Console("train stop all", `^Stopped 2 trains\.`)
	for _, w := range []*testkit.World{d.Overworld, d.Nether} {
		if s := w.List()[0]; s.Status != locomotive.Stopped {
			t.Errorf("after stop all: %+v", s)
		}
	}

	receipts, _ := filepath.Glob(filepath.Join(conf.Folder, "*", "trains", "SAVED"))
	if len(receipts) != 1 {
		t.Fatalf("the store's receipts are %q", receipts)
	}
	before, _ := os.ReadFile(receipts[0])
	d.Console("train save", "^Saved")
	if after, _ := os.ReadFile(receipts[0]); string(after) == string(before) {
		t.Errorf("the store is still at write %s", after)
	}
}

func TestNewPlayersGameMode(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	adventure := func(s *config.Settings) { s.NewPlayers.GameMode = "adventure" }
	d := newCommandDesk(t, testkit.ServerConfig{})
	d.Console("train save", "saves no world")
	if err := d.Trains.Apply(testkit.Settings(adventure)); err != nil {
		t.Fatal(err)
	}
	d.Join("Alex").Do(func(_ *world.Tx, p *player.Player) {
		if p.GameMode() != world.GameModeAdventure {
			t.Errorf("a new player is in %T", p.GameMode())
		}
	})
}
