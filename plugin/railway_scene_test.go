package plugin_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/biome"
	"github.com/df-mc/dragonfly/server/world/generator"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// trainsPerLine is the trains on each ring of the railway scene. Every other one is routed.
const trainsPerLine = 4

// railwayScene is rings on solid ground, each with a passing loop, two stations, a detector,
// a chest that feeds a hopper, dropped items and several trains. Some have a passenger.
func railwayScene(tb testing.TB, carts int) scene {
	const width, depth, perRow, ridden = 144, 24, 7, 20
	lines := carts / 8 / trainsPerLine
	return scene{
		world: groundWorld, watched: true,
		lay: func(w *testkit.World) (all [][]railphysics.Piece) {
			for i := range lines {
				corner := cube.Pos{(i%perRow - perRow/2) * width, 64, (i/perRow - lines/perRow/2) * depth}
				all = append(all, layRailway(w, corner, i))
				if i < ridden {
					w.Player(corner.Add(cube.Pos{60, 0, -1}).Vec3Middle(), world.GameModeCreative)
				}
			}
			return all
		},
		fill: func(w *testkit.World, i int, line []railphysics.Piece) {
			for j := range trainsPerLine {
				train := w.Train(line[[...]int{16, 58, 160, 220}[j]], fullRake...)
				w.Do(func(tx *world.Tx) {
					for e := range tx.EntitiesWithin(railphysics.Box(train.Locomotive().Position()).Grow(3)) {
						if p, ok := e.(*player.Player); ok && p.GameMode() == world.GameModeCreative {
							train.Trailers()[1].Board(p)
						}
					}
					if j%2 == 0 {
						if err := w.Trains.SetTimetable(tx, train.ID(), fmt.Sprintf("North %d; South %d", i, i)); err != nil {
							tb.Error(err)
						}
					}
				})
			}
		},
		worked: func(c *cart.Cart, _ mgl64.Vec3) bool { return c.OnRails() && c.Locomotive() != nil },
	}
}

// groundWorld returns a world of layered ground up to the rails, whose blocks tick near players.
func groundWorld(tb testing.TB) *testkit.World {
	layers := []world.Block{block.Grass{}, block.Dirt{}, block.Dirt{}}
	for len(layers) < testkit.Origin.Y()-world.Overworld.Range().Min() {
		layers = append(layers, block.Stone{})
	}
	trains := testkit.NewTrains(tb, roomy)
	world.DefaultBlockRegistry.Finalize()
	return testkit.Open(tb, trains, world.Config{Synchronous: true, Generator: generator.NewFlat(biome.Plains{}, layers), Entities: entity.DefaultRegistry}, "")
}

func layRailway(w *testkit.World, corner cube.Pos, number int) []railphysics.Piece {
	at := func(x, y, z int) cube.Pos { return corner.Add(cube.Pos{x, y, z}) }
	line := w.LayAt(corner, "copper E20 detector E1 plain E109 S16 W40 U2 W6 D2 stone W30 copper W50 N16")
	w.LayAt(at(70, 0, 1), "S2 E30 N3")
	w.SetPoints(at(70, 0, 0), cube.East, cube.West)
	w.SetPoints(at(100, 0, 0), cube.East, cube.West)
	w.StandSign(at(94, 0, -1), testkit.Sign(fmt.Sprint("[station]\nNorth ", number, "\n2")))
	w.StandSign(at(30, 0, 17), testkit.Sign(fmt.Sprint("[station]\nSouth ", number, "\n2")))
	w.Container(at(88, 1, 0), testkit.Hopper(cube.FaceDown))
	w.Container(at(88, 2, 0), block.NewChest(), item.NewStack(item.Diamond{}, 64), item.NewStack(item.IronIngot{}, 64))
	w.Do(func(tx *world.Tx) {
		drop := world.EntitySpawnOpts{Position: at(40, 0, 1).Vec3Middle()}
		tx.AddEntity(entity.NewItemPickupDelay(drop, item.NewStack(item.Apple{}, 1), time.Hour))
	})
	return line
}

// movingShare returns the share of the trains of w that are under way.
func movingShare(w *testkit.World) float64 {
	list, moving := w.List(), 0.0
	for _, s := range list {
		if s.Speed > 0 {
			moving++
		}
	}
	return moving / float64(max(len(list), 1))
}
