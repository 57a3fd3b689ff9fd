package routing_test

import (
	"math/rand/v2"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/go-gl/mathgl/mgl64"
)

func TestRecklessDriverAmongRoutedTrains(t *testing.T) {
	for seed := range uint64(testkit.Length(1, 2, 30)) {
		r, random := newRailway(t), rand.New(rand.NewPCG(seed, 0))
		r.line(0, 0, "E120")
		r.loop(25, 50, 4)
		r.loop(70, 95, 4)
		r.station(8, -1, "West")
		r.station(112, -1, "East")
		driven, other := r.add(14, 0, cube.East, 2, "East; West"), r.add(105, 0, cube.West, 2, "West; East")
		cab, seat := testkit.Cab(driven.Train), driven.Trailers()[0]
		testkit.Seat(t, r.World, seat).Do(func(tx *world.Tx, p *player.Player) {
			if err := cab.Controls.Take(vehicle.Enter(tx), p); err != nil {
				t.Error(err)
			}
		})
		for range 150 {
			testkit.Vehicle(seat).Seat().SetStick(mgl64.Vec2{float64(random.IntN(3) - 1), min(float64(random.IntN(8)-1), 1)})
			r.run(1 + random.IntN(15))
			if driven.Summary().Speed == 0 && random.IntN(4) == 0 {
				r.Do(func(tx *world.Tx) { driven.Turn(tx) })
			}
		}
		cab.Controls.Release()
		calls := len(other.calls)
		r.until(starveTicks, "both are back in service", func() bool { return len(driven.calls) > 1 && len(other.calls) > calls+1 })
	}
}
