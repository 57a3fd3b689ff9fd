package e2e_test

import (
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
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/go-gl/mathgl/mgl64"
)

// give fills the inventory of b from its first slot, which is the one in hand.
func give(b testkit.Bot, stacks ...item.Stack) {
	b.Do(func(_ *world.Tx, p *player.Player) {
		p.Inventory().Clear()
		for slot, s := range stacks {
			_ = p.Inventory().SetItem(slot, s)
		}
	})
	name, _ := stacks[0].Item().EncodeItem()
	b.Expect("the items", func(v *bot.View) bool { return v.Held().Name == name })
}

// sighted waits until b sees one entity of a type, and returns it.
func sighted(b testkit.Bot, typ string) (e bot.Entity) {
	b.Expect(typ, func(v *bot.View) bool {
		all := v.Entities(typ)
		if len(all) == 1 {
			e = all[0]
		}
		return len(all) == 1
	})
	return e
}

func TestCartsArePlayedInSurvival(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := testkit.ServerConfig{GameMode: world.GameModeSurvival}.Start(t)
	w, b := s.Overworld, s.Join("Player")
	one := func(it world.Item) item.Stack { return item.NewStack(it, 1) }
	apply := func(opts ...testkit.Option) { b.Must(s.Trains.Apply(testkit.Settings(opts...))) }
	place := func(kind cart.Kind, pos cube.Pos) {
		give(b, one(kind.Item()))
		b.Must(b.UseOn(testkit.Context(t), pos, cube.FaceUp))
	}
	withCart := func(f func(tx *world.Tx, c *cart.Cart)) {
		w.Await("a cart", func(tx *world.Tx) bool { return len(s.Trains.Carts(tx)) == 1 })
		w.Do(func(tx *world.Tx) { f(tx, s.Trains.Carts(tx)[0]) })
	}
	scrap := func(tx *world.Tx, c *cart.Cart) { c.Remove(tx) }
	w.Lay("E4 activator E1 plain E30")
	b.Must(b.Look(testkit.Context(t), -90, 0))

	t.Log("crafting the two carts that Bedrock lacks")
	give(b, one(cart.Minecart.Item()), one(block.Furnace{}), one(cart.Chest.Item()), one(item.Bow{}), one(block.RedstoneWire{}))
	w.Set(testkit.At(-2, 0, 3), block.CraftingTable{})
	b.Must(b.UseOn(testkit.Context(t), testkit.At(-2, 0, 3), cube.FaceUp))
	b.Expect("the table open", func(v *bot.View) bool { return v.Window != nil })
	for _, kind := range []cart.Kind{cart.Furnace, cart.Dispenser} {
		slot, err := b.Craft(testkit.Context(t), kind.Identifier())
		b.Must(err)
		b.Expect("the cart made", func(v *bot.View) bool { return v.Inventory[slot].Name == kind.Identifier() })
	}
	b.Must(b.CloseWindow(testkit.Context(t)))

	t.Log("placing up to each cap")
	place(cart.Chest, testkit.At(0, 0, 0))
	chest := sighted(b, cart.Chest.Identifier())
	for text, limit := range map[string]testkit.Option{
		cart.ErrChunkFull.Error(): func(s *config.Settings) { s.Carts.MaxPerChunk = 1 },
		cart.ErrWorldFull.Error(): func(s *config.Settings) { s.Carts.MaxPerWorld = 1 },
	} {
		apply(limit)
		place(cart.Hopper, testkit.At(2, 0, 0))
		b.Expect("a refusal", func(v *bot.View) bool { return v.Told(text) && v.Held().Name == cart.Hopper.Identifier() })
	}
	apply()

	t.Log("pushing a cart, and breaking it")
	b.Must(b.MoveTo(testkit.Context(t), testkit.At(0, 0, 0).Vec3Middle().Sub(mgl64.Vec3{0.6})))
	b.Expect("the cart roll", func(v *bot.View) bool {
		e, _ := v.Entity(chest.ID)
		return e.Position.X() > chest.Position.X()+0.3
	})
	b.Must(b.MoveTo(testkit.Context(t), testkit.Spawn.Vec3Middle().Add(mgl64.Vec3{0, 0, 2})))
	withCart(func(tx *world.Tx, c *cart.Cart) {
		c.SetSpeed(0)
		c.Teleport(tx, testkit.At(1, 0, 0).Vec3Middle())
		_ = c.Inventory().SetItem(0, testkit.Coal(5))
	})
	give(b, item.NewStack(item.Sword{Tier: item.ToolTierDiamond}, 1))
	b.Must(b.Attack(testkit.Context(t), chest.ID))
	b.Expect("two drops", func(v *bot.View) bool { return len(v.Drops()) == 2 })

	t.Log("a hopper cart clearing up")
	place(cart.Hopper, testkit.At(1, 0, 0))
	w.Await("the drops to be taken", func(tx *world.Tx) bool {
		// They scatter, so the cart is taken to each in turn.
		for e := range tx.Entities() {
			if e.H().Type().EncodeEntity() == "minecraft:item" {
				s.Trains.Carts(tx)[0].Teleport(tx, e.Position())
				return false
			}
		}
		return true
	})
	withCart(func(tx *world.Tx, c *cart.Cart) {
		if got := c.Inventory().Clear(); testkit.Count(got, item.Coal{}) != 5 || testkit.Count(got, cart.Chest.Item()) != 1 {
			t.Errorf("the hopper cart has %v", got)
		}
		scrap(tx, c)
	})

	t.Log("a dispenser cart firing")
	place(cart.Dispenser, testkit.At(4, 0, 0))
	withCart(func(_ *world.Tx, c *cart.Cart) { _ = c.Inventory().SetItem(0, one(item.Arrow{})) })
	sighted(b, "minecraft:arrow")
	withCart(scrap)

	t.Log("a cart going to the Nether")
	w.Portal(testkit.At(-1, 0, 0), cube.Z)
	s.Nether.Portal(testkit.At(0, 0, 0), cube.Z)
	place(cart.Chest, testkit.At(1, 0, 0))
	sighted(b, cart.Chest.Identifier())
	withCart(func(_ *world.Tx, c *cart.Cart) {
		_ = c.Inventory().SetItem(0, testkit.Coal(5))
		c.SetSpeed(-0.4)
	})
	b.Expect("the cart go", func(v *bot.View) bool { return len(v.Entities(cart.Chest.Identifier())) == 0 })
	s.Nether.Await("the cart and its cargo", func(tx *world.Tx) bool {
		return slices.ContainsFunc(s.Trains.Carts(tx), func(c *cart.Cart) bool { return testkit.CoalIn(c.Inventory()) == 5 })
	})

	t.Log("a TNT cart going off")
	w.Set(testkit.At(4, 0, -1), block.Dirt{})
	// From here the rail is within reach, and the player need not run from the blast.
	b.Must(b.MoveTo(testkit.Context(t), testkit.At(4, 0, 7).Vec3Middle()))
	expectCart := b.WatchFor("the TNT cart", func(v *bot.View) bool { return len(v.Entities(cart.TNT.Identifier())) == 1 })
	place(cart.TNT, testkit.At(4, 0, 0))
	expectCart()
	b.Expect("the blast", func(v *bot.View) bool {
		got, _ := v.Block(testkit.At(4, 0, -1))
		return got == block.Air{} && len(v.Entities(cart.TNT.Identifier())) == 0
	})
	if _, ok := w.Block(testkit.At(4, 0, 0)).(rail.Block); !ok {
		t.Error("the blast took the rail")
	}
}

func TestTNTIsPrimedOverTheWire(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := testkit.ServerConfig{GameMode: world.GameModeSurvival}.Start(t)
	w, b := s.Overworld, s.Join("Player")
	w.Cart(cart.TNT, w.Lay("E3")[1])
	give(b, item.NewStack(item.FireCharge{}, 3))
	id := sighted(b, cart.TNT.Identifier()).ID
	// The blast takes both the cart and the player.
	expectFuse := b.WatchFor("the fuse", ofEntity(id, func(e bot.Entity) bool {
		_, lit := e.Fuse()
		return lit
	}))
	expectSpent := b.WatchFor("a charge spent", func(v *bot.View) bool { return v.Held().Count == 2 })
	b.Must(b.Click(testkit.Context(t), id))
	expectFuse()
	expectSpent()
}

func TestPlayerSeesCartsWaitForRoomInTheEnd(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := testkit.NewServer(t, func(s *config.Settings) { s.Carts.MaxPerChunk = 2 })
	w, b := s.Overworld, s.Join("Player")
	sees := func(n int) {
		t.Helper()
		b.Expect("the carts", func(v *bot.View) bool { return len(v.Entities(cart.Minecart.Identifier())) == n })
	}
	var carts []*cart.Cart
	for i := range 3 {
		carts = append(carts, w.Cart(cart.Minecart, w.LayAt(testkit.At(0, 0, 4+i*4), "E4")[3]))
		w.Fill(testkit.At(4, 0, 4+i*4), testkit.At(4, 0, 4+i*4), block.EndPortal{})
	}
	sees(3)
	w.Do(func(*world.Tx) {
		for _, c := range carts {
			c.SetSpeed(0.4)
		}
	})
	sees(1)
	s.End.Await("two carts", func(tx *world.Tx) bool { return len(s.Trains.Carts(tx)) == 2 })
	s.End.Do(func(tx *world.Tx) { s.Trains.Carts(tx)[0].Remove(tx) })
	sees(0)
	s.End.Await("the third cart", func(tx *world.Tx) bool { return len(s.Trains.Carts(tx)) == 2 })
}
