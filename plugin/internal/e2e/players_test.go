package e2e_test

import (
	"os"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
)

func TestKillLeavesPlayersAndCartsInAgreement(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	noAutosave := func(s *config.Settings) { s.Saving.AutosaveSeconds = 86400 }
	conf := testkit.ServerConfig{Folder: t.TempDir(), GameMode: world.GameModeSurvival, Options: []testkit.Option{noAutosave}}
	s := &site{Server: conf.Start(t), t: t, origin: testkit.Origin}
	c := s.Overworld.Cart(cart.Chest, s.lay("E3")[1])
	g := guest{s: s, name: "Ann"}.rejoin()
	g.give(testkit.Coal(64))

	type kill struct {
		when, folder string
		inCart       int
	}
	var kills []kill
	killed := func(when string, inCart int) {
		folder := t.TempDir()
		if err := s.Trains.Flush(); err != nil {
			t.Fatal(err)
		}
		if err := os.CopyFS(folder, os.DirFS(conf.Folder)); err != nil {
			t.Fatal(err)
		}
		kills = append(kills, kill{when, folder, inCart})
	}
	s.Overworld.Save()
	killed("before any trade", 0)

	g.open(c)
	g.move(true, bot.Transfer{From: bot.InInventory(0), To: bot.InWindow(0)})
	killed("before the next save", 0)
	s.Nether.Save()
	killed("after a save", 64)

	g.Do(func(_ *world.Tx, p *player.Player) { _, _ = p.Inventory().AddItem(item.NewStack(block.Dirt{}, 36*64)) })
	g.move(true, bot.Transfer{From: bot.InWindow(0), To: bot.Slot{Container: protocol.ContainerCursor}, Count: 10})
	s.Overworld.Save()
	killed("with a full inventory and some on the cursor", 54)

	g.Do(func(_ *world.Tx, p *player.Player) { p.Inventory().Clear() })
	g.Must(g.Sync(s.ctx()))
	g.move(true, bot.Transfer{From: bot.InWindow(0), To: bot.InInventory(0), Count: 4})
	g.Do(func(_ *world.Tx, p *player.Player) { _ = p.Close() })
	killed("after quitting", 50)
	s.Close()

	for _, k := range kills {
		conf.Folder = k.folder
		after := conf.Start(t)
		after.Join("Ann").Do(func(tx *world.Tx, p *player.Player) {
			tx.Block(cube.PosFromVec3(c.Position()))
			inCart := testkit.ItemTotal(after.Trains.Carts(tx)[0].Inventory().Slots())
			_ = p.Inventory().RemoveItem(item.NewStack(block.Dirt{}, 36*64))
			if rest := testkit.ItemsAmong(tx.Entities()); inCart != k.inCart || rest != 64-inCart {
				t.Errorf("killed %s, the cart has %d and there are %d more, want %d of 64 in the cart", k.when, inCart, rest, k.inCart)
			}
		})
		after.Close()
	}
}
