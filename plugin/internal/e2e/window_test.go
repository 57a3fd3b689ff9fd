package e2e_test

import (
	"math"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

var windowScenes = []act{
	{"shared windows", windowsShared},
	{"a window on a moving cart", windowOnTheMove},
	{"breaking an open cart", windowBroken},
	{"a real chest and a cart", windowAndChest},
	{"requests of several actions", windowRequests},
	{"a request inside an input", requestInInput},
	{"the host's veto", hostVetoes},
	{"an inventory in the sky", inventoryInTheSky},
}

func (g guest) seesCoal(n int) {
	g.s.t.Helper()
	g.Expect("the coal in the window", func(v *bot.View) bool { return v.Window != nil && bot.Count(v.Window.Slots, coalName) == n })
}

func (g guest) seesWindowShut() {
	g.s.t.Helper()
	g.Expect("the window shut", func(v *bot.View) bool { return v.Window == nil })
}

func windowsShared(s *site) {
	track := s.lay("E6")
	a, b := s.join("Ann", world.GameModeSurvival, s.at(2, 0, 2)), s.join("Bob", world.GameModeCreative, s.at(3, 0, 2))
	a.give(testkit.Coal(30))
	for i, test := range []struct {
		kind          cart.Kind
		slots, screen int
		described     byte
	}{
		{cart.Chest, 27, protocol.ContainerTypeContainer, protocol.ContainerTypeCartChest},
		{cart.Hopper, 5, protocol.ContainerTypeHopper, protocol.ContainerTypeCartHopper},
		{cart.Dispenser, 9, protocol.ContainerTypeContainer, protocol.ContainerTypeCartChest},
	} {
		c := s.Overworld.Cart(test.kind, track[2*i])
		// Bob leaves each window open, so that the next has to replace it.
		b.open(c)
		w := a.open(c)
		e, _ := a.View().Entity(w.Entity)
		if len(w.Slots) != test.slots || w.Type != test.screen || w.Position != track[2*i].Pos() ||
			e.Metadata[protocol.EntityDataKeyContainerType] != test.described || e.Metadata[protocol.EntityDataKeyContainerSize] != int32(test.slots) {
			s.t.Errorf("a %v cart has the window %+v and the metadata %v", test.kind, w, e.Metadata)
		}
		if again := a.open(c); again.ID != w.ID {
			s.t.Errorf("a second click opened the %v cart again", test.kind)
		}
		last := bot.InWindow(test.slots - 1)
		a.move(false, bot.Transfer{From: bot.InInventory(0), To: bot.InWindow(test.slots), Count: 10})
		a.move(true, bot.Transfer{From: bot.InInventory(0), To: last, Count: 10})
		b.seesCoal(10)
		b.move(true, bot.Transfer{From: last, To: bot.InInventory(i)})
		a.seesCoal(0)
		a.Must(a.CloseWindow(s.ctx()))
		s.wantItems(30, c)
	}
}

func requestInInput(s *site) {
	g := s.join("Ann", world.GameModeSurvival, s.at(1, 0, 2))
	g.give(item.NewStack(item.Pickaxe{Tier: item.ToolTierIron}, 1), testkit.Coal(5))
	v := g.View()
	mine := &protocol.MineBlockStackRequestAction{StackNetworkID: v.Held().StackID}
	coal := v.Ref(bot.InInventory(1))
	for i, actions := range [][]protocol.StackRequestAction{
		{mine, mine},
		{testkit.PlaceAction(1, coal, v.Ref(bot.InInventory(2))), mine, testkit.PlaceAction(1, testkit.SlotRef(coal.Container.ContainerID, 1, -903), v.Ref(bot.InInventory(3)))},
	} {
		input := &packet.PlayerAuthInput{Position: mgl32.Vec3{float32(math.NaN())}, InputData: protocol.NewInputFlags(packet.InputFlagCount)}
		input.InputData.Set(packet.InputFlagPerformItemStackRequest)
		input.ItemStackRequest = protocol.Option(protocol.ItemStackRequest{RequestID: int32(-901 - 2*i), Actions: actions})
		rec := g.Record(packet.IDItemStackResponse)
		g.sendAll(input)
		if got := packetsOf[*packet.ItemStackResponse](rec.Stop()); len(got) != 1 || got[0].Responses[0].Status != protocol.ItemStackResponseStatusOK {
			s.t.Errorf("request %d got %d answers, want one that accepts it", i, len(got))
		}
	}
}

func windowOnTheMove(s *site) {
	// As the first trailer, the chest would light the train with its coal.
	train, carts := s.coldTrain(s.layToWall("E200")[4], cart.Minecart, cart.Chest)
	chest := s.stock(carts[2], testkit.Coal(20))
	rider, bystander := s.join("Rider", world.GameModeSurvival, s.at(1, 0, 2)), s.join("Bystander", world.GameModeSurvival, s.at(0, 0, 2))
	rider.board(carts[1])
	rider.open(chest)
	stale := bystander.open(chest).Slots[0].StackID
	s.light(train)

	bystander.seesWindowShut()
	bystander.wantRefused(testkit.PlaceAction(5, testkit.SlotRef(protocol.ContainerLevelEntity, 0, stale), testkit.SlotRef(protocol.ContainerHotBar, 0, 0)))
	rider.move(true, bot.Transfer{From: bot.InWindow(0), To: bot.InInventory(0), Count: 5})
	s.stock(chest, testkit.Coal(15), testkit.Coal(3))
	rider.seesCoal(18)
}

func windowBroken(s *site) {
	c := s.stock(s.Overworld.Cart(cart.Chest, s.lay("E4")[1]), testkit.Coal(64), testkit.Coal(7))
	a, b := s.join("Ann", world.GameModeSurvival, s.at(0, 0, 4)), s.join("Bob", world.GameModeSurvival, s.at(2, 0, 4))
	a.give(item.NewStack(item.Sword{Tier: item.ToolTierDiamond}, 1))
	id, stale := a.open(c).Entity, b.open(c).Slots[0].StackID
	a.Must(a.Attack(s.ctx(), id))
	a.seesWindowShut()
	b.seesWindowShut()
	b.wantRefused(testkit.PlaceAction(64, testkit.SlotRef(protocol.ContainerLevelEntity, 0, stale), testkit.SlotRef(protocol.ContainerHotBar, 0, 0)))
	// The cargo, the sword and the cart itself.
	s.wantItems(71+1+1, c)
}

func windowAndChest(s *site) {
	c, pos := s.stock(s.Overworld.Cart(cart.Chest, s.lay("E4")[1]), testkit.Coal(5)), s.at(3, 0, 3)
	s.Overworld.Set(pos, block.NewChest())
	g := s.join("Ann", world.GameModeSurvival, s.at(1, 0, 2))
	g.open(c)
	g.Do(func(tx *world.Tx, p *player.Player) {
		p.OpenBlockContainer(pos, tx)
		_ = c.Inventory().SetItem(0, testkit.Coal(6))
	})
	s.pass(c, 2)
	g.Must(g.Sync(s.ctx()))
	if w := g.View().Window; w == nil || w.Entity != 0 || w.Position != pos || bot.Count(w.Slots, coalName) != 0 {
		s.t.Fatalf("the host opened an empty chest, and the player has %+v", w)
	}

	lid := g.Record(packet.IDBlockEvent)
	g.open(c)
	if events := packetsOf[*packet.BlockEvent](lid.Stop()); len(events) != 1 || events[0].EventData != 0 {
		s.t.Errorf("the chest's lid did not shut: %+v", events)
	}
	s.Overworld.Do(func(tx *world.Tx) { _ = tx.Block(pos).(block.Chest).Inventory(tx, pos).SetItem(1, testkit.Coal(40)) })
	g.Must(g.Sync(s.ctx()))
	g.seesCoal(6)
}

func windowRequests(s *site) {
	c := s.stock(s.Overworld.Cart(cart.Chest, s.lay("E4")[1]), testkit.Coal(30))
	g := s.join("Ann", world.GameModeSurvival, s.at(1, 0, 2))
	g.open(c)
	answers := g.Record(packet.IDItemStackResponse)
	g.move(true,
		bot.Transfer{From: bot.InWindow(0), To: bot.InWindow(1), Count: 10},
		bot.Transfer{From: bot.InWindow(0), To: bot.InInventory(0), Count: 10},
		bot.Transfer{From: bot.InWindow(1), To: bot.InInventory(0), Count: 4},
	)
	v := g.View()
	if got := [...]int{v.Window.Slots[0].Count, v.Window.Slots[1].Count, v.Inventory[0].Count}; got != [...]int{10, 6, 14} || len(answers.Stop()) != 1 {
		s.t.Errorf("the slots hold %v, want 10, 6 and 14 in one answer", got)
	}

	// Undone as Dragonfly does it, the first two of these would double ten items.
	g.move(false,
		bot.Transfer{From: bot.InWindow(0), To: bot.InWindow(2), Count: 10},
		bot.Transfer{From: bot.InWindow(2), To: bot.InInventory(1), Count: 10},
		bot.Transfer{From: bot.InWindow(5), To: bot.InInventory(2), Count: 1},
	)
	s.wantItems(30, c)
	g.Expect("where the coal really is", func(v *bot.View) bool {
		return bot.Count(v.Window.Slots, coalName) == 6 && bot.Count(v.Inventory[:], coalName) == 24
	})
	g.move(true, bot.Transfer{From: bot.InInventory(1), To: bot.InWindow(0)})
}

// landlord is a host's handler that forbids everything.
type landlord struct{ player.NopHandler }

func (landlord) HandleItemUseOnEntity(ctx *player.Context, _ world.Entity) { ctx.Cancel() }
func (landlord) HandleAttackEntity(ctx *player.Context, _ world.Entity, _, _ *float64, _ *bool) {
	ctx.Cancel()
}
func (landlord) HandleItemUseOnBlock(ctx *player.Context, _ cube.Pos, _ cube.Face, _ mgl64.Vec3) {
	ctx.Cancel()
}

func hostVetoes(s *site) {
	track := s.lay("E8")
	train, carts := s.coldTrain(track[4], cart.Chest, cart.Minecart)
	g := s.join("Ann", world.GameModeCreative, s.at(3, 0, 2))
	g.give(testkit.Coal(1), item.NewStack(cart.Minecart.Item(), 1))
	g.handle(landlord{})
	g.wantIgnored(train, carts)
	g.Must(g.Hold(s.ctx(), 1))
	g.Must(g.UseOn(s.ctx(), track[7].Pos(), cube.FaceUp))
	if n := len(g.View().Entities("minecraft:minecart")); n != 2 {
		s.t.Errorf("there are %d plain and furnace carts, want the first 2", n)
	}
	g.handle(nil)
	g.open(carts[1])
}

// inventoryInTheSky opens the player's own inventory at the height of a stand-in block.
func inventoryInTheSky(s *site) {
	g := s.join("Ann", world.GameModeCreative, cube.Pos{s.origin.X(), 30001, s.origin.Z()})
	g.Must(g.Send(&packet.Interact{ActionType: packet.InteractActionOpenInventory}))
	g.Expect("the inventory", func(v *bot.View) bool { return v.Window != nil })
}
