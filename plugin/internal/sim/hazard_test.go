package sim_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/potion"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"
	"pgregory.net/rapid"
)

// heathLoop is a loop of track with an activator rail on two sides.
type heathLoop struct {
	corner cube.Pos
	text   string
	track  []railphysics.Piece
}

// activatorPiece is the piece of a loop that is an activator rail, and starts powered.
const activatorPiece = 4

func newHeathLoop(r *rand.Rand, x int) *heathLoop {
	width, depth, bed := 10+r.IntN(30), 2+r.IntN(20), pickOne(r, "stone", "stone", "copper")
	return &heathLoop{
		corner: cube.Pos{x, heathLevel, -r.IntN(16)},
		text:   fmt.Sprintf("%s E%d activator E1 plain E%d S%d W4 detector W1 idle W1 plain W%d N%d", bed, activatorPiece, width-activatorPiece-1, depth, width-6, depth),
	}
}

// lay lays l, or mends it.
func (l *heathLoop) lay(tx *world.Tx) {
	var err error
	l.track, err = layout.Lay(tx, l.corner, l.text)
	if err != nil {
		panic(err)
	}
}

// aim is what a hazard has to hand.
type aim struct {
	*heath
	tx    *world.Tx
	loop  *heathLoop
	piece railphysics.Piece
	// cart is the target, often a lit locomotive, and player whoever is online. Either
	// may be nil.
	cart   *cart.Cart
	player *player.Player
}

// hazard is a thing that happens on a heath, and how often.
type hazard struct {
	name   string
	weight int
	do     func(h *heath)
}

var rocket = item.Firework{Explosions: []item.FireworkExplosion{{}}}

var hazards = []hazard{
	{"start a train", 14, anywhere(func(a aim) {
		trailers := make([]cart.Kind, a.IntN(6))
		for i := range trailers {
			trailers[i] = pickOne(a.Rand, cart.Minecart, cart.Chest, cart.Hopper, cart.Hopper, cart.Dispenser, cart.Dispenser, cart.TNT)
		}
		if train, err := a.w.Trains.SpawnTrain(a.tx, a.piece.Pos(), a.piece.Out(), trailers...); err == nil {
			a.load(train.Carts()...)
			train.SetFuel(a.tx, pickOne(a.Rand, time.Second, 10*time.Second, locomotive.MaxFuel))
		}
	})},
	{"place a cart", 6, anywhere(func(a aim) {
		if c, err := a.w.Trains.SpawnCart(a.tx, pickOne(a.Rand, cart.Kinds()...), a.piece.Pos(), a.piece.Out()); err == nil {
			a.load(c)
		}
	})},
	{"an arrow", 6, atCart(func(a aim) {
		arrow := a.tx.AddEntity(entity.NewArrow(a.shot(), a.shooter())).(*entity.Ent)
		arrow.SetOnFire(pickOne(a.Rand, 0, time.Minute))
	})},
	{"a volley", 2, atCart(func(a aim) {
		for range 6 {
			a.tx.AddEntity(entity.NewArrow(a.shot(), a.shooter()))
		}
	})},
	{"a firework", 3, atCart(func(a aim) {
		a.tx.AddEntity(a.w.EntityRegistry().Config().Firework(world.EntitySpawnOpts{Position: a.ahead(15)}, rocket, a.shooter(), 1, 0, false))
	})},
	{"a snowball", 2, atCart(func(a aim) { a.tx.AddEntity(entity.NewSnowball(a.shot(), a.shooter())) })},
	{"a splash potion", 3, atCart(func(a aim) {
		a.tx.AddEntity(entity.NewSplashPotion(a.shot(), pickOne(a.Rand, potion.StrongHarming(), potion.Poison(), potion.Water()), a.shooter()))
	})},
	{"TNT", 3, atCart(func(a aim) {
		fuse := a.IntN(10)
		a.tx.AddEntity(entity.NewTNT(world.EntitySpawnOpts{Position: a.ahead(fuse).Add(a.offset(4))}, time.Duration(1+fuse)*time.Second/cart.TicksPerSecond))
	})},
	{"a falling block", 4, atCart(func(a aim) {
		opts := world.EntitySpawnOpts{Position: a.ahead(2).Add(mgl64.Vec3{0, 4}), Velocity: mgl64.Vec3{0, -2}}
		a.tx.AddEntity(entity.NewFallingBlock(opts, pickOne[world.Block](a.Rand, block.Anvil{}, block.Anvil{}, block.Sand{})))
	})},
	{"fire", 3, atCart(func(a aim) { a.tx.SetBlock(cube.PosFromVec3(a.ahead(2)), block.Fire{}, nil) })},
	{"lava", 2, atCart(func(a aim) { a.tx.SetBlock(cube.PosFromVec3(a.ahead(2)), block.Lava{Depth: 8}, nil) })},
	{"mend a loop", 8, anywhere(func(a aim) { a.loop.lay(a.tx) })},
	{"a locomotive in the line of fire", 4, anywhere(func(a aim) {
		// Dispenser carts fire to the left, and the walls keep it there.
		pos := a.loop.track[activatorPiece].Pos().Add(cube.Pos{0, 0, -2})
		a.tx.SetBlock(pos.Side(cube.FaceEast), block.Stone{}, nil)
		a.tx.SetBlock(pos.Side(cube.FaceWest), block.Stone{}, nil)
		_, _ = layout.Lay(a.tx, pos, "E1")
		if train, err := a.w.Trains.SpawnTrain(a.tx, pos, cube.East); err == nil {
			a.load(train.Locomotive())
			train.SetFuel(a.tx, locomotive.MaxFuel)
		}
		if c, err := a.w.Trains.SpawnCart(a.tx, cart.Dispenser, a.loop.track[activatorPiece].Pos(), cube.East); err == nil {
			a.load(c)
		}
	})},
	{"a viewer comes", 4, anywhere(func(a aim) { a.watch(a.tx, a.piece.Pos().Vec3(), a.IntN(3), nil) })},
	{"a player joins", 4, anywhere(func(a aim) {
		pos, id := a.piece.Pos().Vec3Middle().Add(a.offset(2)), uuid.New()
		p := a.tx.AddEntity(world.EntitySpawnOpts{Position: pos, ID: id}.New(player.Type, player.Config{UUID: id, Position: pos})).(*player.Player)
		p.Handle(survivor{books: a.books})
		a.watch(a.tx, pos, 2, p.H())
	})},
	{"someone leaves", 7, anywhere(func(a aim) {
		if len(a.visitors) > 0 {
			a.dismiss(a.tx, a.IntN(len(a.visitors)))
		}
	})},
	{"a player clicks a cart", 6, byPlayer(func(a aim) {
		a.hold(item.NewStack(item.Coal{}, 1))
		a.player.UseItemOnEntity(a.cart)
	})},
	{"a player strikes a cart", 3, byPlayer(func(a aim) {
		a.hold(item.NewStack(item.Sword{Tier: item.ToolTierDiamond}, 1))
		a.player.AttackEntity(a.cart)
	})},
	{"a player places a cart", 2, byPlayer(func(a aim) {
		a.hold(item.NewStack(pickOne(a.Rand, cart.Kinds()...).Item(), 1))
		a.player.UseItemOnBlock(cube.PosFromVec3(a.cart.Position().Add(a.cart.Rotation().Vec3().Mul(2))), cube.FaceUp, mgl64.Vec3{})
	})},
	{"stop the trains", 1, anywhere(func(a aim) {
		for _, train := range a.lit(a.tx) {
			train.Stop(a.tx)
		}
	})},
	{"a lull", 2, func(h *heath) { h.pass(60) }},
	{"restart", 1, func(h *heath) { h.restart(testkit.NewTrains(h.tb)) }},
	{"open the world again", 1, func(h *heath) { h.restart(h.w.Trains) }},
	{"everyone goes", 1, (*heath).desert},
}

func anywhere(do func(aim)) func(*heath) {
	return func(h *heath) {
		h.w.Do(func(tx *world.Tx) {
			a := aim{heath: h, tx: tx, loop: pickOne(h.Rand, h.loops...)}
			a.piece = pickOne(h.Rand, a.loop.track...)
			if lit := h.lit(tx); len(lit) > 0 && h.IntN(3) == 0 {
				a.cart = pickOne(h.Rand, lit...).Locomotive()
			} else if carts := h.w.Trains.Carts(tx); len(carts) > 0 {
				a.cart = pickOne(h.Rand, carts...)
			}
			for _, v := range h.visitors {
				if p, ok := v.player.Entity(tx); ok && (a.player == nil || h.IntN(2) == 0) {
					a.player = p.(*player.Player)
				}
			}
			do(a)
		})
	}
}

func atCart(do func(aim)) func(*heath) {
	return anywhere(func(a aim) {
		if a.cart != nil {
			do(a)
		}
	})
}

// byPlayer brings the player to the cart first.
func byPlayer(do func(aim)) func(*heath) {
	return atCart(func(a aim) {
		if a.player != nil {
			a.player.Teleport(a.cart.Position().Add(a.offset(1.5)))
			do(a)
		}
	})
}

// load enters new carts in the books, with some cargo.
func (a aim) load(carts ...*cart.Cart) {
	for _, c := range carts {
		a.books.made.carts++
		if c.Inventory() == nil {
			continue
		}
		if c.Kind() == cart.Dispenser {
			for _, ammunition := range []world.Item{item.Arrow{}, item.Arrow{}, rocket, item.Snowball{}, item.SplashPotion{Type: potion.StrongHarming()}} {
				one := item.NewStack(ammunition, 1)
				_, _ = c.Inventory().AddItem(one.Grow(one.MaxCount() - 1))
			}
		}
		n, _ := c.Inventory().AddItem(item.NewStack(item.Diamond{}, a.IntN(150)))
		a.books.made.diamonds += n
	}
}

// hold puts s in the player's hand, in place of whatever they have picked up.
func (a aim) hold(s item.Stack) {
	held, _ := a.player.HeldItems()
	a.books.taken.add(valuablesIn(held))
	a.books.made.add(valuablesIn(s))
	a.player.SetHeldItems(s, item.Stack{})
}

// offset returns a level step of up to reach each way.
func (a aim) offset(reach float64) mgl64.Vec3 {
	return mgl64.Vec3{a.Float64()*2 - 1, 0, a.Float64()*2 - 1}.Mul(reach)
}

// ahead returns about where the cart will be in some ticks.
func (a aim) ahead(ticks int) mgl64.Vec3 {
	v := a.cart.Velocity()
	return a.cart.Position().Add(mgl64.Vec3{v.X(), 0, v.Z()}.Mul(float64(ticks)))
}

// shot returns the start of a flight that meets the cart in a tick or two.
func (a aim) shot() world.EntitySpawnOpts {
	const speed = 3 // Blocks a tick, as from a drawn bow.
	from := a.offset(3).Add(mgl64.Vec3{0, 2})
	return world.EntitySpawnOpts{Position: a.ahead(a.IntN(2)).Add(from).Add(mgl64.Vec3{0, 0.4}), Velocity: from.Normalize().Mul(-speed)}
}

// absentee owns a projectile whose shooter has gone.
type absentee struct{ world.Entity }

func (absentee) H() *world.EntityHandle { return nil }

func (a aim) shooter() world.Entity {
	if a.player == nil {
		return absentee{}
	}
	return a.player
}

func TestHazardsConserveEverything(t *testing.T) {
	var deck []hazard
	for _, z := range hazards {
		deck = append(deck, slices.Repeat([]hazard{z}, z.weight)...)
	}
	events, runs := map[string]int{}, 0
	rapid.Check(t, func(rt *rapid.T) {
		seed, turns := rapid.Uint64().Draw(rt, "track"), rapid.SliceOfN(rapid.Uint64(), 60, 120).Draw(rt, "dice")
		runs++
		rapid.SyncTest(rt, func(rt *rapid.T) {
			h := newHeath(rapidTB{t, rt}, seed, events)
			for turn, dice := range turns {
				// Shrinking leaves a turn out by making its dice zero.
				if dice != 0 {
					// Rapid favours small numbers, which alone would play the same few hazards.
					h.Rand = rand.New(rand.NewPCG(dice, seed+uint64(turn)))
					h.play(pickOne(h.Rand, deck...))
				}
			}
			h.play(hazard{name: "the end", do: (*heath).desert})
		})
	})
	t.Logf("carts met with %v", events)
	want := []string{"unloading", "minecraft:arrow"}
	// A single run can miss any of the rest.
	if runs >= 5 {
		want = append(want, "minecraft:fireworks_rocket", "a dispenser cart's shot", "a blast", "a TNT cart's blast", "a falling block", "fire", "lava")
	}
	for _, event := range want {
		if events[event] == 0 {
			t.Errorf("no cart ever met with %s", event)
		}
	}
}
