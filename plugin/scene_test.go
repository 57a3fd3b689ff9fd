package plugin_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// scene is a busy world for measuring.
type scene struct {
	// world, if not nil, stands in for sceneWorld.
	world func(testing.TB) *testkit.World
	// watched gives it a viewer with a real session.
	watched bool
	// lay builds it and returns its lines of track, and fill puts carts on one of them.
	lay  func(w *testkit.World) [][]railphysics.Piece
	fill func(w *testkit.World, i int, line []railphysics.Piece)
	// stir, if not nil, keeps a cart busy for the next round of ticks.
	stir func(tx *world.Tx, c *cart.Cart)
	// worked reports whether a cart that was at before has done its part since.
	worked func(c *cart.Cart, before mgl64.Vec3) bool
}

// roundTicks is the length of a round. No cart gets round its loop in that time.
const roundTicks = 10

// sceneWorld returns a world that spends nothing on its blocks, so that the cost of
// its entities stands out.
func sceneWorld(tb testing.TB) *testkit.World {
	w := testkit.NewWorld(tb, roomy)
	w.SetTickRange(0)
	return w
}

func roomy(s *config.Settings) { s.Carts.MaxPerWorld = 1_000_000 }

// bare returns a new world with all of s in it but the carts.
func (s scene) bare(tb testing.TB) (*testkit.World, [][]railphysics.Piece) {
	if s.world == nil {
		s.world = sceneWorld
	}
	w := s.world(tb)
	lines := s.lay(w)
	if s.watched {
		tb.Cleanup((&audience{World: w}).join(mgl64.Vec3{64, 70, 8}, 8, true))
	}
	return w, lines
}

// build returns a new world with s in it, up to speed.
func (s scene) build(tb testing.TB) *testkit.World {
	w, lines := s.bare(tb)
	for i, line := range lines {
		s.fill(w, i, line)
	}
	for surveying := true; surveying; w.Step(1) {
		w.Do(func(tx *world.Tx) { surveying = testkit.Surveying(tx) })
	}
	w.Step(200)
	return w
}

// round runs ticks, which must step w by roundTicks, and fails tb unless every cart
// worked meanwhile.
func (s scene) round(tb testing.TB, w *testkit.World, ticks func()) {
	var carts []*cart.Cart
	var before []mgl64.Vec3
	w.Do(func(tx *world.Tx) {
		carts = w.Trains.Carts(tx)
		for _, c := range carts {
			before = append(before, c.Position())
			if s.stir != nil {
				s.stir(tx, c)
			}
		}
		for _, t := range w.Trains.Loaded(tx) {
			t.SetFuel(tx, locomotive.MaxFuel)
		}
	})
	ticks()
	for i, c := range carts {
		if !s.worked(c, before[i]) {
			tb.Fatalf("%v cart %d did not do its part at %v", c.Kind(), c.ID(), c.Position())
		}
	}
}

// loops lays n loops of up to 20 by 12 blocks, filling a disc round the origin.
func loops(n int, texts ...string) func(w *testkit.World) [][]railphysics.Piece {
	const width, depth = 22, 14
	var corners []cube.Pos
	for r, x := int(math.Sqrt(float64(n)))+1, 0; x <= 2*r; x++ {
		for z := 0; z <= 2*r; z++ {
			corners = append(corners, cube.Pos{(x - r) * width, 64, (z - r) * depth})
		}
	}
	slices.SortStableFunc(corners, func(a, b cube.Pos) int { return cmp.Compare(a[0]*a[0]+a[2]*a[2], b[0]*b[0]+b[2]*b[2]) })
	return func(w *testkit.World) (lines [][]railphysics.Piece) {
		for i, corner := range corners[:n] {
			lines = append(lines, w.LayAt(corner, texts[i%len(texts)]))
		}
		return lines
	}
}

// rows lays n straight lines side by side, apart blocks from one to the next.
func rows(n, length, apart int) func(w *testkit.World) [][]railphysics.Piece {
	return func(w *testkit.World) (lines [][]railphysics.Piece) {
		for i := range n {
			lines = append(lines, w.LayAt(cube.Pos{0, 64, i * apart}, fmt.Sprint("E", length)))
		}
		return lines
	}
}

var fullRake = []cart.Kind{cart.Chest, cart.Minecart, cart.Minecart, cart.Chest, cart.Minecart, cart.Minecart, cart.Minecart}

func moved(c *cart.Cart, before mgl64.Vec3) bool {
	return c.OnRails() && c.Position().Sub(before).Len() > 0.5
}

func trainsScene(carts int) scene {
	return scene{
		lay: loops(carts/8,
			"copper E19 S4 W1 S1 W1 S6 W3 U2 W4 D2 W6 N11",
			"copper E4 U3 E3 D3 E6 exposed S10 stone W6 copper W13 N10",
			"exposed E19 S5 copper W4 S5 W2 D1 W4 U1 W7 N10",
		),
		fill:   func(w *testkit.World, i int, line []railphysics.Piece) { w.Train(line[12+i%20], fullRake...) },
		worked: func(c *cart.Cart, before mgl64.Vec3) bool { return moved(c, before) && c.Locomotive() != nil },
	}
}

func looseScene(carts int) scene {
	return scene{
		lay: loops(carts/8, "boost E6 plain E6 boost E7 S11 W6 plain W6 boost W7 N11"),
		fill: func(w *testkit.World, _ int, line []railphysics.Piece) {
			for i := range 8 {
				w.Cart(cart.Minecart, line[1+7*i]).SetSpeed(0.4)
			}
		},
		worked: moved,
	}
}

func parkedScene(carts int) scene {
	return scene{
		lay: loops(carts/8, "E14 brake E3 plain E2 S11 W19 N11"),
		fill: func(w *testkit.World, i int, line []railphysics.Piece) {
			if i%2 == 0 {
				w.Train(line[13], fullRake...)
				return
			}
			for j := range 8 {
				w.Cart(fullRake[j%len(fullRake)], line[1+7*j])
			}
		},
		worked: func(c *cart.Cart, before mgl64.Vec3) bool { return c.Position() == before },
	}
}

// hoppersScene has every cart take an item in every tick.
func hoppersScene(carts int) scene {
	const perRow = 50
	return scene{
		lay: rows(carts/perRow, 2*perRow, 2),
		fill: func(w *testkit.World, _ int, line []railphysics.Piece) {
			for i := range perRow {
				w.Cart(cart.Hopper, line[2*i])
				w.Do(func(tx *world.Tx) { tx.SetBlock(line[2*i].Pos().Side(cube.FaceUp), block.NewChest(), terrain.Quiet) })
			}
		},
		stir: func(tx *world.Tx, c *cart.Cart) {
			pos := cube.PosFromVec3(c.Position()).Side(cube.FaceUp)
			_ = tx.Block(pos).(block.Chest).Inventory(tx, pos).SetItem(0, item.NewStack(item.Coal{}, 64))
			c.Inventory().Clear()
		},
		worked: func(c *cart.Cart, _ mgl64.Vec3) bool {
			s, _ := c.Inventory().Item(0)
			return s.Count() == roundTicks
		},
	}
}

// yardScene packs 16 lines with carts that jostle between buffers.
func yardScene(carts int) scene {
	r := rand.New(rand.NewPCG(1, 2))
	return scene{
		lay: rows(16, carts/16+3, 1),
		fill: func(w *testkit.World, _ int, line []railphysics.Piece) {
			w.Set(line[0].Pos(), block.Stone{})
			w.Set(line[len(line)-1].Pos(), block.Stone{})
			for _, p := range line[1 : 1+carts/16] {
				w.Cart(cart.Minecart, p)
			}
		},
		stir:   func(_ *world.Tx, c *cart.Cart) { c.SetSpeed(r.Float64()*0.8 - 0.4) },
		worked: func(c *cart.Cart, _ mgl64.Vec3) bool { return c.OnRails() },
	}
}
