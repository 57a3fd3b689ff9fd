package railphysics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// The figures in this file were worked out from the rules in one dimension.

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 0.001) {
		t.Errorf("%s is %.4f, want %.4f", what, got, want)
	}
}

// load makes a cart of some kind and weight.
type load func(w *testkit.World, on railphysics.Piece) *cart.Cart

func bare(k cart.Kind) load {
	return func(w *testkit.World, on railphysics.Piece) *cart.Cart { return w.Cart(k, on) }
}

var empty = bare(cart.Minecart)

func ridden(w *testkit.World, on railphysics.Piece) *cart.Cart {
	c := empty(w, on)
	w.Player(c.Position(), world.GameModeSurvival).Do(func(_ *world.Tx, p *player.Player) { c.Board(p) })
	return c
}

func chest(stacks int) load {
	return func(w *testkit.World, on railphysics.Piece) *cart.Cart {
		c := w.Cart(cart.Chest, on)
		w.Do(func(*world.Tx) { _, _ = c.Inventory().AddItem(item.NewStack(item.Coal{}, 64*stacks)) })
		return c
	}
}

// tagged gives a cart the train tag alone, so that it moves itself as a trailer would.
func tagged(l load) load {
	return func(w *testkit.World, on railphysics.Piece) *cart.Cart {
		c := l(w, on)
		c.AddTag(cart.TagTrain)
		return c
	}
}

// lit makes a train with n trailers and returns its locomotive.
func lit(n int) load {
	return func(w *testkit.World, on railphysics.Piece) *cart.Cart {
		return w.Train(on, testkit.Minecarts(n)...).Locomotive()
	}
}

// newWorld returns a world that spends no time on its blocks.
func newWorld(t *testing.T, opts ...testkit.Option) *testkit.World {
	w := testkit.NewWorld(t, opts...)
	w.SetTickRange(0)
	return w
}

// mark is the speed of a cart after a tick, and how far east it has come by then.
type mark struct {
	tick            int
	speed, distance float64
}

const (
	// atRest is the tick of a mark that waits for the cart to stop.
	atRest = -1
	// anywhere is the distance of a mark that is about speed only.
	anywhere = -1
)

// speeds returns a mark for each of the first ticks.
func speeds(each ...float64) (marks []mark) {
	for i, v := range each {
		marks = append(marks, mark{i + 1, v, anywhere})
	}
	return marks
}

func follow(t *testing.T, w *testkit.World, c *cart.Cart, marks []mark) {
	t.Helper()
	start, now := c.Position()[0], 0
	for _, m := range marks {
		if m.tick == atRest {
			w.Until(5000, func() bool { return c.Speed() == 0 })
		} else {
			w.Step(m.tick - now)
			now = m.tick
		}
		near(t, fmt.Sprint("speed after tick ", m.tick), c.Speed(), m.speed)
		if m.distance != anywhere {
			near(t, fmt.Sprint("distance after tick ", m.tick), c.Position()[0]-start, m.distance)
		}
	}
}

func TestMotionOnRails(t *testing.T) {
	for _, tc := range []struct {
		name, track string
		load        load
		from        float64
		marks       []mark
	}{
		{"empty", "E20", empty, 0.4, []mark{{20, 0.2411, 6.198}, {atRest, 0, 15.6}}},
		{"TNT", "E20", bare(cart.TNT), 0.4, []mark{{20, 0.2411, 6.198}}},
		{"ridden", "E140", ridden, 0.4, []mark{{20, 0.3767, 7.753}, {atRest, 0, 132.93}}},
		{"empty chest", "E85", bare(cart.Chest), 0.4, []mark{{atRest, 0, 79.598}}},
		{"full chest", "E25", chest(27), 0.4, []mark{{atRest, 0, 19.6}}},
		{"chest a third full", "E5", chest(9), 0.4, speeds(0.4 * 0.99)},
		{"dispenser", "E5", bare(cart.Dispenser), 0.4, speeds(0.4 * 0.995)},
		{"braked", "brake E5", empty, 0.4, append(speeds(0.195, 0.0951, 0.0463, 0.0226), mark{5, 0, 0.359})},
		{"braked in mid-tick", "E1 brake E5", empty, 0.4, []mark{{2, 0.39 * 0.975 / 2, 0.39 + 0.39*0.975/2}}},
		{"not started by a boost alone", "boost E5", empty, 0, []mark{{10, 0, 0}}},
		{"boosted once a tick", "copper E1 boost E9", lit(0), 1.9, speeds(1.9 + 0.06)},
		{"held to the ordinary limit in mid-tick", "copper E1 boost E9", empty, 2, speeds(0.46)},
		{"held to the ordinary limit by a powered rail", "copper boost E9", empty, 2, speeds(0.46)},
		{"held to the ordinary limit by an activator", "copper idle E9", empty, 2, speeds(0.4)},
		{"empty downhill", "D110", empty, 0, []mark{{20, 0.1211, anywhere}, {350, 0.3047, anywhere}}},
		{"ridden downhill", "D20", ridden, 0, []mark{{55, 0.3954, anywhere}, {56, 0.4, 11.772}}},
		{"too fast for plain rail", "E20", empty, 2, append(speeds(1.8, 1.62, 1.458), mark{15, 0.4118, anywhere}, mark{16, 0.4, 14.694})},
		{"lone locomotive starting", "E9", lit(0), 0, []mark{{15, 0.375, anywhere}, {16, 0.38, 3.38}}},
		{"lone locomotive starting on copper", "copper E80", lit(0), 0, []mark{{75, 1.875, anywhere}, {76, 1.9, 73.15}}},
		{"full train starting on copper", "copper E35", lit(7), 0, []mark{{47, 1.175, anywhere}, {48, 1.2, 29.4}}},
		{"full train too fast for plain rail", "E9", lit(7), 1.2, speeds(0.648, 0.3499, 0.24, 0.24)},
		{"lone locomotive boosted", "boost E20", lit(0), 0, []mark{{30, 0.44, anywhere}}},
		{"full train boosted", "boost E20", lit(7), 0, []mark{{30, 0.3, anywhere}}},
		{"locomotive uphill", "copper U9", lit(0), 1.9, speeds(1.9, 1.9, 1.9)},
		{"cold furnace", "E5", bare(cart.Furnace), 0.38, []mark{{atRest, 0, 1.14}}},
		{"cold furnace on copper", "copper E9", bare(cart.Furnace), 1.9, []mark{{atRest, 0, 5.7}}},
		{"cold furnace downhill", "D5", bare(cart.Furnace), 0, []mark{{20, 0, 0}}},
		{"cold furnace braked", "brake E5", bare(cart.Furnace), 0.38, append(speeds(0.1425, 0.0534, 0.02), mark{4, 0, 0.216})},
	} {
		t.Run(tc.name, func(t *testing.T) {
			w := newWorld(t)
			c := tc.load(w, w.Lay("E12 " + tc.track)[12])
			c.SetSpeed(tc.from)
			follow(t, w, c, tc.marks)
		})
	}
}

func TestTopSpeeds(t *testing.T) {
	for trailers, perSecond := range map[int][5]float64{0: {7.6, 38, 19, 9.5, 4.75}, 3: {6.4, 32, 16, 8, 4}, 7: {4.8, 24, 12, 6, 3}} {
		for i, bed := range []string{"stone", "copper", "exposed", "weathered", "oxidised"} {
			w := newWorld(t)
			c := lit(trailers)(w, w.Lay(bed + " E15 S6 W15 N6")[12])
			w.Step(100)
			near(t, fmt.Sprintf("top speed of 1+%d on %s", trailers, bed), 20*c.Speed(), perSecond[i])
		}
	}
}

func TestWallKicksACartOffAPoweredRail(t *testing.T) {
	w := newWorld(t)
	track := w.Lay("boost E12")
	wall := func(pos cube.Pos) { w.Do(func(tx *world.Tx) { tx.SetBlock(pos, block.Stone{}, terrain.Quiet) }) }
	wall(track[0].Pos().Side(cube.FaceWest))
	follow(t, w, empty(w, track[0].Reverse()), speeds(0.2, 0.255, 0.3086, 0.3609, 0.4119, 0.46, 0.46, 0.46))

	boxed := w.LayAt(cube.Pos{0, 64, 0}, "boost S1")[0]
	wall(boxed.Pos().Side(cube.FaceNorth))
	wall(boxed.Pos().Side(cube.FaceSouth))
	c := empty(w, boxed.Reverse())
	w.Step(1)
	near(t, "southward speed between two blocks", c.Velocity()[2], 0.2)
}

func TestClimbEndsInRollingBack(t *testing.T) {
	for _, tc := range []struct {
		load     load
		tick     int
		distance float64
	}{{empty, 34, 5.499}, {ridden, 48, 9.101}} {
		w := newWorld(t)
		c := tc.load(w, w.Lay("U12")[0])
		start, facing := c.Position()[0], c.Rotation()
		c.SetSpeed(0.4)
		w.Step(tc.tick - 1)
		before := c.Velocity()[0]
		w.Step(1)
		if before <= 0 || c.Velocity()[0] >= 0 || c.Rotation() != facing {
			t.Errorf("tick %d took it from %v to %v, facing %v", tc.tick, before, c.Velocity()[0], c.Rotation())
		}
		near(t, "distance", c.Position()[0]-start, tc.distance)
	}
}

func TestWaterSlowsCarts(t *testing.T) {
	for name, tc := range map[string]struct {
		track string
		load  load
		from  float64
		marks []mark
	}{
		"drag":  {"E9", empty, 0.2, speeds(0.2 * 0.975 * 0.95)},
		"limit": {"E19", lit(0), 0, []mark{{40, 0.19, anywhere}}},
		"slope": {"D9", empty, 0, []mark{{100, 0.2 / 128 * 0.92625 / (1 - 0.92625), anywhere}}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			track := w.Lay(tc.track)
			w.Do(func(tx *world.Tx) {
				for _, p := range track {
					tx.SetLiquid(p.Pos(), block.Water{Depth: 8, Still: true})
				}
			})
			c := tc.load(w, track[0])
			c.SetSpeed(tc.from)
			follow(t, w, c, tc.marks)
		})
	}
}

// thrown returns a cart that is at pos, off the rails and at rest.
func thrown(w *testkit.World, l load, pos mgl64.Vec3) *cart.Cart {
	c := l(w, w.LayAt(cube.Pos{0, 0, -8}, "E1")[0])
	w.Do(func(tx *world.Tx) { c.Teleport(tx, pos) })
	return c
}

// sliding returns a cart that is on a strip of the block named, moving at 0.4.
func sliding(t *testing.T, w *testkit.World, name string) *cart.Cart {
	b, ok := w.BlockRegistry().BlockByName("minecraft:"+name, map[string]any{})
	if !ok {
		t.Fatalf("there is no block called %s", name)
	}
	for x := range 40 {
		w.Set(cube.Pos{x, 63, 0}, b)
	}
	c := thrown(w, empty, mgl64.Vec3{0.5, 64, 0.5})
	w.Step(1)
	c.SetSpeed(0.4)
	return c
}

func TestSlideOnTheGround(t *testing.T) {
	for name, distance := range map[string]float64{"stone": 0.6, "slime": 1.6, "ice": 19.6, "packed_ice": 19.6, "blue_ice": 35.9636} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			follow(t, w, sliding(t, w, name), []mark{{atRest, 0, distance}})
		})
	}
}

func TestSlideAlongALedgeStillHasFriction(t *testing.T) {
	w := newWorld(t)
	c := sliding(t, w, "stone")
	w.Do(func(tx *world.Tx) { c.Teleport(tx, mgl64.Vec3{0.5, 64, 1.3}) })
	// Teleporting costs it its footing for a tick.
	follow(t, w, c, []mark{{atRest, 0, 0.4 + 0.6}})
}

// flying returns a cart in level flight eastwards, with the land ahead loaded.
func flying(w *testkit.World, speed float64) *cart.Cart {
	w.LayAt(cube.Pos{0, 0, 0}, "E100")
	c := thrown(w, empty, mgl64.Vec3{0.5, 100, 0.5})
	c.SetSpeed(speed)
	return c
}

func TestFlight(t *testing.T) {
	w := newWorld(t)
	c := flying(w, 3)
	if ticks := w.Until(40, func() bool { return c.Position()[1] <= 99 }); ticks != 7 {
		t.Errorf("a block down on tick %d, want 7", ticks)
	}
	w.Step(33)
	near(t, "speed after tick 40", c.Speed(), 2)
	w.Step(1)
	near(t, "speed after tick 41", c.Speed(), 1.9)
	near(t, "drop after tick 41", 100-c.Position()[1], 19.456)
}

func TestSinkingIsSlow(t *testing.T) {
	w := newWorld(t)
	w.Set(cube.Pos{0, 64, 0}, block.Water{Depth: 8, Still: true})
	c := thrown(w, empty, mgl64.Vec3{0.5, 64.5, 0.5})
	w.Step(1)
	near(t, "height", c.Position()[1], 64.495)
}

func TestLandingKeepsAllLevelSpeed(t *testing.T) {
	w := newWorld(t)
	on := w.Lay("S9")[4]
	c := thrown(w, empty, on.At(0.5).Add(mgl64.Vec3{-0.3, 0.5}))
	c.SetVelocity(mgl64.Vec3{0.16, -0.5, -0.12})
	w.Step(1)
	if want := (mgl64.Vec3{0, 0, -0.2 * 0.975}); !c.OnRails() || c.Velocity().Sub(want).Len() > 0.001 {
		t.Errorf("moving at %v, want %v on the rails", c.Velocity(), want)
	}
}
