package locomotive_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

const tick = 50 * time.Millisecond

var (
	lava   = item.NewStack(item.Bucket{Content: item.LiquidBucketContent(block.Lava{})}, 1)
	bucket = item.NewStack(item.Bucket{}, 1)
	apple  = item.NewStack(item.Apple{}, 1)
)

func setFuel(l *testkit.Line, train *locomotive.Train, ticks time.Duration) {
	l.Do(func(tx *world.Tx) { train.SetFuel(tx, ticks*tick) })
}

func wantFire(l *testkit.Line, train *locomotive.Train, lit bool, ticks time.Duration) {
	l.T.Helper()
	if f := train.Fire(); f.Lit != lit || f.Fuel != ticks*tick {
		l.T.Fatalf("lit %v with %d ticks of fuel, want %v with %d", f.Lit, f.Fuel/tick, lit, ticks)
	}
}

func TestFeeding(t *testing.T) {
	for name, tc := range map[string]struct {
		mode          world.GameMode
		held, left    item.Stack
		before, after time.Duration
	}{
		"coal":              {world.GameModeSurvival, testkit.Coal(3), testkit.Coal(2), 0, 1600},
		"last stick":        {world.GameModeSurvival, item.NewStack(item.Stick{}, 1), item.Stack{}, 5, 105},
		"lava":              {world.GameModeSurvival, lava, bucket, 0, 20000},
		"creative":          {world.GameModeCreative, lava, lava, 0, 20000},
		"to the brim":       {world.GameModeSurvival, testkit.Coal(3), testkit.Coal(2), 30400, 32000},
		"past the brim":     {world.GameModeSurvival, testkit.Coal(3), testkit.Coal(3), 30401, 30401},
		"no fuel, and cold": {world.GameModeSurvival, apple, apple, 0, 0},
		"relighting":        {world.GameModeSurvival, item.Stack{}, item.Stack{}, 50, 50},
	} {
		t.Run(name, func(t *testing.T) {
			l := testkit.NewLine(t, "E5")
			train := l.StandingAt(2, 0)
			setFuel(l, train, tc.before)
			l.Player(mgl64.Vec3{10, 64, 10}, tc.mode).Do(func(_ *world.Tx, p *player.Player) {
				p.SetHeldItems(tc.held, item.Stack{})
				testkit.Click(train.Locomotive(), p)
				if got, _ := p.HeldItems(); !testkit.SameStack(got, tc.left) {
					t.Errorf("left with %v, want %v", got, tc.left)
				}
			})
			wantFire(l, train, tc.after > 0, tc.after)
		})
	}
}

func TestDryTrainStopsWholeAndStartsFromItsTender(t *testing.T) {
	l := testkit.NewLine(t, "E30")
	train := l.Train(l.Track[5], cart.Chest, cart.Minecart)
	carts := train.Trailers()
	setFuel(l, train, 10)
	l.Step(9)
	wantFire(l, train, true, 1)
	l.Step(100)
	wantFire(l, train, false, 0)
	l.WantNear("the run on ten ticks of fuel", l.Reading(train.Locomotive())-5.5, 0.025*55+0.25*3)
	l.WantCoupled(train, carts...)
	l.WantSpaced(train)

	l.Stock(carts[0], testkit.Coal(1))
	l.Step(1)
	wantFire(l, train, true, 1599)
}

func TestAutoPull(t *testing.T) {
	for name, tc := range map[string]struct {
		tender      cart.Kind
		off         bool
		cargo, left []item.Stack
		gained      time.Duration
	}{
		"first fuel in a chest": {cart.Chest, false, []item.Stack{apple, {}, testkit.Coal(2), lava}, []item.Stack{apple, {}, testkit.Coal(1), lava}, 1600},
		"lava in a hopper":      {cart.Hopper, false, []item.Stack{lava, testkit.Coal(2)}, []item.Stack{bucket, testkit.Coal(2)}, 20000},
		"second trailer":        {cart.Chest, false, []item.Stack{apple}, []item.Stack{apple}, 0},
		"dispenser":             {cart.Dispenser, false, []item.Stack{testkit.Coal(2)}, []item.Stack{testkit.Coal(2)}, 0},
		"switched off":          {cart.Chest, true, []item.Stack{testkit.Coal(2)}, []item.Stack{testkit.Coal(2)}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			l := testkit.NewLine(t, "E20", func(s *config.Settings) { s.Trains.FuelAutoPull = !tc.off })
			train := l.Train(l.Track[5], tc.tender, cart.Chest)
			carts := train.Trailers()
			l.Stock(carts[0], tc.cargo...)
			l.Stock(carts[1], testkit.Coal(9))
			setFuel(l, train, 100)
			l.Step(1)
			wantFire(l, train, true, 99)
			l.Step(9)
			wantFire(l, train, true, 90+tc.gained)
			l.WantCargo(carts[0], tc.left...)
			l.WantCargo(carts[1], testkit.Coal(9))
		})
	}
}

func TestParkingFromAnySpeed(t *testing.T) {
	for _, track := range []string{"E1 plain E30", "E3 plain E30", "U1 plain E30", "D1 plain E30"} {
		for _, trailers := range []int{0, 7} {
			t.Run(fmt.Sprint(track, " with ", trailers), func(t *testing.T) {
				l := testkit.NewLine(t, "copper E20 brake "+track, testkit.NoSpeedPenalty)
				for speed := 0.0; speed <= 2; speed += 0.07 {
					train := l.TrainAt(17, trailers)
					loco, carts := train.Locomotive(), train.Trailers()
					loco.SetSpeed(speed)
					l.Told.Parks = 0
					l.Until(30, func() bool { return train.Fire().Parked })
					fuel := train.Fire().Fuel / tick
					l.Step(20)
					wantFire(l, train, false, fuel)
					l.WantCoupled(train, carts...)
					l.WantSpaced(train)
					if !train.Fire().Parked || loco.Speed() != 0 || l.Told.Parks != 1 {
						t.Fatalf("from %.2f: at %v doing %v, parked %d times", speed, loco.Position(), loco.Speed(), l.Told.Parks)
					}
					l.Clear()
				}
			})
		}
	}
}

func TestPoweringTheRailRestartsAParkedTrain(t *testing.T) {
	l := testkit.NewLine(t, "E10 brake E1 plain E30")
	train := l.Train(l.Track[8], cart.Chest, cart.Minecart)
	l.Step(40)
	setFuel(l, train, 0)
	l.Stock(train.Trailers()[0], testkit.Coal(2))
	l.Start(train)
	l.Step(40)
	wantFire(l, train, false, 1600)

	l.Set(l.Track[10].Pos().Side(cube.FaceNorth), block.RedstoneBlock{})
	l.Until(3, func() bool { return train.Fire().Lit })
	l.Step(5)
	l.Set(l.Track[10].Pos().Side(cube.FaceNorth), nil)
	l.Step(40)
	wantFire(l, train, true, 1554)
	l.WantNear("the speed with the trailers past the brake", train.Locomotive().Speed(), 0.34)
	l.WantSpaced(train)
}

func TestToggleCanBeSwitchedOff(t *testing.T) {
	l := testkit.NewLine(t, "E10 brake E1 plain E30", func(s *config.Settings) { s.Trains.PoweredRailToggle = false })
	train := l.TrainAt(8, 2)
	l.Step(60)
	wantFire(l, train, true, 32000-60)
	if l.Reading(train.Locomotive()) < 12 {
		t.Error("the train did not get past the brake rail")
	}
}
