package e2e_test

import (
	"math"
	"slices"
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
	"github.com/go-gl/mathgl/mgl64"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

var lookScenes = []act{
	{"how each kind spawns", lookOfKinds},
	{"a lit furnace", lookOfFurnace},
	{"a wobble", lookOfWobble},
	{"knots and riders", lookOfKnots},
	{"a knot's place", lookOfKnotMoves},
	{"pitch in flight", lookOfPitch},
	{"short and long jumps", lookOfJumps},
	{"touch buttons", lookOfButtons},
	{"picking a cart", lookOfPicks},
}

// displayed returns the name of the block that e carries, or "".
func displayed(e bot.Entity) (name string) {
	if id, ok := e.DisplayBlock(); ok {
		b, _ := world.BlockByRuntimeID(id)
		name, _ = b.EncodeBlock()
	}
	return name
}

func lookOfKinds(s *site) {
	track := s.lay("E6 S6")
	g := s.join("Ann", world.GameModeSurvival, s.at(3, 0, 3))
	for i, test := range []struct {
		kind                cart.Kind
		entity, block, text string
		yaw                 float64
	}{
		{cart.Minecart, "minecraft:minecart", "", "action.interact.ride.minecart", 0},
		{cart.Chest, "minecraft:chest_minecart", "", "action.interact.opencontainer", 0},
		{cart.TNT, "minecraft:tnt_minecart", "", "", 0},
		{cart.Furnace, "minecraft:minecart", "minecraft:furnace", "action.interact.feed", 90},
		{cart.Hopper, "minecraft:hopper_minecart", "", "action.interact.opencontainer", 90},
		{cart.Dispenser, "minecraft:minecart", "minecraft:dispenser", "action.interact.opencontainer", 90},
	} {
		on := track[2*i+i/3]
		id := g.idOf(s.Overworld.Cart(test.kind, on))
		g.Must(g.Hover(s.ctx(), id))
		v := g.View()
		e, _ := v.Entity(id)
		if e.Type != test.entity || displayed(e) != test.block || v.Self.InteractText() != test.text {
			s.t.Errorf("a %v cart is a %s with the block %q and the button %q", test.kind, e.Type, displayed(e), v.Self.InteractText())
		}
		// The rail is a sixteenth high, and the client wants a cart 0.35 above that.
		if rise := e.Position.Y() - float64(on.Pos().Y()); math.Abs(rise-0.4125) > 0.001 || math.Abs(e.Yaw-test.yaw) > 0.01 {
			s.t.Errorf("a %v cart is %v up with a yaw of %v", test.kind, rise, e.Yaw)
		}
		for key, want := range map[uint32]any{
			protocol.EntityDataKeyWidth: float32(0.98), protocol.EntityDataKeyHeight: float32(0.7), protocol.EntityDataKeyScale: float32(1),
			protocol.EntityDataKeyStructuralIntegrity: int32(40), protocol.EntityDataKeyVariant: nil,
		} {
			if got := e.Metadata[key]; got != want {
				s.t.Errorf("a %v cart has %v for key %d, want %v", test.kind, got, key, want)
			}
		}
	}
	g.Must(g.Hover(s.ctx(), 0))
	if text := g.View().Self.InteractText(); text != "" {
		s.t.Errorf("with nothing in sight the button says %q", text)
	}
}

func lookOfFurnace(s *site) {
	track := s.lay("N4")
	s.Overworld.Set(s.at(0, 0, -4), block.Stone{})
	train, carts := s.coldTrain(track[0])
	g := s.join("Ann", world.GameModeSurvival, s.at(2, 0, 0))
	id := g.idOf(carts[0])
	s.light(train)
	// A move packet has a yaw to the nearest 256th of a turn.
	g.seesEntity(id, "a lit furnace heading north", func(e bot.Entity) bool {
		return displayed(e) == "minecraft:lit_furnace" && e.Moves > 0 && math.Abs(e.Yaw-270) < 1.5 && math.Abs(e.Position.Y()-64.4125) < 0.001
	})
	g.Expect("smoke over it", func(v *bot.View) bool {
		return slices.ContainsFunc(v.Particles, func(p bot.Effect) bool {
			return p.Event == packet.LevelEventParticleLegacyEvent|11 && math.Abs(p.Position.Y()-64.8625) < 0.001
		})
	})
	s.Overworld.Do(train.Stop)
	g.seesEntity(id, "a cold furnace", func(e bot.Entity) bool { return displayed(e) == "minecraft:furnace" })
	g.Forget()
	s.pass(carts[0], 8)
	if v := g.View(); len(v.Particles) > 0 {
		s.t.Errorf("a cold furnace gave off %v", v.Particles)
	}
}

func lookOfWobble(s *site) {
	c := s.Overworld.Cart(cart.Minecart, s.lay("E4")[1])
	g := s.join("Ann", world.GameModeSurvival, s.at(1, 0, 2))
	id := g.idOf(c)
	var sides []any
	for range 2 {
		expectWobble := g.WatchFor("a wobble", ofEntity(id, func(e bot.Entity) bool {
			return e.Hurt() > 0 && e.Metadata[protocol.EntityDataKeyStructuralIntegrity].(int32) < 40
		}))
		g.Must(g.Attack(s.ctx(), id))
		expectWobble()
		g.seesEntity(id, "it end", func(e bot.Entity) bool {
			return e.Hurt() == 0 && e.Metadata[protocol.EntityDataKeyStructuralIntegrity] == int32(40)
		})
		e, _ := g.View().Entity(id)
		sides = append(sides, e.Metadata[protocol.EntityDataKeyHurtDirection])
	}
	if !slices.Contains(sides, any(int32(1))) || !slices.Contains(sides, any(int32(-1))) {
		s.t.Errorf("two hits wobbled it to the sides %v", sides)
	}
}

// knotOn returns the knot that holds the leash of the entity held, if it rides holder.
func knotOn(v *bot.View, held, holder uint64) (bot.Entity, bool) {
	e, _ := v.Entity(held)
	id, _ := e.LeashHolder()
	knot, _ := v.Entity(id)
	return knot, knot.Type == testkit.KnotType && knot.Vehicle == holder && knot.Link == protocol.EntityLinkPassenger
}

func lookOfKnots(s *site) {
	train, carts := s.coldTrain(s.lay("E8")[5], testkit.Minecarts(2)...)
	g := s.join("Ann", world.GameModeSurvival, s.at(3, 0, 2))
	first, second := g.idOf(carts[1]), g.idOf(carts[2])
	var knot bot.Entity
	g.Expect("a knot on the first trailer", func(v *bot.View) (ok bool) {
		knot, ok = knotOn(v, second, first)
		return ok
	})

	links := g.Record(packet.IDSetActorLink)
	g.Must(g.Click(s.ctx(), knot.ID))
	g.Expect("a click on the knot reach its cart", func(v *bot.View) bool {
		_, leashed := knotOn(v, second, first)
		return v.Self.Vehicle == first && leashed
	})
	var order []byte
	for _, pk := range packetsOf[*packet.SetActorLink](links.Stop()) {
		if l := pk.EntityLink; l.RiddenEntityUniqueID == int64(first) && (len(order) > 0 || l.Type != protocol.EntityLinkPassenger) {
			order = append(order, l.Type)
		}
	}
	if want := []byte{protocol.EntityLinkRemove, protocol.EntityLinkRider, protocol.EntityLinkPassenger}; len(order) < 3 || !slices.Equal(order[:3], want) {
		s.t.Errorf("the links came in the order %v, want the knot off, the rider on and the knot on", order)
	}

	s.Overworld.Do(func(tx *world.Tx) { train.Uncouple(tx, carts[2]) })
	g.Expect("the leash go", func(v *bot.View) bool {
		e, _ := v.Entity(second)
		_, held := e.LeashHolder()
		return !held && len(v.Entities(testkit.KnotType)) == 1 && v.Heard("block.bamboo.break") && v.Self.Vehicle == first
	})
}

func lookOfKnotMoves(s *site) {
	train, carts := s.coldTrain(s.layToWall("E12")[3], cart.Minecart)
	g := s.join("Ann", world.GameModeSurvival, s.at(3, 0, 2))
	loco, trailer := g.idOf(carts[0]), g.idOf(carts[1])
	rec := g.Record(packet.IDMoveActorDelta)
	s.light(train)
	g.Expect("the knot catch up with its cart", func(v *bot.View) bool {
		knot, _ := knotOn(v, trailer, loco)
		e, _ := v.Entity(loco)
		return e.Position.X() > float64(s.at(8, 0, 0).X()) && e.Position.Sub(knot.Position).Sub(mgl64.Vec3{0, 0.3}).Len() < 0.001
	})
	moves := packetsOf[*packet.MoveActorDelta](rec.Stop())
	if !slices.ContainsFunc(moves, func(pk *packet.MoveActorDelta) bool {
		return *pk == packet.MoveActorDelta{EntityRuntimeID: loco, PositionX: pk.PositionX, OnGround: true}
	}) {
		s.t.Errorf("none of %d moves along a straight left out what had not changed", len(moves))
	}
}

func lookOfPitch(s *site) {
	c := s.Overworld.Cart(cart.Minecart, s.lay("E4")[1])
	g := s.join("Ann", world.GameModeSurvival, s.at(1, 0, 3))
	id := g.idOf(c)
	var climbed bool
	// A move has no negative angles, so a dive is just short of a full turn.
	expectArc := g.WatchFor("a climb and then a dive", ofEntity(id, func(e bot.Entity) bool {
		climbed = climbed || e.Pitch > 20 && e.Pitch < 46
		return climbed && e.Pitch > 314 && e.Pitch < 340
	}))
	s.Overworld.Do(func(tx *world.Tx) {
		c.Teleport(tx, c.Position().Add(mgl64.Vec3{0, 3, 1}))
	})
	s.pass(c, 1)
	s.Overworld.Do(func(*world.Tx) { c.SetVelocity(mgl64.Vec3{0.3, 0.5}) })
	expectArc()
}

func lookOfJumps(s *site) {
	track := s.lay("E20")
	c := s.Overworld.Cart(cart.Minecart, track[1])
	g, rider := s.join("Ann", world.GameModeSurvival, s.at(3, 0, 3)), s.join("Rider", world.GameModeSurvival, s.at(1, 0, 2))
	id, seat := g.idOf(c), rider.board(c)
	s.Overworld.Do(func(*world.Tx) { c.SetNameTag("Rocket") })
	seen, felt := g.Record(packet.IDAddActor), rider.Record(packet.IDAddActor)
	for _, to := range []int{4, 15} {
		x := track[to].Pos().Vec3Middle().X()
		there := func(e bot.Entity) bool { return e.Position.X() == x }
		forced := rider.WatchFor("a forced move", ofEntity(seat, func(e bot.Entity) bool { return there(e) && e.Forced }))
		s.Overworld.Do(func(tx *world.Tx) { c.Teleport(tx, track[to].Pos().Vec3Middle().Add(mgl64.Vec3{0, 0.0625})) })
		forced()
		g.Expect("the cart arrive with its name and rider", func(v *bot.View) bool {
			e, _ := v.Entity(id)
			return there(e) && e.Name() == "Rocket" && len(v.Riders(id)) == 1
		})
	}
	if seen, felt := len(seen.Stop()), len(felt.Stop()); seen != 1 || felt != 0 || !rider.View().Seated {
		s.t.Errorf("the cart spawned %d times for a watcher and %d for its rider, want once and never", seen, felt)
	}
}

func lookOfButtons(s *site) {
	const ride, ignite = "action.interact.ride.minecart", "action.interact.creeper"
	track := s.lay("E6")
	c, tnt := s.Overworld.Cart(cart.Minecart, track[1]), s.Overworld.Cart(cart.TNT, track[4])
	g, rider := s.join("Ann", world.GameModeSurvival, s.at(3, 0, 3)), s.join("Rider", world.GameModeSurvival, s.at(1, 0, 2))
	sees := func(g guest, text string) {
		s.t.Helper()
		g.Expect("the button say "+text, func(v *bot.View) bool { return v.Self.InteractText() == text })
	}
	for _, g := range []guest{g, rider} {
		g.Must(g.Hover(s.ctx(), g.idOf(c)))
		sees(g, ride)
	}
	rider.board(c)
	sees(g, "")
	sees(rider, "")
	rider.Must(rider.Leave(s.ctx()))
	sees(g, ride)
	g.Must(g.Sneak(s.ctx(), true))
	sees(g, "")
	g.Must(g.Sneak(s.ctx(), false))
	sees(g, ride)

	g.Must(g.Hover(s.ctx(), g.idOf(tnt)))
	sees(g, "")
	g.give(item.NewStack(item.FlintAndSteel{}, 1))
	sees(g, ignite)
	s.Overworld.Do(tnt.Remove)
	sees(g, "")
}

func lookOfPicks(s *site) {
	track := s.lay("E12")
	g := s.join("Ann", world.GameModeCreative, s.at(5, 0, 2))
	var ids []uint64
	pick := func(id uint64, slot int, name string) {
		s.t.Helper()
		g.Must(g.Pick(s.ctx(), id))
		if v := g.View(); v.HeldSlot != slot || v.Held().Name != name {
			s.t.Fatalf("holding %q in slot %d, want %q in %d", v.Held().Name, v.HeldSlot, name, slot)
		}
	}
	for i, kind := range cart.Kinds() {
		ids = append(ids, g.idOf(s.Overworld.Cart(kind, track[2*i])))
		pick(ids[i], i, kind.Identifier())
	}
	pick(ids[0], 0, cart.Minecart.Identifier())
	g.give(slices.Repeat([]item.Stack{testkit.Coal(1)}, 9)...)
	pick(ids[1], 0, cart.Chest.Identifier())
	if n := bot.Count(g.View().Inventory[:], coalName); n != 9 {
		s.t.Errorf("a pick with a full hotbar left %d of 9 lumps", n)
	}
	g.give(slices.Repeat([]item.Stack{testkit.Coal(1)}, 36)...)
	pick(ids[2], 0, cart.Hopper.Identifier())

	g.Do(func(_ *world.Tx, p *player.Player) { p.SetGameMode(world.GameModeSurvival) })
	g.give(append(slices.Repeat([]item.Stack{testkit.Coal(1)}, 9), item.NewStack(cart.Chest.Item(), 1))...)
	pick(ids[2], 0, coalName)
	g.Must(g.MoveTo(s.ctx(), s.at(2, 0, 9).Vec3Middle()))
	pick(ids[1], 0, coalName)
	g.Must(g.MoveTo(s.ctx(), s.at(2, 0, 3).Vec3Middle()))
	pick(ids[1], 0, cart.Chest.Identifier())
}

func TestSettingsReachTheClient(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := newSite(t)
	train, carts := s.coldTrain(s.lay("E8 S4 W8 N4")[5], cart.Minecart)
	g := s.join("Ann", world.GameModeSurvival, s.origin.Add(cube.Pos{4, 0, 2}))
	loco, trailer := g.idOf(carts[0]), g.idOf(carts[1])
	s.light(train)
	for _, test := range []struct {
		name   string
		change testkit.Option
		seen   func(v *bot.View, holder uint64, forced bool) bool
	}{
		{"a direct leash", func(s *config.Settings) { s.Leash.Style = config.Direct }, func(v *bot.View, holder uint64, _ bool) bool {
			return holder == loco && len(v.Entities(testkit.KnotType)) == 0
		}},
		{"no leash", func(s *config.Settings) { s.Leash.Enabled = false }, func(_ *bot.View, holder uint64, _ bool) bool { return holder == 0 }},
		{"forced moves", func(s *config.Settings) { s.Carts.Movement = config.Forced }, func(_ *bot.View, _ uint64, forced bool) bool { return forced }},
		{"a knot and eased moves", func(*config.Settings) {}, func(v *bot.View, _ uint64, forced bool) bool {
			_, leashed := knotOn(v, trailer, loco)
			return leashed && !forced
		}},
	} {
		g.Must(s.Trains.Apply(testkit.Settings(test.change)))
		g.Expect(test.name, func(v *bot.View) bool {
			e, _ := v.Entity(trailer)
			holder, _ := e.LeashHolder()
			return test.seen(v, holder, e.Forced)
		})
	}
}
