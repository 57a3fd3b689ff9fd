package e2e_test

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

var badPacketScenes = []act{
	{"unknown and stale entities", badEntities},
	{"wild inputs", badInputs},
	{"clicks that must not count", badClicks},
	{"moves onto the same slot", badMoves},
	{"requests that fail half-way", badRequests},
	{"crafts that fail half-way", badCrafts},
	{"one seat and one stack for two", badRaces},
}

func (g guest) wantRefused(actions ...protocol.StackRequestAction) {
	g.s.t.Helper()
	if ok, err := g.Request(g.s.ctx(), func(*bot.View, int32) []protocol.StackRequestAction { return actions }); ok || err != nil {
		g.s.t.Fatalf("a bad request: accepted is %v (%v)", ok, err)
	}
}

// sendAll sends packets, and ends the test unless g is still connected afterwards.
func (g guest) sendAll(pks ...packet.Packet) {
	g.s.t.Helper()
	g.Must(g.Send(pks...))
	g.Must(g.Sync(g.s.ctx()))
}

// wantIgnored clicks and hits every cart of a cold train, and checks that nothing came of it.
func (g guest) wantIgnored(train *locomotive.Train, carts []*cart.Cart) {
	g.s.t.Helper()
	g.sendIgnored(g.clicksOn(carts), train, carts)
}

func (g guest) clicksOn(carts []*cart.Cart) (pks []packet.Packet) {
	g.s.t.Helper()
	for _, c := range carts {
		id := g.idOf(c)
		pks = append(pks, testkit.ClickPacket(id, protocol.UseItemOnEntityActionInteract, 0), testkit.ClickPacket(id, protocol.UseItemOnEntityActionAttack, 0))
	}
	return pks
}

func (g guest) sendIgnored(pks []packet.Packet, train *locomotive.Train, carts []*cart.Cart) {
	g.s.t.Helper()
	g.sendAll(pks...)
	window := g.View().Window
	g.s.Overworld.Do(func(*world.Tx) {
		for _, c := range carts {
			if window != nil || train.Fire().Fuel > 0 || c.Rider() != nil || c.Dead() || c.Health() < c.MaxHealth() {
				g.s.t.Errorf("%s got at the %v cart, or at its train", g.name, c.Kind())
			}
		}
	})
}

func badEntities(s *site) {
	track := s.lay("E8")
	gone, first, second := s.Overworld.Cart(cart.Minecart, track[0]), s.Overworld.Cart(cart.Minecart, track[2]), s.Overworld.Cart(cart.Minecart, track[4])
	g := s.join("Ann", world.GameModeSurvival, s.at(2, 0, 2))
	stale := g.idOf(gone)
	s.Overworld.Do(gone.Remove)
	for _, id := range []uint64{0, stale, stale + 1<<32, 999, 1 << 32, 1<<32 + 1, math.MaxUint64} {
		g.sendAll(
			testkit.ClickPacket(id, protocol.UseItemOnEntityActionInteract, 0),
			testkit.ClickPacket(id, protocol.UseItemOnEntityActionAttack, 0),
			&packet.Interact{ActionType: packet.InteractActionMouseOverEntity, TargetEntityRuntimeID: id},
			&packet.Interact{ActionType: packet.InteractActionLeaveVehicle, TargetEntityRuntimeID: id},
		)
	}
	id := g.idOf(first)
	g.sendAll(testkit.ClickPacket(id, protocol.UseItemOnEntityActionInteract, -1), testkit.ClickPacket(id, protocol.UseItemOnEntityActionInteract, 99))
	g.Do(func(_ *world.Tx, p *player.Player) {
		if _, riding := s.Trains.Riding(p); riding {
			s.t.Error("a bad click took a seat")
		}
	})

	g.board(first)
	g.board(second)
	g.sendAll(&packet.Interact{ActionType: packet.InteractActionLeaveVehicle, TargetEntityRuntimeID: id})
	s.Overworld.Do(func(*world.Tx) {
		if first.Rider() != nil || second.Rider() == nil {
			s.t.Error("a late word of leaving one cart took the player out of the next")
		}
	})
}

func badInputs(s *site) {
	c := s.Overworld.Cart(cart.Minecart, s.lay("E4")[1])
	g := s.join("Ann", world.GameModeSurvival, s.at(1, 0, 2))
	for _, seated := range []bool{false, true} {
		if seated {
			g.board(c)
		}
		for _, v := range []float32{float32(math.NaN()), float32(math.Inf(1)), math.MaxFloat32, -3e7} {
			pk := &packet.PlayerAuthInput{Position: mgl32.Vec3{v, v, v}, InputData: protocol.NewInputFlags(packet.InputFlagCount)}
			if v != -3e7 {
				pk.Yaw, pk.Pitch, pk.MoveVector = v-v, v-v, mgl32.Vec2{v - v, v - v}
			}
			g.sendAll(pk)
		}
		s.pass(c, 2)
		g.Do(func(_ *world.Tx, p *player.Player) {
			if home := s.at(1, 0, 0).Vec3Middle(); !(p.Position().Sub(home).Len() < 3) || !(c.Position().Sub(home).Len() < 0.1) || seated != (c.Rider() != nil) {
				s.t.Errorf("seated %v: the player is at %v, and the cart at %v with the rider %v", seated, p.Position(), c.Position(), c.Rider())
			}
		})
	}
}

func badClicks(s *site) {
	train, carts := s.coldTrain(s.lay("E8")[4], cart.Chest, cart.Minecart)
	g := s.join("Ann", world.GameModeSurvival, s.at(3, 0, 9))
	g.give(testkit.Coal(5))
	g.wantIgnored(train, carts)

	g.Must(g.MoveTo(s.ctx(), s.at(3, 0, 3).Vec3Middle()))
	g.Do(func(_ *world.Tx, p *player.Player) { p.SetGameMode(world.GameModeSpectator) })
	g.wantIgnored(train, carts)

	g.Do(func(_ *world.Tx, p *player.Player) { p.SetGameMode(world.GameModeSurvival) })
	g.open(carts[1])
	// Dragonfly takes the dead out of sight of the carts after a second.
	clicks := g.clicksOn(carts)
	g.Do(func(_ *world.Tx, p *player.Player) { p.Hurt(100, entity.VoidDamageSource{}) })
	g.seesWindowShut()
	g.sendIgnored(clicks, train, carts)
}

func badMoves(s *site) {
	c := s.stock(s.Overworld.Cart(cart.Chest, s.lay("E4")[1]), testkit.Coal(20))
	g := s.join("Ann", world.GameModeSurvival, s.at(1, 0, 2))
	g.give(testkit.Coal(10))
	g.open(c)
	v := g.View()
	cargo, held := v.Ref(bot.InWindow(0)), v.Ref(bot.InInventory(0))
	g.wantRefused(testkit.PlaceAction(20, cargo, cargo))
	g.wantRefused(testkit.PlaceAction(10, held, testkit.SlotRef(protocol.ContainerHotBar, 0, held.StackNetworkID)))

	// An input can carry a request too.
	input := &packet.PlayerAuthInput{Position: mgl32.Vec3{float32(math.NaN())}, InputData: protocol.NewInputFlags(packet.InputFlagCount)}
	input.InputData.Set(packet.InputFlagPerformItemStackRequest)
	input.ItemStackRequest = protocol.Option(protocol.ItemStackRequest{RequestID: -999, Actions: []protocol.StackRequestAction{testkit.PlaceAction(20, cargo, cargo)}})
	g.sendAll(input)
	s.wantItems(30, c)

	// The off hand would swallow it.
	g.wantRefused(testkit.PlaceAction(20, cargo, testkit.SlotRef(protocol.ContainerOffhand, 1, 0)))
	// Coal cannot be worn, so the helmet would be both in the cart and on the head.
	armour := g.Record(packet.IDInventorySlot)
	g.Do(func(_ *world.Tx, p *player.Player) {
		p.Armour().SetHelmet(item.NewStack(item.Helmet{Tier: item.ArmourTierIron{}}, 1))
	})
	g.Must(g.Sync(s.ctx()))
	helmet := packetsOf[*packet.InventorySlot](armour.Stop())[0].NewItem.StackNetworkID
	g.wantRefused(&protocol.SwapStackRequestAction{Source: cargo, Destination: testkit.SlotRef(protocol.ContainerArmor, 0, helmet)})

	g.Must(g.CloseWindow(s.ctx()))
	g.wantRefused(testkit.PlaceAction(20, cargo, testkit.SlotRef(protocol.ContainerHotBar, 1, 0)))
}

// badRequests doubles nothing in a real barrel or in the player's own hands, where
// cargo ends up.
func badRequests(s *site) {
	pos := s.at(1, 0, 0)
	s.Overworld.Set(pos, block.NewBarrel())
	g := s.join("Ann", world.GameModeSurvival, s.at(1, 0, 2))
	g.give(testkit.Coal(30), item.Stack{}, item.NewStack(item.Arrow{}, 3))
	g.Must(g.UseOn(s.ctx(), pos, cube.FaceSouth))
	impossible := bot.Transfer{From: bot.InInventory(8), To: bot.InInventory(7), Count: 1}

	g.move(false,
		bot.Transfer{From: bot.InInventory(0), To: bot.InWindow(0), Count: 20},
		bot.Transfer{From: bot.InWindow(0), To: bot.InInventory(1), Count: 5},
		impossible)
	g.Expect("where the coal really is", func(v *bot.View) bool {
		return bot.Count(v.Window.Slots, coalName) == 15 && bot.Count(v.Inventory[:], coalName) == 15
	})
	stored := g.View().Ref(bot.InWindow(0))
	g.wantRefused(testkit.PlaceAction(15, stored, testkit.SlotRef(protocol.ContainerBarrel, 0, stored.StackNetworkID)))
	g.move(false, bot.Transfer{From: bot.InInventory(2), To: bot.Slot{Container: protocol.ContainerOffhand, Index: 1}}, impossible)
	g.wantRefused(
		&protocol.DropStackRequestAction{Count: 10, Source: g.View().Ref(bot.InInventory(0))},
		&protocol.CreateStackRequestAction{})

	s.Overworld.Do(func(tx *world.Tx) {
		if n := testkit.ItemsAmong(tx.EntitiesWithin(cube.BBox{}.Translate(pos.Vec3()).Grow(32))) + testkit.ItemTotal(tx.Block(pos).(block.Barrel).Inventory(tx, pos).Slots()); n != 33 {
			s.t.Errorf("there are %d items, want 33", n)
		}
	})
}

func badCrafts(s *site) {
	const nuggetName, perIngot = "minecraft:iron_nugget", 9
	g := s.join("Ann", world.GameModeSurvival, s.at(1, 0, 2))
	g.give(item.NewStack(item.IronIngot{}, 9))
	recipes := g.View().Recipes
	recipe := recipes[slices.IndexFunc(recipes, func(r bot.Recipe) bool { return r.Output.Name == nuggetName && r.Output.Count == perIngot })]
	craft := func(times byte, then func(created protocol.StackRequestSlotInfo) []protocol.StackRequestAction) bool {
		ok, err := g.Request(s.ctx(), func(_ *bot.View, id int32) []protocol.StackRequestAction {
			crafting := &protocol.AutoCraftRecipeStackRequestAction{RecipeNetworkID: recipe.ID, NumberOfCrafts: times}
			return slices.Insert(then(testkit.SlotRef(protocol.ContainerCreatedOutput, 50, id)), 0, protocol.StackRequestAction(crafting))
		})
		g.Must(err)
		return ok
	}
	empty := func(slot byte) protocol.StackRequestSlotInfo {
		return testkit.SlotRef(protocol.ContainerHotBar, slot, 0)
	}

	// Eight ingots make more than a stack, which is collected one result at a time.
	if !craft(8, func(created protocol.StackRequestSlotInfo) []protocol.StackRequestAction {
		return []protocol.StackRequestAction{
			&protocol.CreateStackRequestAction{}, testkit.PlaceAction(60, created, empty(1)), testkit.PlaceAction(4, created, empty(2)),
			&protocol.CreateStackRequestAction{ResultsSlot: 1}, testkit.PlaceAction(8, created, empty(3)),
		}
	}) {
		s.t.Fatal("a craft of two stacks was refused")
	}
	// The second slot is taken, as by a pick-up that the client has not heard of yet.
	if craft(1, func(created protocol.StackRequestSlotInfo) []protocol.StackRequestAction {
		return []protocol.StackRequestAction{testkit.PlaceAction(4, created, empty(4)), testkit.PlaceAction(5, created, empty(3))}
	}) {
		s.t.Fatal("nuggets were put on a stack that the client did not know of")
	}
	if !craft(1, func(created protocol.StackRequestSlotInfo) []protocol.StackRequestAction {
		return []protocol.StackRequestAction{testkit.PlaceAction(perIngot, created, empty(4))}
	}) {
		s.t.Fatal("the failed craft was not undone")
	}
	g.Do(func(_ *world.Tx, p *player.Player) {
		p.MoveItemsToInventory()
		if testkit.ItemTotal(p.Inventory().Slots()) != 9*perIngot {
			s.t.Errorf("nine ingots became %v", p.Inventory())
		}
	})
}

func badRaces(s *site) {
	track := s.lay("E6")
	seat, chest := s.Overworld.Cart(cart.Minecart, track[1]), s.stock(s.Overworld.Cart(cart.Chest, track[3]), testkit.Coal(20))
	rivals := []guest{s.join("Ann", world.GameModeSurvival, s.at(1, 0, 2)), s.join("Bob", world.GameModeSurvival, s.at(3, 0, 2))}
	var bids [2][]packet.Packet
	for i, g := range rivals {
		take := testkit.PlaceAction(20, testkit.SlotRef(protocol.ContainerLevelEntity, 0, g.open(chest).Slots[0].StackID), testkit.SlotRef(protocol.ContainerHotBar, 0, 0))
		bids[i] = []packet.Packet{
			&packet.ItemStackRequest{Requests: []protocol.ItemStackRequest{{RequestID: -999, Actions: []protocol.StackRequestAction{take}}}},
			testkit.ClickPacket(g.idOf(seat), protocol.UseItemOnEntityActionInteract, 0),
		}
	}
	// Both are sent while the world is held, so that it meets them together.
	s.Overworld.Do(func(*world.Tx) {
		var wg sync.WaitGroup
		for i, g := range rivals {
			wg.Go(func() { _ = g.Send(bids[i]...) })
		}
		wg.Wait()
	})
	var seated, held int
	for _, g := range rivals {
		g.Must(g.Sync(s.ctx()))
		s.pass(seat, 2)
		g.Must(g.Sync(s.ctx()))
		v := g.View()
		held += v.Inventory[0].Count
		if v.Seated {
			seated++
		}
	}
	s.wantItems(20, chest)
	if seated != 1 || held != 20 {
		s.t.Errorf("%d players have the seat, and they hold %d coal", seated, held)
	}
}

func TestDisconnectLeavesNothing(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	_, carts := s.coldTrain(s.lay("E8")[4], cart.Chest, cart.Minecart)
	// The watcher keeps the carts loaded and ticking.
	s.join("Watcher", world.GameModeSurvival, s.at(0, 0, 4))
	before := sessionGoroutines()

	g := s.join("Ann", world.GameModeSurvival, s.at(2, 0, 2))
	g.board(carts[2])
	g.open(carts[1])
	var client weak.Pointer[wire.Client]
	g.Do(func(_ *world.Tx, p *player.Player) { client = weak.Make(s.Overworld.Hub().Bind(p)) })
	if client.Value() == nil || sessionGoroutines() <= before {
		t.Fatal("the connection is not there to be lost")
	}
	_ = g.Close()

	// A seat, a window or an entry in the hub would each keep the connection alive.
	s.until("the connection to be forgotten", func() bool {
		runtime.GC()
		return client.Value() == nil && carts[2].Rider() == nil && sessionGoroutines() <= before
	})
}

// sessionGoroutines counts the goroutines that are in a session or a connection.
func sessionGoroutines() (n int) {
	stacks := make([]byte, 1<<22)
	for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
		if strings.Contains(stack, "server/session.") || strings.Contains(stack, "internal/wire.") {
			n++
		}
	}
	return n
}
