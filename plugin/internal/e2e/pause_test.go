package e2e_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/enchantment"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/google/uuid"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

var cursor = bot.Slot{Container: protocol.ContainerCursor}

// pauseInTime pauses until it has done so without giving up on a client, as it does after a second.
func pauseInTime(hub *wire.Hub) (loose map[uuid.UUID][]item.Stack, resume func()) {
	for {
		start := time.Now()
		loose, resume = hub.PauseItems()
		if time.Since(start) < time.Second {
			return loose, resume
		}
		resume()
	}
}

func TestPauseItems(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	hub := s.Overworld.Hub()
	g := s.join("Ann", world.GameModeSurvival, s.at(0, 0, 2))
	if players := hub.Players(); len(players) != 1 || players[0].UUID() != bot.UUID(g.name) {
		t.Fatalf("the players are %v", players)
	}
	wantLoose := func(want ...item.Stack) {
		t.Helper()
		loose, resume := pauseInTime(hub)
		resume()
		got := loose[bot.UUID(g.name)]
		if len(got) != len(want) || len(loose) != min(len(want), 1) {
			t.Fatalf("loose: %v, want %v", loose, want)
		}
		for i := range want {
			if !reflect.DeepEqual(item.WriteNBT(got[i], true), item.WriteNBT(want[i], true)) {
				t.Errorf("loose: %v, want %v", got[i], want[i])
			}
		}
	}
	sword := item.NewStack(item.Sword{Tier: item.ToolTierIron}, 1).Damage(7).WithCustomName("Sting").WithLore("Old").
		WithEnchantments(item.NewEnchantment(enchantment.Sharpness, 2)).WithValue("owner", "Ann")
	banners := item.NewStack(block.Banner{Colour: item.ColourRed(), Patterns: []block.BannerPatternLayer{
		{Type: block.BorderBannerPattern(), Colour: item.ColourBlue()},
	}}, 3)
	g.give(sword, banners)
	wantLoose()
	g.move(true, bot.Transfer{From: bot.InInventory(0), To: cursor},
		bot.Transfer{From: bot.InInventory(1), To: bot.Slot{Container: protocol.ContainerCraftingInput, Index: 28}})
	wantLoose(sword, banners)
	g.Must(g.Send(&packet.ContainerClose{}))
	g.Must(g.Sync(s.ctx()))
	wantLoose()

	// However a pause falls among the moves, each lump is counted once.
	g.give(testkit.Coal(9), item.Stack{})
	done := make(chan error, 1)
	go func() {
		var err error
		for from, to, n := bot.InInventory(0), cursor, 0; n < 12 && err == nil; from, to, n = to, from, n+1 {
			_, err = g.Transfer(s.ctx(), bot.Transfer{From: from, To: to})
		}
		done <- err
	}()
	for len(done) == 0 && !t.Failed() {
		loose, resume := pauseInTime(hub)
		for range 20 {
			g.Do(func(_ *world.Tx, p *player.Player) {
				if n := testkit.ItemTotal(p.Inventory().Slots()) + testkit.ItemTotal(loose[p.UUID()]); n != 9 {
					t.Errorf("counted %d lumps, want 9", n)
				}
			})
		}
		resume()
	}
	g.Must(<-done)
}

func TestBlockOpened(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	var opened []cube.Pos
	s.Overworld.Hub().BlockOpened = func(_ *world.Tx, pos cube.Pos) { opened = append(opened, pos) }
	g, chest := s.join("Ann", world.GameModeSurvival, s.at(0, 0, 2)), s.at(0, 0, 0)
	s.Overworld.Do(func(tx *world.Tx) { tx.SetBlock(chest, block.NewChest(), nil) })
	g.give(testkit.Coal(9))
	g.Must(g.UseOn(s.ctx(), chest, cube.FaceUp))
	g.move(true, bot.Transfer{From: bot.InInventory(0), To: bot.InWindow(0), Count: 1})
	g.Must(g.CloseWindow(s.ctx()))
	g.move(true, bot.Transfer{From: bot.InInventory(0), To: bot.InInventory(1)})
	s.Overworld.Do(func(*world.Tx) {
		if len(opened) != 1 || opened[0] != chest {
			t.Errorf("told of %v, want %v once", opened, chest)
		}
	})
}
