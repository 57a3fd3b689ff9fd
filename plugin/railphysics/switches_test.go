package railphysics_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

// gauge sets a scene up, runs it and measures something.
type gauge func(t *testing.T, w *testkit.World) float64

// speedAfter gauges a cart that starts at the head of a track.
func speedAfter(ticks int, track string, l load, from float64) gauge {
	return func(_ *testing.T, w *testkit.World) float64 {
		c := l(w, w.Lay(track)[0])
		c.SetSpeed(from)
		w.Step(ticks)
		return c.Speed()
	}
}

func airSpeed(from float64) gauge {
	return func(_ *testing.T, w *testkit.World) float64 {
		c := flying(w, from)
		w.Step(2)
		return c.Speed()
	}
}

func iceSpeed(t *testing.T, w *testkit.World) float64 {
	c := sliding(t, w, "ice")
	w.Step(1)
	return c.Speed()
}

// fallDamage gauges the harm to the rider of a cart that drops 9.5 blocks.
func fallDamage(l load) gauge {
	return func(_ *testing.T, w *testkit.World) (lost float64) {
		w.Set(cube.Pos{0, 63, 0}, block.Stone{})
		c := thrown(w, l, mgl64.Vec3{0.5, 73.5, 0.5})
		rider := w.Player(c.Position(), world.GameModeSurvival)
		rider.Do(func(_ *world.Tx, p *player.Player) { c.Board(p) })
		w.Until(50, func() bool { return testkit.Body(c).Grounded })
		rider.Do(func(_ *world.Tx, p *player.Player) { lost = p.MaxHealth() - p.Health() })
		return lost
	}
}

// shoved gauges the speed that a walker gives a cart.
func shoved(l load) gauge {
	return func(_ *testing.T, w *testkit.World) float64 {
		c := l(w, w.Lay("E5")[2])
		w.Player(c.Position().Sub(mgl64.Vec3{0.6, 0.0625}), world.GameModeSurvival)
		w.Step(1)
		return c.Speed()
	}
}

func TestEveryPhysicsSettingCounts(t *testing.T) {
	type physics = config.Physics
	top := func(bed string) gauge { return speedAfter(100, bed+" E9 S9 W9 N9", lit(0), 0) }
	for _, tc := range []struct {
		name           string
		change         func(p *physics)
		gauge          gauge
		usual, changed float64
	}{
		{"MaxSpeed", func(p *physics) { p.MaxSpeed = 20 }, top("stone"), 0.38, 0.95},
		{"CopperSpeed", func(p *physics) { p.CopperSpeed = 2 }, top("copper"), 1.9, 0.095},
		{"ExposedCopperSpeed", func(p *physics) { p.ExposedCopperSpeed = 40 }, top("exposed"), 0.95, 1.9},
		{"WeatheredCopperSpeed", func(p *physics) { p.WeatheredCopperSpeed = 4 }, top("weathered"), 0.475, 0.19},
		{"OxidisedCopperSpeed", func(p *physics) { p.OxidisedCopperSpeed = 10 }, top("oxidised"), 0.2375, 0.475},
		{"AirMomentum", func(p *physics) { p.AirMomentum = false }, airSpeed(0.4), 0.4, 0.4 * 0.95 * 0.95},
		{"BlockSlipperiness", func(p *physics) { p.BlockSlipperiness = false }, iceSpeed, 0.392, 0.2},
		{"FastFlight", func(p *physics) { p.FastFlight = false }, airSpeed(1.5), 1.5, 0.4},
		{"FurnaceIgnoresSlopes", func(p *physics) { p.FurnaceIgnoresSlopes = false }, speedAfter(10, "U9", lit(0), 0), 0.25, 0.25 - 10.0/128},
		{"UniformTrailerDrag", func(p *physics) { p.UniformTrailerDrag = false }, speedAfter(20, "E9", tagged(ridden), 0.4), 0.2411, 0.3767},
		{"TrailersIgnoreBrakes", func(p *physics) { p.TrailersIgnoreBrakes = false }, speedAfter(1, "brake E9", tagged(empty), 0.4), 0.39, 0.195},
		{"NoTrainFallDamage", func(p *physics) { p.NoTrainFallDamage = false }, fallDamage(tagged(empty)), 0, 7},
		{"NoTrainFallDamage for a loose cart", func(p *physics) { p.NoTrainFallDamage = false }, fallDamage(empty), 7, 7},
		{"PushImmunity for a furnace cart", func(p *physics) { p.PushImmunity = false }, shoved(bare(cart.Furnace)), 0, 0.05},
		{"PushImmunity for a trailer", func(p *physics) { p.PushImmunity = false }, shoved(tagged(empty)), 0, 0.05},
		{"PushImmunity for a loose cart", func(p *physics) { p.PushImmunity = false }, shoved(empty), 0.05, 0.05},
	} {
		t.Run(tc.name, func(t *testing.T) {
			near(t, "the usual figure", tc.gauge(t, newWorld(t)), tc.usual)
			near(t, "the changed figure", tc.gauge(t, newWorld(t, func(s *config.Settings) { tc.change(&s.Physics) })), tc.changed)
		})
	}
}
