package vehicle_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/potion"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

func TestDispensedItemsFlyAndLand(t *testing.T) {
	rocket := item.Firework{Duration: 2 * time.Second, Explosions: []item.FireworkExplosion{{}}}
	for _, tc := range []struct {
		it       world.Item
		as       world.EntityType
		min, max float64
		stays    bool
	}{
		{item.Arrow{Tip: potion.Poison()}, entity.ArrowType, 4, 20, true},
		{item.Snowball{}, entity.SnowballType, 4, 20, false},
		{item.Egg{}, entity.EggType, 4, 20, false},
		{item.SplashPotion{Type: potion.Harming()}, entity.SplashPotionType, 4, 20, false},
		{item.LingeringPotion{Type: potion.Poison()}, entity.LingeringPotionType, 4, 20, false},
		{item.BottleOfEnchanting{}, entity.BottleOfEnchantingType, 4, 20, false},
		{rocket, entity.FireworkType, 4, 70, false},
		{item.EnderPearl{}, entity.ItemType, 1, 6, true},
		{item.Coal{}, entity.ItemType, 1, 6, true},
	} {
		t.Run(fmt.Sprintf("%T", tc.it), func(t *testing.T) {
			w := testkit.NewWorld(t)
			w.Fill(testkit.At(-2, -1, -25), testkit.At(2, -1, -1), block.Stone{})
			c := w.Cart(cart.Dispenser, w.Lay("activator E1")[0])
			w.Stock(c, item.NewStack(tc.it, 1))
			w.Step(1)
			shots := w.EntitiesOf(tc.as)
			if len(shots) != 1 || !c.Inventory().Empty() {
				t.Fatalf("%d shots, and %v left", len(shots), c.Inventory())
			}
			// A shot has to outlive the cart that fired it.
			w.Do(c.Remove)
			var north float64
			for range 80 {
				w.Step(1)
				north = c.Position().Z() - shots[0].Position().Z()
				if north > tc.max {
					break
				}
			}
			if stays := !shots[0].H().Closed(); north < tc.min || north > tc.max || stays != tc.stays {
				t.Errorf("went %.1f north, want %v to %v; still there: %v", north, tc.min, tc.max, stays)
			}
		})
	}
}

func TestDispenserFiresEveryEightTicksFromAnySlot(t *testing.T) {
	w := testkit.NewWorld(t)
	track := w.Lay("activator E1 plain E1 idle E1")
	on, off := w.Cart(cart.Dispenser, track[0]), w.Cart(cart.Dispenser, track[2])
	w.Stock(on, testkit.Coal(64), item.Stack{}, item.NewStack(item.Stick{}, 64))
	w.Stock(off, testkit.Coal(64))
	w.Step(8 * 30)
	left := on.Inventory().Items()
	if coal, sticks := 64-testkit.Count(left, item.Coal{}), 64-testkit.Count(left, item.Stick{}); coal+sticks != 30 || coal == 0 || sticks == 0 {
		t.Errorf("fired %d coal and %d sticks, want 30 of both together", coal, sticks)
	}
	if testkit.CoalIn(off.Inventory()) != 64 {
		t.Error("an activator that is off fired the cart")
	}
}

func TestSneakClickSwapsTheDispensersSide(t *testing.T) {
	w := testkit.NewWorld(t)
	c := w.Cart(cart.Dispenser, w.Lay("activator E1")[0])
	w.Player(testkit.At(0, 0, 3).Vec3(), world.GameModeSurvival).Do(func(_ *world.Tx, p *player.Player) {
		p.StartSneaking()
		testkit.Click(c, p)
	})
	w.Stock(c, testkit.Coal(1))
	w.Step(1)
	if v := w.EntitiesOf(entity.ItemType)[0].Velocity(); !v.ApproxEqual(mgl64.Vec3{0, 0.1, 0.3}) {
		t.Errorf("tossed at %v, want it to go south", v)
	}
}

func TestFastDispenserTrailerFiresClearOfItsTrain(t *testing.T) {
	// Each start puts the train somewhere else in the tick in which it fires.
	for start := 4; start < 14; start++ {
		for _, after := range []string{"E30", "S30"} {
			w := testkit.NewWorld(t)
			train := w.Train(w.Lay("copper E90 activator E1 plain " + after)[start], cart.Dispenser, cart.Minecart)
			// The rail is powered from above, so that nothing stands in the line of fire.
			w.Fill(testkit.At(90, 0, -1), testkit.At(90, 0, -1), nil)
			w.Fill(testkit.At(90, 1, 0), testkit.At(90, 1, 0), block.RedstoneBlock{})
			gun := train.Trailers()[0]
			w.Stock(gun, item.NewStack(item.Arrow{}, 1))
			w.Until(100, gun.Inventory().Empty)
			arrow := w.EntitiesOf(entity.ArrowType)[0]
			w.Step(3)
			if d := arrow.Position().Sub(testkit.At(90, 0, 0).Vec3Centre()); d.Z() > -3 || !testkit.Near(d.X(), 0) {
				t.Errorf("from rail %d, then %s: the arrow went %.2v, want due north", start, after, d)
			}
		}
	}
}
