package locomotive_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

func TestTrainClearsJumps(t *testing.T) {
	testkit.SkipShort(t)
	for _, tc := range []struct {
		track    string
		trailers int
		speed    float64
	}{
		{"copper E14 G1", 7, 1.2},
		{"copper E14 G3", 7, 1.2},
		{"copper E14 G2 E2 G2", 7, 1.2},
		{"copper E14 G5", 1, 1.8},
		{"copper E14 G6 V2", 7, 1.2},
		{"copper E14 U1 G12", 7, 1.2},
		{"copper E14 U2 G5 D2", 7, 1.2},
		{"exposed E14 D1 G1 V3", 7, 0.6},
		{"weathered E14 U1 G2", 7, 0.3},
		{"E14 G1 V1", 7, 0.24},
		{"E14 G1", 7, 0.24},
	} {
		t.Run(tc.track, func(t *testing.T) {
			l := testkit.NewLine(t, tc.track+" E160")
			l.InEachPhase(func(phase float64) {
				train := l.RunningAt(11, tc.trailers, tc.speed, phase)
				carts, flew := train.Trailers(), false
				for range 85 {
					l.Step(1)
					flew = flew || !carts[0].OnRails()
					l.WantApart(train.Carts())
					l.WantNear("the last trailer's speed", carts[len(carts)-1].Speed(), tc.speed)
				}
				l.WantCoupled(train, carts...)
				l.WantSpaced(train)
				if !flew && tc.speed < 1 {
					t.Fatal("the train never left the rails")
				}
			})
		})
	}
}

func TestJumpThatTheLocomotiveJustClearsLeavesTheTrainWhole(t *testing.T) {
	for track, speed := range map[string]float64{"copper E14 G5": 1.2, "exposed E14 G3": 0.6, "exposed E14 U1 G16": 0.6} {
		t.Run(track, func(t *testing.T) {
			l, cleared := testkit.NewLine(t, track+" E99"), 0
			l.InEachPhase(func(phase float64) {
				train := l.RunningAt(11, 7, speed, phase)
				carts := train.Trailers()
				l.Step(70)
				if train.Locomotive().OnRails() {
					cleared++
					l.WantCoupled(train, carts...)
					l.WantSpaced(train)
				}
			})
			if cleared == 0 {
				t.Error("the locomotive never got across")
			}
		})
	}
}

func TestTrainSlowsOnlyOnceItsTailHasLanded(t *testing.T) {
	testkit.SkipShort(t)
	for name, tc := range map[string]struct {
		beyond string
		// inFlight is done to the train while its locomotive is over the gap.
		inFlight func(*locomotive.Train, *world.Tx)
		speed    float64
	}{
		"a slower bed":  {"stone", nil, 0.24},
		"a slow corner": {"oxidised E6 S2", nil, 0.15},
		"brake rails":   {"brake E20 plain", nil, 0},
		"a stop":        {"", (*locomotive.Train).Stop, 0},
		"no more fuel":  {"", func(t *locomotive.Train, tx *world.Tx) { t.SetFuel(tx, 0) }, 0},
	} {
		for _, gap := range []string{"G3", "G10 V2"} {
			t.Run(name+" after "+gap, func(t *testing.T) {
				l := testkit.NewLine(t, "copper E14 "+gap+" "+tc.beyond+" E99")
				l.InEachPhase(func(phase float64) {
					train := l.RunningAt(11, 7, 1.2, phase)
					carts, loco := train.Trailers(), train.Locomotive()
					l.Until(10, func() bool { return !loco.OnRails() })
					if tc.inFlight != nil {
						l.Do(func(tx *world.Tx) { tc.inFlight(train, tx) })
					}
					l.Step(85)
					l.WantCoupled(train, carts...)
					l.WantSpaced(train)
					l.WantNear("its speed in the end", loco.Speed(), tc.speed)
				})
			})
		}
	}
}

func TestPoweredRailsAfterJumpsAddNoMoreThanUsual(t *testing.T) {
	l := testkit.NewLine(t, "E30 "+strings.Repeat("G1 "+strings.Repeat("plain E1 boost E1 ", 4)+"plain E1 ", 5)+"E90")
	train := l.TrainAt(12, 7)
	for range 400 {
		l.Step(1)
		if train.Locomotive().Speed() > 0.24+2*0.06+testkit.Tolerance {
			t.Fatalf("it is doing %.2f on stone", train.Locomotive().Speed())
		}
	}
}

func TestTrainStopsThoughItIsAlwaysOverAGap(t *testing.T) {
	l := testkit.NewLine(t, "E30 "+strings.Repeat("G1 E9 ", 30))
	train := l.TrainAt(12, 7)
	loco := train.Locomotive()
	l.Until(300, func() bool { return loco.Position().X() > 70 && loco.OnRails() })
	l.Do(train.Stop)
	from := loco.Position().X()
	l.Step(200)
	if loco.Speed() > 0 || loco.Position().X()-from > 18 {
		t.Errorf("%.1f blocks after being stopped it is %+v", loco.Position().X()-from, train.Summary())
	}
}

func TestTrainSlidesOverIceOntoRails(t *testing.T) {
	l := testkit.NewLine(t, "copper E14 G10 E90")
	for x := range 10 {
		l.Put(l.Track[13].Pos().Add(cube.Pos{x + 1, -1}), block.PackedIce{})
	}
	l.InEachPhase(func(phase float64) {
		train := l.RunningAt(11, 7, 1.2, phase)
		carts := train.Trailers()
		l.Step(50)
		l.WantCoupled(train, carts...)
		l.WantSpaced(train)
	})
}

func TestTrainThatRunsOffTheEndShedsWhatStalls(t *testing.T) {
	l := testkit.NewLine(t, "copper E14")
	for x := range 30 {
		l.Put(l.Track[13].Pos().Add(cube.Pos{x + 1, -1}), block.Stone{})
	}
	l.InEachPhase(func(phase float64) {
		train := l.RunningAt(11, 7, 1.2, phase)
		carts := slices.Clone(train.Carts())
		for range 30 {
			l.Step(1)
			l.WantApart(carts)
		}
		l.WantFree(carts[1:]...)
		if l.Told.Reasons[0] != trailer.Stalled || train.Summary().Status != locomotive.Derailed {
			t.Fatalf("%v, and uncoupled as %v", train.Summary().Status, l.Told.Reasons)
		}
	})
}
