package e2e_test

import (
	"slices"
	"strings"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/portal"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

var featureScenes = slices.Concat(
	inBothModes("TNT", playTNT),
	inBothModes("parking", playParking),
	inBothModes("a jump", playJump),
	inBothModes("a portal", playPortal),
	inBothModes("crafting", playCrafting),
	inBothModes("a detector", playDetector),
	inBothModes("copper", playCopper),
	inBothModes("a tender", playTender),
	inBothModes("a hopper cart", playHopper),
	inBothModes("a dispenser cart", playDispenser),
)

// inBothModes plays a scene in each game mode, with a player who faces east beside the track.
func inBothModes(name string, play func(*site, guest)) (acts []act) {
	for label, mode := range map[string]world.GameMode{"survival": world.GameModeSurvival, "creative": world.GameModeCreative} {
		acts = append(acts, act{name + " in " + label, func(s *site) {
			g := s.join("Ann", mode, s.at(3, 0, 3))
			g.Must(g.Look(s.ctx(), -90, 0))
			play(s, g)
		}})
	}
	return acts
}

func (g guest) creative() bool { return g.View().GameMode == packet.GameTypeCreative }

// fetch puts it in the hand of g: from the menu in creative, and one as a gift in survival.
func (g guest) fetch(it world.Item) {
	g.s.t.Helper()
	if name, _ := it.EncodeItem(); g.creative() {
		g.Must(g.Take(g.s.ctx(), name, 0))
	} else {
		g.give(item.NewStack(it, 1))
	}
}

// spends checks that use takes the item that g holds in survival, and leaves it in creative.
func (g guest) spends(it world.Item, use func() error) {
	g.s.t.Helper()
	g.fetch(it)
	before := g.View().Held()
	g.Must(use())
	if after := g.View().Held(); g.creative() != (after.Name == before.Name && after.Count == before.Count) {
		g.s.t.Errorf("using %d %s left %d %s", before.Count, before.Name, after.Count, after.Name)
	}
}

// build places it at pos, on the block below.
func (g guest) build(it world.Item, pos cube.Pos) {
	g.s.t.Helper()
	g.spends(it, func() error { return g.UseOn(g.s.ctx(), pos.Side(cube.FaceDown), cube.FaceUp) })
}

// place puts a cart on the rail at pos.
func (g guest) place(kind cart.Kind, pos cube.Pos) (c *cart.Cart) {
	g.s.t.Helper()
	g.spends(kind.Item(), func() error { return g.UseOn(g.s.ctx(), pos, cube.FaceUp) })
	g.s.Overworld.Do(func(tx *world.Tx) {
		for _, other := range g.s.Trains.Carts(tx) {
			if cube.PosFromVec3(other.Position()) == pos && other.Kind() == kind {
				c = other
			}
		}
	})
	if c == nil {
		g.s.t.Fatalf("no %v cart was placed", kind)
	}
	return c
}

func (g guest) feed(id uint64, fuel world.Item) {
	g.s.t.Helper()
	g.spends(fuel, func() error { return g.Click(g.s.ctx(), id) })
}

// stow puts one item in c through its window, which stays open.
func (g guest) stow(c *cart.Cart, it world.Item) {
	g.s.t.Helper()
	g.fetch(it)
	g.open(c)
	g.move(true, bot.Transfer{From: bot.InInventory(0), To: bot.InWindow(0), Count: 1})
}

// wire places a lever beside the rail at x, and returns a function that flips it.
func (g guest) wire(x int) (flip func()) {
	g.s.t.Helper()
	pos := g.s.at(x, 0, 1)
	g.build(block.Lever{}, pos)
	return func() { g.Must(g.UseOn(g.s.ctx(), pos, cube.FaceUp)) }
}

func (g guest) seesBlock(pos cube.Pos, what string, seen func(world.Block) bool) {
	g.s.t.Helper()
	g.Expect(what, ofBlock(pos, seen))
}

// ofBlock makes a condition on a block into one on a View that has seen it change.
func ofBlock(pos cube.Pos, seen func(world.Block) bool) func(*bot.View) bool {
	return func(v *bot.View) bool {
		b, ok := v.Block(pos)
		return ok && seen(b)
	}
}

func (g guest) seesPast(id uint64, x int) {
	g.s.t.Helper()
	g.seesEntity(id, "the cart run on", func(e bot.Entity) bool { return e.Position.X() > float64(g.s.at(x, 0, 0).X()) })
}

func playCrafting(s *site, g guest) {
	s.Overworld.Set(s.at(3, 0, 1), block.CraftingTable{})
	of := item.NewStack
	g.give(
		of(item.IronIngot{}, 3*6+6*5), of(item.GoldIngot{}, 6), of(item.Stick{}, 4), of(block.RedstoneWire{}, 3), of(block.Stone{}, 1),
		of(block.RedstoneTorch{}, 1), of(block.Chest{}, 2), of(block.Hopper{}, 1), of(block.TNT{}, 1), of(block.Furnace{}, 1), of(item.Bow{}, 1),
	)
	g.Must(g.UseOn(s.ctx(), s.at(3, 0, 1), cube.FaceUp))
	want := map[string]int{"minecraft:rail": 16, "minecraft:golden_rail": 6, "minecraft:detector_rail": 6, "minecraft:activator_rail": 6}
	order := []string{"minecraft:rail", "minecraft:golden_rail", "minecraft:detector_rail", "minecraft:activator_rail"}
	for _, kind := range cart.Kinds() {
		order = append(order, cart.Minecart.Identifier())
		if kind == cart.Dispenser {
			order = append(order, cart.Chest.Identifier())
		}
		want[kind.Identifier()] = 1
		if kind != cart.Minecart {
			order = append(order, kind.Identifier())
		}
	}
	for _, name := range order {
		_, err := g.Craft(s.ctx(), name)
		g.Must(err)
	}
	g.Do(func(_ *world.Tx, p *player.Player) {
		for _, stack := range p.Inventory().Items() {
			name, _ := stack.Item().EncodeItem()
			want[name] -= stack.Count()
		}
	})
	for name, short := range want {
		if short != 0 {
			s.t.Errorf("after crafting, the player is %d short of %s", short, name)
		}
	}
}

func playParking(s *site, g guest) {
	s.lay("E5 G1 E20")
	g.build(rail.Powered{}, s.at(5, 0, 0))
	flip, loco := g.wire(5), g.place(cart.Furnace, s.at(2, 0, 0))
	id := g.idOf(loco)
	g.feed(id, item.Coal{})
	g.seesEntity(id, "the furnace go out on the rail", func(e bot.Entity) bool {
		return cube.PosFromVec3(e.Position) == s.at(5, 0, 0) && displayed(e) == "minecraft:furnace"
	})
	s.until("the locomotive to park", func() bool { return loco.Speed() == 0 })
	expectFire := g.WatchFor("the furnace light", ofEntity(id, func(e bot.Entity) bool { return displayed(e) == "minecraft:lit_furnace" }))
	flip()
	expectFire()
	g.seesPast(id, 8)
}

func playDetector(s *site, g guest) {
	s.lay("G2 E2 G2 E20")
	s.Overworld.Set(s.origin, block.Stone{})
	g.build(rail.Powered{}, s.at(1, 0, 0))
	g.build(rail.Detector{}, s.at(4, 0, 0))
	g.build(rail.Activator{}, s.at(5, 0, 0))
	flip := g.wire(1)
	id := g.board(g.place(cart.Minecart, s.at(1, 0, 0)))
	expectOn := g.WatchFor("the detector go on", ofBlock(s.at(4, 0, 0), func(b world.Block) bool { return b.(rail.Detector).On }))
	flip()
	// The wall kicks the cart off, and the detector switches on the rail that tips its rider out.
	expectOn()
	g.standing()
	g.seesPast(id, 6)
	g.seesBlock(s.at(4, 0, 0), "the detector go off", func(b world.Block) bool { return !b.(rail.Detector).On })
}

func playCopper(s *site, g guest) {
	s.lay("copper E40")
	pos, bed := s.at(4, 0, 0), s.at(4, -1, 0)
	s.Overworld.Set(bed, block.Copper{Oxidation: block.ExposedOxidation()})
	g.spends(item.Honeycomb{}, func() error { return g.UseOn(s.ctx(), pos, cube.FaceUp) })
	g.seesBlock(bed, "wax", func(b world.Block) bool { return b == block.Copper{Oxidation: block.ExposedOxidation(), Waxed: true} })
	g.fetch(item.Axe{Tier: item.ToolTierIron})
	for _, want := range []block.Copper{{Oxidation: block.ExposedOxidation()}, {Oxidation: block.UnoxidisedOxidation()}} {
		g.Must(g.UseOn(s.ctx(), pos, cube.FaceUp))
		g.seesBlock(bed, "scraping", func(b world.Block) bool { return b == want })
	}
	id := g.idOf(g.place(cart.Furnace, s.at(2, 0, 0)))
	expectSpeed := g.WatchFor("more than ordinary speed", ofEntity(id, func(e bot.Entity) bool { return e.Velocity.X() > 0.5 }))
	g.feed(id, item.Coal{})
	expectSpeed()
}

func playTender(s *site, g guest) {
	s.lay("E7")
	s.Overworld.Set(s.at(7, 0, 0), block.Stone{})
	tender, loco := g.place(cart.Chest, s.at(4, 0, 0)), g.place(cart.Furnace, s.at(5, 0, 0))
	id := g.idOf(loco)
	g.stow(tender, item.Bucket{Content: item.LiquidBucketContent(block.Lava{})})
	// Bamboo burns for so short a time that the locomotive turns to its tender at once.
	g.feed(id, block.Bamboo{})
	g.Expect("an empty bucket in the tender", func(v *bot.View) bool { return v.Window != nil && v.Window.Slots[0].Name == "minecraft:bucket" })
}

func playHopper(s *site, g guest) {
	s.lay("E8")
	c := g.place(cart.Hopper, s.at(3, 0, 0))
	g.open(c)
	s.Overworld.Do(func(tx *world.Tx) {
		chest := block.NewChest()
		_ = chest.Inventory(tx, s.at(3, 1, 0)).SetItem(0, testkit.Coal(3))
		tx.SetBlock(s.at(3, 1, 0), chest, nil)
	})
	g.seesCoal(3)
	s.Overworld.Set(s.at(3, -1, 0), block.NewHopper())
	g.seesCoal(0)
}

func playDispenser(s *site, g guest) {
	s.lay("E3 G1 E3")
	g.build(rail.Activator{}, s.at(3, 0, 0))
	flip, c := g.wire(3), g.place(cart.Dispenser, s.at(3, 0, 0))
	g.stow(c, item.Snowball{})
	g.Must(g.CloseWindow(s.ctx()))
	spawns := g.Record(packet.IDAddActor)
	flip()
	g.Must(spawns.Await(s.ctx(), func(arrivals []bot.Arrival) bool {
		return slices.ContainsFunc(packetsOf[*packet.AddActor](arrivals), func(pk *packet.AddActor) bool {
			return pk.EntityType == "minecraft:snowball" && pk.Velocity.Z() < 0
		})
	}))
}

func playTNT(s *site, g guest) {
	s.lay("E3 G1 E3")
	g.build(rail.Activator{}, s.at(3, 0, 0))
	flip, id := g.wire(3), g.idOf(g.place(cart.TNT, s.at(3, 0, 0)))
	// From here the lever is within reach, and the player need not run from the blast.
	g.Must(g.MoveTo(s.ctx(), s.at(3, 0, 8).Vec3Middle()))
	events := g.Record(packet.IDActorEvent)
	expectFuse := g.WatchFor("a fuse burning down", ofEntity(id, func(e bot.Entity) bool {
		ticks, lit := e.Fuse()
		return lit && ticks > 0 && ticks < 78
	}))
	flip()
	expectFuse()
	if !slices.ContainsFunc(packetsOf[*packet.ActorEvent](events.Stop()), func(pk *packet.ActorEvent) bool {
		return pk.EntityRuntimeID == id && pk.EventType == packet.ActorEventCartWithPrimeTNT
	}) {
		s.t.Error("the cart was not set flashing")
	}
	g.Expect("the blast", func(v *bot.View) bool {
		_, there := v.Entity(id)
		return !there && v.Heard(packet.SoundEventExplode)
	})
	if _, ok := s.Overworld.Block(s.at(1, 0, 0)).(rail.Block); !ok {
		s.t.Error("the blast took the rails")
	}
}

func playJump(s *site, g guest) {
	s.layToWall("copper E30 G3 E60")
	for x := range 3 {
		s.Overworld.Set(s.at(30+x, -1, 0), nil)
	}
	seat, loco := g.place(cart.Minecart, s.at(2, 0, 0)), g.place(cart.Furnace, s.at(3, 0, 0))
	head := g.idOf(loco)
	id := g.board(seat)
	g.feed(head, item.Coal{})
	g.Expect("the far side, still coupled", func(v *bot.View) bool {
		_, leashed := knotOn(v, id, head)
		return leashed && v.Self.Vehicle == id && v.Self.Position.X() > float64(s.at(40, 0, 0).X()) && v.Health == 20
	})
}

// lightPortal builds a portal across an eastbound line at pos.
func lightPortal(w *testkit.World, pos cube.Pos) {
	w.Do(func(tx *world.Tx) {
		for cell := range cube.Range3D(pos.Add(cube.Pos{0, -1, -2}), pos.Add(cube.Pos{0, 3, 1})) {
			tx.SetBlock(cell, block.Obsidian{}, nil)
		}
		for cell := range cube.Range3D(pos.Add(cube.Pos{0, 0, -1}), pos.Add(cube.Pos{0, 2, 0})) {
			tx.SetBlock(cell, nil, nil)
		}
		portal.ActivateNetherPortal(tx, pos)
	})
}

func playPortal(s *site, g guest) {
	s.lay("E7")
	far := cube.Pos{1, s.origin.Y(), s.origin.Z() / 8}
	lightPortal(s.Overworld, s.at(7, 0, 0))
	lightPortal(s.Nether, far)

	// A chest cart goes through with its window open.
	chest := g.place(cart.Chest, s.at(5, 0, 0))
	g.stow(chest, item.Coal{})
	s.Overworld.Do(func(*world.Tx) { chest.SetVelocity(mgl64.Vec3{0.3}) })
	g.seesWindowShut()
	s.Nether.Await("the cargo to arrive", func(tx *world.Tx) bool {
		return slices.ContainsFunc(s.Trains.Carts(tx), func(c *cart.Cart) bool {
			return c.Position().Sub(far.Vec3()).Len() < 16 && c.Inventory() != nil && testkit.ItemTotal(c.Inventory().Slots()) == 1
		})
	})

	// A ridden cart goes through without its rider, who can follow on foot.
	seat := g.place(cart.Minecart, s.at(5, 0, 0))
	g.board(seat)
	s.Overworld.Do(func(*world.Tx) { seat.SetVelocity(mgl64.Vec3{0.3}) })
	g.standing()
	if !g.creative() {
		return
	}
	if g.View().Dimension == world.Overworld {
		_ = g.MoveTo(s.ctx(), s.at(7, 0, 0).Vec3Middle())
	}
	g.Expect("the chest cart in the Nether", func(v *bot.View) bool {
		return v.Dimension == world.Nether && unseated(v.Self) && slices.ContainsFunc(v.Entities(), func(e bot.Entity) bool {
			return strings.HasSuffix(e.Type, "chest_minecart") && e.Metadata[protocol.EntityDataKeyContainerSize] == int32(27)
		})
	})
}
