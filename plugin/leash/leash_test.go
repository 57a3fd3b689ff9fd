package leash_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/leash"
)

func TestRopeWithoutALocomotiveLastsSixtyTicks(t *testing.T) {
	l := testkit.NewLine(t, "E9")
	carts := l.CartsAt(4, 2)
	l.Do(func(tx *world.Tx) {
		new(leash.Chain).Update(vehicle.Enter(tx), []*vehicle.Cart{testkit.Vehicle(carts[0]), testkit.Vehicle(carts[1])}, 1)
	})
	// A leash put on between ticks dates from the next one.
	l.Step(1)
	if ticks := l.Until(100, func() bool { return testkit.LeashHolder(carts[1]) == nil }); ticks != 60 {
		t.Errorf("the leash went after %d ticks", ticks)
	}
}

func TestRopesAreRefreshedEveryTwentyTicks(t *testing.T) {
	l := testkit.NewLine(t, "E9")
	c := l.StandingAt(5, 1).Trailers()[0]
	l.Step(1)
	for round := range 3 {
		shown := testkit.Vehicle(c).Leash().Shown
		if ticks := l.Until(20, func() bool { return testkit.Vehicle(c).Leash().Shown != shown }); round > 0 && ticks != 20 {
			t.Errorf("refreshed after %d ticks", ticks)
		}
	}
}

func TestRopesCanBeSwitchedOff(t *testing.T) {
	l := testkit.NewLine(t, "E20")
	train := l.TrainAt(5, 1)
	c := train.Trailers()[0]
	l.Step(1)
	l.Apply(func(s *config.Settings) { s.Leash.Enabled = false })
	l.Step(1)
	if testkit.LeashHolder(c) != nil || c.Locomotive() == nil {
		t.Error("the leash should go, and the coupling stay")
	}
	l.Apply()
	l.Step(1)
	l.WantCoupled(train, c)
}
