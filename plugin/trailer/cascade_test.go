package trailer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
	"github.com/go-gl/mathgl/mgl64"
)

func TestFullTrainHoldsSpeedAndSpacing(t *testing.T) {
	for name, track := range map[string]string{
		"S-bends":  "S1 E1 N1 E1 S1 E1 N1 E1 S1 E1 S1 E1 S1 E1",
		"hairpins": "S1 W3 S1 E3 S1 W1 S1 E1",
		"hills":    "U1 D1 U3 D3 D2 U2 E1 U1 S1 D1 E1",
	} {
		t.Run(name, func(t *testing.T) {
			l := testkit.NewLine(t, "copper E14 "+track+" E60")
			l.InEachPhase(func(phase float64) {
				train := l.RunningAt(11, 7, 1.2, phase)
				for range 35 {
					before := l.Reading(train.Locomotive())
					l.Step(1)
					l.WantNear("a tick's run", l.Reading(train.Locomotive())-before, 1.2)
					l.WantSpaced(train)
					for _, c := range train.Trailers() {
						l.WantNear("a trailer's speed", c.Speed(), 1.2)
						if p, _ := testkit.Body(c).Forward(); !slices.Contains(l.Track, p) {
							t.Fatalf("the trailer at %v faces %v", c.Position(), c.Rotation())
						}
					}
				}
				l.WantNear("the number of trailers", float64(len(train.Trailers())), 7)
			})
		})
	}
}

func TestCartAheadIsPushedAndNotFlung(t *testing.T) {
	for _, track := range []string{"E1", "S4 E1", "U2 E1 D2"} {
		l := testkit.NewLine(t, "copper E16 "+track+" E120")
		l.InEachPhase(func(phase float64) {
			train, loose := l.RunningAt(11, 7, 1.2, phase), l.CartsAt(15)[0]
			for range 60 {
				l.Step(1)
				l.WantSpaced(train)
				if lead := l.Reading(loose) - l.Reading(train.Locomotive()); lead < railphysics.Width-testkit.Tolerance || loose.Speed() > 1.6 {
					t.Fatalf("%s: the loose cart is %.3f ahead, doing %.3f", track, lead, loose.Speed())
				}
			}
			l.WantFree(loose)
			if l.Reading(loose) < 26 {
				t.Fatalf("%s, phase %.2f: the loose cart got only to %v", track, phase, l.Reading(loose))
			}
		})
	}
}

func TestWhatStopsATrainLeavesItSpaced(t *testing.T) {
	for name, obstruct := range map[string]func(l *testkit.Line) (nose float64){
		"wall":          func(*testkit.Line) float64 { return 24 },
		"trapped cart":  func(l *testkit.Line) float64 { l.CartsAt(23); return 24 - railphysics.Width },
		"another train": func(l *testkit.Line) float64 { l.StandingAt(23, 2); return 20.5 - railphysics.HalfWidth },
	} {
		t.Run(name, func(t *testing.T) {
			l := testkit.NewLine(t, "copper E25", testkit.NoKeepDistance)
			l.Put(l.Track[24].Pos(), block.Stone{})
			l.InEachPhase(func(phase float64) {
				nose, train := obstruct(l), l.RunningAt(11, 7, 1.2, phase)
				carts := train.Trailers()
				l.Step(80)
				l.WantNear("the reading at the nose", l.Reading(train.Locomotive())+railphysics.HalfWidth, nose)
				l.WantCoupled(train, carts...)
				l.WantSpaced(train)
			})
		})
	}
}

func TestTrailerSnapsFromFourBlocks(t *testing.T) {
	for _, speed := range []float64{0, 1.6} {
		for _, lag := range []float64{3.9, 4.1} {
			t.Run(fmt.Sprint(lag, " behind at ", speed), func(t *testing.T) {
				l := testkit.NewLine(t, "copper E160")
				train := l.RunningAt(20, 3, speed, 1)
				if speed == 0 {
					train.Locomotive().SetSpeed(0)
					l.Do(train.Stop)
				}
				l.Step(1)
				carts := train.Trailers()
				l.Shift(carts[2], -lag)
				l.Shift(carts[1], -lag)
				l.Step(2)
				l.WantCoupled(train, carts...)
				if lag < 4 {
					l.WantSpaced(train)
					return
				}
				// Each straggler is sent on at the locomotive's speed, less its own drag.
				l.WantNear("a straggler's speed", carts[2].Speed(), speed*0.975)
				l.Step(58)
				l.WantCoupled(train, carts...)
				l.Step(1)
				l.WantCoupled(train, carts[0])
				l.WantFree(carts[1:]...)
				if l.Told.Reasons[0] != trailer.Orphaned {
					t.Errorf("uncoupled as %v", l.Told.Reasons)
				}
			})
		}
	}
}

func TestTrailersQueueAtAWallBuiltInTheTrain(t *testing.T) {
	for name, tc := range map[string]struct {
		track string
		wall  cube.Pos
	}{
		"on the level": {"copper E120", cube.Pos{}},
		"over a climb": {"copper E20 U1 E99", cube.Pos{0, 1}},
		"over a fall":  {"copper E20 D1 E99", cube.Pos{0, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			l := testkit.NewLine(t, tc.track)
			wall := l.Track[20].Pos().Add(tc.wall)
			was := l.Block(wall)
			l.InEachPhase(func(phase float64) {
				l.Put(wall, was)
				train := l.RunningAt(20, 7, 1.2, phase)
				carts := train.Trailers()
				l.Step(1)
				l.Put(wall, block.Stone{})
				behind := slices.DeleteFunc(slices.Clone(carts), func(c *cart.Cart) bool { return l.Reading(c) >= 20 })
				limit := max(20-railphysics.HalfWidth, l.Reading(behind[0]))
				for range 70 {
					l.Step(1)
					l.WantApart(behind)
					if l.Reading(behind[0]) > limit+testkit.Tolerance {
						t.Fatalf("phase %.2f: a trailer is at %.3f, in or past the wall", phase, l.Reading(behind[0]))
					}
				}
				l.WantFree(behind...)
			})
		})
	}
}

func TestTrailerIsNotSnappedThroughAStranger(t *testing.T) {
	l := testkit.NewLine(t, "E20")
	train := l.StandingAt(10, 1)
	c := train.Trailers()[0]
	l.Step(1)
	l.Shift(c, -3)
	stranger := l.Cart(cart.Furnace, l.Track[8])
	l.Step(100)
	l.WantNear("the reading of the trailer", l.Reading(c), 6)
	l.Do(stranger.Remove)
	l.Step(1)
	l.WantCoupled(train, c)
	l.WantSpaced(train)
}

func TestTrailersAreNotSpreadOffTheEnd(t *testing.T) {
	l := testkit.NewLine(t, "E30")
	carts, train := l.CartsAt(2, 1, 0), l.StandingAt(3, 0)
	l.Step(100)
	l.WantCoupled(train, carts...)
	l.WantNear("the reading of the last trailer", l.Reading(carts[2]), 0.5)
	l.WantApart(train.Carts())
	l.Start(train)
	l.Step(20)
	l.WantSpaced(train)
}

func TestTrailersTakeTheLocomotivesBranch(t *testing.T) {
	l := testkit.NewLine(t, "copper E20 S50")
	points := l.Track[20].Pos()
	l.LayAt(points.Side(cube.FaceNorth), "copper N9")
	l.InEachPhase(func(phase float64) {
		l.Put(points, rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: railphysics.SouthWest}))
		train := l.RunningAt(15, 7, 1.2, phase)
		carts := train.Trailers()
		l.Until(20, func() bool { return l.Reading(carts[0]) > 20.7 })
		l.Put(points, rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: railphysics.NorthWest}))
		for range 15 {
			l.Step(1)
			l.WantSpaced(train)
		}
		l.WantCoupled(train, carts...)
	})
}

func TestNoJunctionTurnsATrainRound(t *testing.T) {
	centre := cube.Pos{0, 64, 0}
	// The missing arm of a T junction, or none for a crossroads.
	for _, missing := range []string{"N", "S", "W", "E", ""} {
		l := testkit.NewLine(t, "")
		var arms [][]railphysics.Piece
		for d, letter := range []string{cube.North: "N", cube.South: "S", cube.West: "W", cube.East: "E"} {
			if letter != missing {
				arms = append(arms, l.LayAt(centre.Side(cube.Direction(d).Face()), "copper "+letter+"24"))
			}
		}
		l.Put(centre.Side(cube.FaceDown), block.Copper{})
		for shape := range railphysics.NorthEast + 1 {
			a, b := shape.Ends()
			if shape.Sloped() || l.Block(centre.Side(a.Face())) == (block.Air{}) || l.Block(centre.Side(b.Face())) == (block.Air{}) {
				continue
			}
			l.Put(centre, rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: shape}))
			for _, arm := range arms {
				train := l.Train(arm[3].Reverse(), cart.Minecart, cart.Minecart)
				carts := train.Trailers()
				train.Locomotive().SetSpeed(1.7)
				l.Step(8)
				l.WantCoupled(train, carts...)
				for _, c := range train.Carts() {
					p, _ := testkit.Body(c).Forward()
					if out := c.Position().Sub(centre.Vec3Middle()); !c.OnRails() || p.Out() == arm[0].Out() || c.Velocity().Dot(out.Normalize()) < 1.69 {
						t.Fatalf("shape %d without %q, from the %v: a cart is at %v doing %v", shape, missing, arm[0].Out(), out, c.Velocity())
					}
				}
				l.Clear()
			}
		}
	}
}

func TestEveryCellActsAtTopSpeed(t *testing.T) {
	const first, cells = 20, 12
	t.Run("locomotive", func(t *testing.T) {
		l := testkit.NewLine(t, fmt.Sprint("copper E20 detector E", cells, " plain E30"), testkit.NoSpeedPenalty)
		l.RunningAt(15, 0, 2, 0.3)
		l.Step(12)
		for _, p := range l.Track[first : first+cells] {
			if !l.Block(p.Pos()).(rail.Detector).On {
				t.Errorf("the detector at %v is off", p.Pos())
			}
		}
	})
	t.Run("trailers", func(t *testing.T) {
		l := testkit.NewLine(t, "copper E20 activator E1 plain E4 S1 E1 S1 E50", testkit.NoSpeedPenalty)
		chest := l.Track[26].Pos().Side(cube.FaceUp)
		l.InEachPhase(func(phase float64) {
			l.Put(chest, block.NewChest())
			l.Put(l.Track[22].Pos(), rail.New(railphysics.Rail{Kind: railphysics.Activator, Shape: railphysics.EastWest}))
			train := l.Train(l.Track[15], cart.TNT, cart.Hopper, cart.TNT, cart.TNT)
			l.Do(func(tx *world.Tx) {
				_, _ = tx.Block(chest).(block.Chest).Inventory(tx, chest).AddItem(item.NewStack(item.Apple{}, 1))
			})
			for _, speed := range append([]float64{2 * phase}, slices.Repeat([]float64{2}, 14)...) {
				train.Locomotive().SetSpeed(speed)
				l.Step(1)
			}
			for i, c := range train.Trailers() {
				if c.Kind() == cart.Hopper {
					l.WantCargo(c, item.NewStack(item.Apple{}, 1))
					l.Stock(c, item.Stack{})
				} else if !c.Primed() {
					t.Fatalf("phase %.2f: trailer %d missed the activator", phase, i)
				}
			}
		})
	})
}

// single is a structure of one block.
type single struct{ world.Block }

func (single) Dimensions() [3]int { return [3]int{1, 1, 1} }
func (s single) At(int, int, int, func(x, y, z int) world.Block) (world.Block, world.Liquid) {
	return s.Block, nil
}

func TestChangedBlockCountsInTheNextTick(t *testing.T) {
	curve := rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: railphysics.SouthWest})
	for way, set := range map[string]func(l *testkit.Line, pos cube.Pos, b world.Block){
		"with updates":    (*testkit.Line).Set,
		"without updates": (*testkit.Line).Put,
		"in a structure": func(l *testkit.Line, pos cube.Pos, b world.Block) {
			l.Do(func(tx *world.Tx) { tx.BuildStructure(pos, single{b}) })
		},
	} {
		// The locomotive is in the middle of its cell, doing 1 a tick.
		for name, tc := range map[string]struct {
			offset  cube.Pos
			block   world.Block
			move    mgl64.Vec3
			onRails bool
		}{
			"nothing":      {cube.Pos{0, 5}, block.Stone{}, mgl64.Vec3{1}, true},
			"rail removed": {cube.Pos{1}, block.Air{}, mgl64.Vec3{1}, false},
			"wall":         {cube.Pos{1}, block.Stone{}, mgl64.Vec3{0.01}, true},
			"points":       {cube.Pos{1}, curve, mgl64.Vec3{0.8536, 0, 0.3536}, true},
			"copper aged":  {cube.Pos{0, -1}, block.Copper{Oxidation: block.WeatheredOxidation()}, mgl64.Vec3{0.9}, true},
		} {
			t.Run(name+" "+way, func(t *testing.T) {
				l := testkit.NewLine(t, "exposed E30", testkit.NoSpeedPenalty)
				loco := l.TrainAt(5, 2).Locomotive()
				loco.SetSpeed(1)
				l.Step(5)
				before := loco.Position()
				set(l, l.Track[10].Pos().Add(tc.offset), tc.block)
				l.Step(1)
				if got := loco.Position().Sub(before); got.Sub(tc.move).Len() > testkit.Tolerance || loco.OnRails() != tc.onRails {
					t.Errorf("moved %v, on rails %v; want %v, %v", got, loco.OnRails(), tc.move, tc.onRails)
				}
			})
		}
		t.Run("rail removed under a trailer "+way, func(t *testing.T) {
			l := testkit.NewLine(t, "E9")
			c := l.StandingAt(5, 2).Trailers()[1]
			l.Step(5)
			set(l, l.Track[2].Pos(), block.Air{})
			l.Step(1)
			if c.OnRails() {
				t.Error("the trailer is still on a rail")
			}
		})
	}
}
