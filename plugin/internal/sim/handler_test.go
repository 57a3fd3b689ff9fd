package sim_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/trailer"
	"github.com/go-gl/mathgl/mgl64"
)

// everyEvent is a Handler that passes all events to one function, which returns
// whether to cancel. c is the locomotive for events that name no cart.
type everyEvent func(event string, tx *world.Tx, c *cart.Cart) (cancel bool)

func (h everyEvent) offer(event string, ctx *world.Context, c *cart.Cart) {
	if h(event, ctx.Tx, c) {
		ctx.Cancel()
	}
}

func (h everyEvent) HandleBoard(ctx *world.Context, c *cart.Cart, _ *player.Player) {
	h.offer("board", ctx, c)
}

func (h everyEvent) HandleLeave(ctx *world.Context, c *cart.Cart, _ *player.Player) {
	h.offer("leave", ctx, c)
}

func (h everyEvent) HandleHurt(ctx *world.Context, c *cart.Cart, _ world.DamageSource) {
	h.offer("hurt", ctx, c)
}

func (h everyEvent) HandleCouple(ctx *world.Context, _ *locomotive.Train, c *cart.Cart) {
	h.offer("couple", ctx, c)
}

func (h everyEvent) HandleUncouple(tx *world.Tx, _ *locomotive.Train, c *cart.Cart, _ trailer.Reason) {
	h("uncouple", tx, c)
}

func (h everyEvent) HandleRefuel(ctx *world.Context, t *locomotive.Train, _ item.Stack) {
	h.offer("refuel", ctx, t.Locomotive())
}

func (h everyEvent) HandlePark(tx *world.Tx, t *locomotive.Train) { h("park", tx, t.Locomotive()) }

// outing is a short journey on which every event comes up.
type outing struct {
	w                    *testkit.World
	loco, seat, cargo    *cart.Cart
	coupled, rode, stuck bool
	coalLeft             int
}

// take has a player fuel a furnace cart with a minecart and a chest cart behind it,
// get in and out and in again, ride over an activator to a parking rail, and break
// the chest cart.
func (o *outing) take(t *testing.T, h everyEvent) {
	w := testkit.NewWorld(t)
	track := w.Lay("E14 activator E1 plain E8 brake E3 plain E10")
	o.w, o.loco, o.seat, o.cargo = w, w.Cart(cart.Furnace, track[6]), w.Cart(cart.Minecart, track[5]), w.Cart(cart.Chest, track[4])
	w.Trains.Handle(h)
	driver := w.Player(o.seat.Position(), world.GameModeCreative)
	driver.Do(func(_ *world.Tx, p *player.Player) {
		_ = o.cargo.Inventory().SetItem(0, item.NewStack(item.Diamond{}, 9))
		p.SetGameMode(world.GameModeSurvival)
		p.SetHeldItems(item.NewStack(item.Coal{}, 3), item.Stack{})
		testkit.Click(o.loco, p)
		held, _ := p.HeldItems()
		o.coalLeft = held.Count()
		// Nothing on the way may kill the driver, or hand them the cargo.
		p.SetGameMode(aloof{world.GameModeCreative})
	})
	w.Step(2)
	o.coupled = o.cargo.Locomotive() != nil
	driver.Do(func(_ *world.Tx, p *player.Player) {
		o.rode = o.seat.Board(p)
		o.stuck = !testkit.Leave(o.seat, p)
		o.seat.Board(p)
	})
	w.Step(90)
	w.Do(func(*world.Tx) { o.cargo.Hurt(5, entity.LightningDamageSource{}) })
	w.Step(1)
}

// aloof is a game mode in which a player picks nothing up.
type aloof struct{ world.GameMode }

func (aloof) AllowsInteraction() bool { return false }

func TestHandlerIsToldOfEveryEvent(t *testing.T) {
	var got []string
	new(outing).take(t, func(event string, _ *world.Tx, c *cart.Cart) bool {
		got = append(got, fmt.Sprint(event, " ", c.Kind()))
		return false
	})
	want := []string{
		"refuel furnace", "couple minecart", "couple chest", "board minecart", "leave minecart", "board minecart",
		"leave minecart", "park furnace", "hurt chest", "uncouple chest",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestHandlerCancelsEvents(t *testing.T) {
	type outcome struct {
		coupled, rode, stuck, broken bool
		coalLeft                     int
	}
	for cancelled, want := range map[string]outcome{
		"nothing": {true, true, false, true, 2},
		"refuel":  {false, true, false, true, 3},
		"couple":  {false, true, false, true, 2},
		"board":   {true, false, false, true, 2},
		"leave":   {true, true, true, true, 2},
		"hurt":    {true, true, false, false, 2},
	} {
		var o outing
		o.take(t, func(event string, _ *world.Tx, _ *cart.Cart) bool { return event == cancelled })
		if got := (outcome{o.coupled, o.rode, o.stuck, o.cargo.Dead(), o.coalLeft}); got != want {
			t.Errorf("cancelling %s: got %+v, want %+v", cancelled, got, want)
		}
		if o.coupled && o.seat.Rider() != nil {
			t.Errorf("cancelling %s kept the rider in over the activator", cancelled)
		}
	}
}

func TestNilHandlerRemovesTheHandler(t *testing.T) {
	w := testkit.NewWorld(t)
	w.Trains.Handle(everyEvent(func(string, *world.Tx, *cart.Cart) bool { return true }))
	w.Trains.Handle(nil)
	if train := w.Train(w.Lay("E9")[5], cart.Chest); len(train.Trailers()) != 1 {
		t.Error("the trailer was not coupled")
	}
}

func TestHandlerMayDoAnythingInAnyEvent(t *testing.T) {
	testkit.SkipShort(t)
	eachTrain := func(f func(tx *world.Tx, t *locomotive.Train)) func(*outing, *world.Tx, *cart.Cart) {
		return func(o *outing, tx *world.Tx, _ *cart.Cart) {
			for _, train := range o.w.Trains.Loaded(tx) {
				f(tx, train)
			}
		}
	}
	for deed, do := range map[string]func(o *outing, tx *world.Tx, c *cart.Cart){
		"remove the cart":       func(_ *outing, tx *world.Tx, c *cart.Cart) { c.Remove(tx) },
		"remove the locomotive": func(o *outing, tx *world.Tx, _ *cart.Cart) { o.loco.Remove(tx) },
		"take its entity":       func(o *outing, tx *world.Tx, _ *cart.Cart) { tx.RemoveEntity(o.seat) },
		"teleport it":           func(_ *outing, tx *world.Tx, c *cart.Cart) { c.Teleport(tx, c.Position().Sub(mgl64.Vec3{3})) },
		"teleport it far":       func(_ *outing, tx *world.Tx, c *cart.Cart) { c.Teleport(tx, mgl64.Vec3{100, 300}) },
		"untag it":              func(_ *outing, _ *world.Tx, c *cart.Cart) { c.RemoveTag(cart.TagTrain) },
		"eject":                 func(o *outing, tx *world.Tx, _ *cart.Cart) { o.seat.Eject(tx) },
		"assemble":              eachTrain(func(tx *world.Tx, t *locomotive.Train) { testkit.Engine(t).Assemble(vehicle.Enter(tx), 7) }),
		"restart":               eachTrain(func(tx *world.Tx, t *locomotive.Train) { t.Stop(tx); t.Start(tx) }),
		"uncouple": eachTrain(func(tx *world.Tx, t *locomotive.Train) {
			for _, c := range t.Trailers() {
				t.Uncouple(tx, c)
			}
		}),
		"break everything": func(o *outing, tx *world.Tx, _ *cart.Cart) {
			for _, c := range o.w.Trains.Carts(tx) {
				c.Hurt(5, entity.LightningDamageSource{})
			}
		},
		"use the plugin": func(o *outing, tx *world.Tx, c *cart.Cart) {
			o.w.Trains.List(tx)
			o.w.Trains.TrainOf(tx, c)
			_ = o.w.Trains.Apply(o.w.Trains.Settings())
			_, _ = o.w.Trains.SpawnTrain(tx, testkit.Origin.Add(cube.Pos{34}), cube.East, cart.Hopper)
		},
	} {
		for _, when := range []string{"refuel", "couple", "board", "leave", "park", "hurt", "uncouple"} {
			// The second time that an event comes up, it may be from inside the tick.
			for skip := range 2 {
				t.Run(fmt.Sprint(deed, " on ", when, " ", skip), func(t *testing.T) {
					var o outing
					seen := 0
					o.take(t, func(event string, tx *world.Tx, c *cart.Cart) bool {
						if event == when {
							seen++
							if seen == skip+1 {
								do(&o, tx, c)
							}
						}
						return false
					})
					o.w.Do(func(tx *world.Tx) { o.audit(t, tx) })
				})
			}
		}
	}
}

// audit checks that nothing was doubled or lost, and that trains and tags agree.
func (o *outing) audit(t *testing.T, tx *world.Tx) {
	var stacks []item.Stack
	carts, live := o.w.Trains.Carts(tx), 0
	for e := range tx.Entities() {
		switch e := e.(type) {
		case *cart.Cart:
			live++
			if e.Inventory() != nil {
				stacks = append(stacks, e.Inventory().Items()...)
			}
		case *entity.Ent:
			stacks = append(stacks, e.Behaviour().(*entity.ItemBehaviour).Item())
		}
	}
	total := map[world.Item]int{}
	for _, s := range stacks {
		total[s.Item()] += s.Count()
	}
	if total[item.Diamond{}] != 9 || total[cart.Chest.Item()] > 1 || live != len(carts) {
		t.Errorf("%d carts have %d entities, and the items are %v", len(carts), live, total)
	}
	for _, c := range carts {
		train, ok := o.w.Trains.TrainOf(tx, c)
		if coupled := ok && slices.Contains(train.Trailers(), c); coupled != c.HasTag(cart.TagTrain) {
			t.Errorf("the %v cart has the tags %v; coupled: %v", c.Kind(), c.Tags(), coupled)
		}
	}
}

func TestHandlerTeleportsAMovingCart(t *testing.T) {
	w := testkit.NewWorld(t)
	c := w.Cart(cart.Minecart, w.Lay("E4 activator E1 plain E20")[2])
	siding := w.LayAt(testkit.Origin.Add(cube.Pos{0, 0, 5}), "E30")
	w.Trains.Handle(everyEvent(func(event string, tx *world.Tx, c *cart.Cart) bool {
		if event == "leave" {
			c.Teleport(tx, siding[1].At(0.5))
		}
		return false
	}))
	w.Player(c.Position(), world.GameModeCreative).Do(func(_ *world.Tx, p *player.Player) { c.Board(p) })
	c.SetSpeed(0.4)
	w.Step(10)
	if c.Position().Z() != siding[1].At(0.5).Z() || !c.OnRails() {
		t.Errorf("the cart is at %.2f, want it on the siding", c.Position())
	}
}
