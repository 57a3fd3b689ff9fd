package ui_test

import (
	"regexp"
	"testing"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/ui"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

func TestDisplayChangesBeforeItFades(t *testing.T) {
	const fadeTicks = 60
	w := testkit.NewWorld(t)
	train := w.StoppedTrain(w.Lay("E100")[4], cart.Minecart)
	testkit.Seat(t, w, train.Trailers()[0])
	cab := testkit.Cab(train)
	var d ui.Display
	for _, want := range []string{`^The train is stopped \| for 9s$`, `^7 blocks/s \| for \d\d blocks$`} {
		last, age := "", 0
		for range 195 {
			w.Step(1)
			w.Do(func(tx *world.Tx) { d.Update(vehicle.Enter(tx), cab.Engine, cab.Journey) })
			age++
			if d.Line() != last {
				last, age = d.Line(), 0
			}
			if age >= fadeTicks {
				t.Fatalf("%q has faded", last)
			}
		}
		if !regexp.MustCompile(want).MatchString(last) {
			t.Errorf("the display is %q, want %#q", last, want)
		}
		w.Do(func(tx *world.Tx) { train.Start(tx) })
	}
}

func TestPlayerWithNoConnectionIsSentNoForm(t *testing.T) {
	w := testkit.NewWorld(t)
	train := w.StoppedTrain(w.Lay("E9")[4], cart.Minecart)
	// The world fails the test if Dragonfly panics.
	testkit.Seat(t, w, train.Trailers()[0]).Do(func(_ *world.Tx, p *player.Player) { testkit.Click(train.Locomotive(), p) })
}
