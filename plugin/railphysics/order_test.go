package railphysics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// topSpeeds is the limit of each bed.
var topSpeeds = map[string]float64{"stone": 0.4, "copper": 2, "exposed": 1, "weathered": 0.5, "oxidised": 0.25}

const (
	// runUp is the rails before the one that a sweep is about.
	runUp = 16
	// phases is how many starting places a sweep tries.
	phases = 10
)

// sweep sends a cart at the top speed of each bed towards the track given, from places
// that are spread over one tick's run. Each time, the world is as build left it.
func sweep(t *testing.T, track string, l load, build func(*testkit.World, []railphysics.Piece), check func(*testing.T, *testkit.World, []railphysics.Piece, *cart.Cart)) {
	for bed, speed := range topSpeeds {
		t.Run(bed, func(t *testing.T) {
			w := newWorld(t)
			for phase := range phases {
				pieces := w.Lay(fmt.Sprintf("%s E%d %s", bed, runUp, track))
				if build != nil {
					build(w, pieces)
				}
				w.Step(3)
				from := runUp - 1.5 - speed*(1+(float64(phase)+0.5)/phases)
				c := l(w, pieces[int(from)])
				w.Do(func(*world.Tx) { testkit.Vehicle(c).Place(pieces[int(from)], from-math.Floor(from), speed) })
				check(t, w, pieces[runUp:], c)
				w.Do(func(tx *world.Tx) {
					for _, c := range w.Trains.Carts(tx) {
						c.Remove(tx)
					}
				})
				// A detector takes this long to go off.
				w.Step(23)
			}
		})
	}
}

// cross steps w until c has left the track that runs east to p, or has stopped.
func cross(w *testkit.World, c *cart.Cart, p railphysics.Piece) {
	w.Until(100, func() bool {
		at := cube.PosFromVec3(c.Position())
		return at[0] > p.Pos()[0] || at[2] != p.Pos()[2] || c.Speed() == 0
	})
}

// wiring is a way from a detector to the rail that it works.
type wiring struct {
	// gap is the plain rails between the two.
	gap int
	// wire and stone are offsets from the detector, for a circuit on its south side.
	wire, stone []cube.Pos
}

var wirings = map[string]wiring{
	"adjacent":              {},
	"wire":                  {gap: 1, wire: []cube.Pos{{0, 0, 1}, {0, 0, 2}, {1, 0, 2}, {2, 0, 2}, {2, 0, 1}}},
	"wire into a block":     {gap: 1, wire: []cube.Pos{{0, 0, 1}, {0, 0, 2}, {0, 0, 3}, {1, 0, 3}, {2, 0, 3}, {2, 0, 2}}, stone: []cube.Pos{{2, 0, 1}}},
	"wire from bed to bed":  {gap: 1, wire: []cube.Pos{{0, -1, 1}, {0, -1, 2}, {1, -1, 2}, {2, -1, 2}, {2, -1, 1}}},
	"wire to a farther one": {gap: 2, wire: []cube.Pos{{0, 0, 1}, {0, 0, 2}, {1, 0, 2}, {2, 0, 2}, {3, 0, 2}, {3, 0, 1}}},
}

// lay builds the circuit south of the detector at pos if side is 1, or north if it is -1.
// Dragonfly updates blocks in order of position, so the two differ.
func (c wiring) lay(w *testkit.World, pos cube.Pos, side int) {
	for _, at := range c.stone {
		w.Set(pos.Add(cube.Pos{at[0], at[1], at[2] * side}), block.Stone{})
	}
	for _, at := range c.wire {
		w.Set(pos.Add(cube.Pos{at[0], at[1] - 1, at[2] * side}), block.Stone{})
		w.Set(pos.Add(cube.Pos{at[0], at[1], at[2] * side}), block.RedstoneWire{})
	}
}

// eachWiring runs f for every wiring, on either side of the track.
func eachWiring(t *testing.T, f func(t *testing.T, c wiring, side int)) {
	for name, c := range wirings {
		for _, side := range []int{1, -1} {
			t.Run(fmt.Sprint(name, " ", side), func(t *testing.T) { f(t, c, side) })
		}
	}
}

func TestDetectorSetsThePointsAhead(t *testing.T) {
	testkit.SkipShort(t)
	// The line comes in along the stem of a T, and the wire goes round its short south arm.
	around := []cube.Pos{{0, 0, 1}, {0, 0, 2}, {0, 0, 3}, {1, 0, 3}, {2, 0, 3}, {3, 0, 3}, {4, 0, 3}, {5, 0, 3}, {5, 0, 2}, {5, 0, 1}, {5, 0, 0}, {4, 0, 0}}
	circuits := map[string]wiring{
		"adjacent":          {},
		"wire":              {gap: 1, wire: append(around, cube.Pos{3, 0, 0})},
		"wire into a block": {gap: 1, wire: around, stone: []cube.Pos{{3, 0, 0}}},
	}
	for name, circuit := range circuits {
		for load, l := range map[string]load{"loose": empty, "train": lit(3)} {
			t.Run(name+" "+load, func(t *testing.T) {
				build := func(w *testkit.World, track []railphysics.Piece) {
					w.LayAt(track[runUp+1+circuit.gap].Pos().Side(cube.FaceNorth), "N8")
					circuit.lay(w, track[runUp].Pos(), 1)
				}
				sweep(t, fmt.Sprintf("detector E1 plain E%d S2", circuit.gap), l, build, func(t *testing.T, w *testkit.World, track []railphysics.Piece, c *cart.Cart) {
					points := track[1+circuit.gap]
					cross(w, c, points)
					if c.Position()[2] > float64(points.Z) {
						t.Errorf("it is at %v, not on the north arm", c.Position())
					}
				})
			})
		}
	}
}

func TestDetectorLightsTheActivatorAhead(t *testing.T) {
	testkit.SkipShort(t)
	primes := func(t *testing.T, w *testkit.World, track []railphysics.Piece, c *cart.Cart) {
		// The slowest cart may take longer than the signal lasts.
		cross(w, c, track[3])
		if !c.Primed() && (c.Speed() > 0.2 || w.Block(track[0].Pos()).(rail.Detector).On) {
			t.Errorf("it reached %v unlit", c.Position())
		}
	}
	eachWiring(t, func(t *testing.T, circuit wiring, side int) {
		build := func(w *testkit.World, track []railphysics.Piece) { circuit.lay(w, track[runUp].Pos(), side) }
		sweep(t, fmt.Sprintf("detector E1 plain E%d idle E1 plain E8", circuit.gap), bare(cart.TNT), build, primes)
	})
	t.Run("through the bed", func(t *testing.T) {
		sweep(t, "detector E1 idle D1 plain E8", bare(cart.TNT), nil, primes)
	})
}

func TestDetectorReleasesTheBrakeAhead(t *testing.T) {
	testkit.SkipShort(t)
	eachWiring(t, func(t *testing.T, circuit wiring, side int) {
		build := func(w *testkit.World, track []railphysics.Piece) { circuit.lay(w, track[runUp].Pos(), side) }
		sweep(t, fmt.Sprintf("detector E1 plain E%d brake E1 plain E12", circuit.gap), lit(3), build, func(t *testing.T, w *testkit.World, track []railphysics.Piece, c *cart.Cart) {
			w.Step(1)
			cruise := c.Speed()
			w.Until(100, func() bool {
				if c.Speed() < 0.8*cruise {
					t.Fatalf("it slowed from %.3f to %.3f", cruise, c.Speed())
				}
				return c.Position()[0] > float64(track[4].X)
			})
		})
	})
}

func TestWaitingForASignalCostsATrainNothing(t *testing.T) {
	eachWiring(t, func(t *testing.T, circuit wiring, side int) {
		w := newWorld(t)
		section := fmt.Sprintf("detector E1 plain E%d idle E1 plain E7 ", circuit.gap)
		track := w.Lay("copper E70 " + section + section + section + section + "E60")
		for _, p := range track {
			if _, ok := w.Block(p.Pos()).(rail.Detector); ok {
				circuit.lay(w, p.Pos(), side)
			}
		}
		train := w.Train(track[6], testkit.Minecarts(3)...)
		twin := w.Train(w.LayAt(testkit.Origin.Add(cube.Pos{0, 0, 6}), "copper E170")[6], testkit.Minecarts(3)...)
		for range 110 {
			w.Step(1)
			for i, c := range train.Trailers() {
				near(t, "the gap before a trailer", train.Carts()[i].Position()[0]-c.Position()[0], railphysics.Spacing)
			}
		}
		near(t, "distance", train.Locomotive().Position()[0], twin.Locomotive().Position()[0])
		near(t, "trailers", float64(len(train.Trailers())), 3)
	})
}

func TestOneRailCurbsALooseCart(t *testing.T) {
	for _, kind := range []string{"boost", "activator", "idle"} {
		t.Run(kind, func(t *testing.T) {
			sweep(t, kind+" E1 plain E8", empty, nil, func(t *testing.T, w *testkit.World, track []railphysics.Piece, c *cart.Cart) {
				cross(w, c, track[0])
				if c.Speed() > 0.461 || c.Speed() < 0.15 {
					t.Errorf("it left at %.3f", c.Speed())
				}
			})
		})
	}
}

func TestOneBrakeRailStopsALooseCart(t *testing.T) {
	for name, track := range map[string]string{"alone": "E2 brake E1 plain E8", "after a detector": "detector E1 plain E1 brake E1 plain E8"} {
		t.Run(name, func(t *testing.T) {
			sweep(t, track, empty, nil, func(t *testing.T, w *testkit.World, track []railphysics.Piece, c *cart.Cart) {
				cross(w, c, track[2])
				if c.Speed() != 0 || testkit.Body(c).Piece != track[2] {
					t.Errorf("it is at %v, doing %.3f", c.Position(), c.Speed())
				}
			})
		})
	}
}

func TestRailActsOnACartThatLandsOnIt(t *testing.T) {
	sweep(t, "G1 idle E1 plain E8", empty, nil, func(t *testing.T, w *testkit.World, track []railphysics.Piece, c *cart.Cart) {
		cross(w, c, track[0])
		if c.Speed() > 0.401 {
			t.Errorf("it left at %.3f", c.Speed())
		}
	})
}

// plant grows a cactus at pos.
func plant(w *testkit.World, pos cube.Pos) {
	w.Do(func(tx *world.Tx) {
		tx.SetBlock(pos.Side(cube.FaceDown), block.Sand{}, terrain.Quiet)
		tx.SetBlock(pos, block.Cactus{}, terrain.Quiet)
	})
}

func TestCactusBreaksACartThatTouchesIt(t *testing.T) {
	breaks := func(_ *testing.T, w *testkit.World, _ []railphysics.Piece, c *cart.Cart) { w.Until(60, c.Dead) }
	beyond := func(track []railphysics.Piece, x, y, z int) cube.Pos {
		return track[runUp].Pos().Add(cube.Pos{x, y, z})
	}
	for name, l := range map[string]load{"loose": empty, "train": lit(3)} {
		t.Run(name+" at the end of the track", func(t *testing.T) {
			sweep(t, "E1", l, func(w *testkit.World, track []railphysics.Piece) { plant(w, beyond(track, 1, 0, 0)) }, breaks)
		})
		t.Run(name+" beyond a gap", func(t *testing.T) {
			sweep(t, "E1", l, func(w *testkit.World, track []railphysics.Piece) { plant(w, beyond(track, 2, 0, 0)) }, breaks)
		})
	}
	t.Run("from above", func(t *testing.T) {
		w := newWorld(t)
		plant(w, cube.Pos{0, 64, 0})
		w.Until(60, thrown(w, empty, mgl64.Vec3{0.9, 66, 1.3}).Dead)
	})
	t.Run("but not one that passes", func(t *testing.T) {
		build := func(w *testkit.World, track []railphysics.Piece) { plant(w, beyond(track, 1, 0, 1)) }
		sweep(t, "E1 G1 E8", empty, build, func(t *testing.T, w *testkit.World, track []railphysics.Piece, c *cart.Cart) {
			cross(w, c, track[1])
			if c.Health() != c.MaxHealth() {
				t.Error("it was hurt")
			}
		})
	})
}
