package locomotive_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

func TestDerailedTrainBurnsNothingUntilItIsPutBack(t *testing.T) {
	l := testkit.NewLine(t, "copper E14")
	l.Pave(l.Track, 30, block.Stone{})
	l.InEachPhase(func(phase float64) {
		train := l.RunningAt(11, 2, 1.2, phase)
		l.Until(40, func() bool { return testkit.Derailed(train) })
		fuel := train.Fire().Fuel
		l.Step(20)
		l.Do(func(*world.Tx) { train.Locomotive().SetSpeed(0.3) })
		l.Step(2)
		if !testkit.Derailed(train) || train.Fire().Fuel != fuel {
			t.Fatalf("a derailed train with %v became %+v", fuel, train.Summary())
		}
		l.Do(func(tx *world.Tx) { train.Locomotive().Teleport(tx, l.Track[1].At(0.5)) })
		l.Step(5)
		if train.Summary().Status != locomotive.Running || train.Fire().Fuel >= fuel || train.Locomotive().Speed() < 0.1 {
			t.Fatalf("back on the rails it is %+v", train.Summary())
		}
	})
}

func TestDerailedTrainGoesOnWhenARailIsLaidUnderIt(t *testing.T) {
	l := testkit.NewLine(t, "E4")
	l.Pave(l.Track, 4, block.Stone{})
	train := l.TrainAt(1, 0)
	l.Until(60, func() bool { return testkit.Derailed(train) })
	l.LayAt(cube.PosFromVec3(train.Locomotive().Position()), "E20")
	l.Step(10)
	if train.Summary().Status != locomotive.Running || train.Locomotive().Speed() < 0.1 {
		t.Errorf("with a rail under it, it is %+v", train.Summary())
	}
}

func TestTrainThatSlidesAcrossAGapIsNotDerailed(t *testing.T) {
	l := testkit.NewLine(t, "copper E14 G3 E80")
	l.Pave(l.Track[:14], 3, block.PackedIce{})
	l.InEachPhase(func(phase float64) {
		train := l.RunningAt(11, 7, 1.2, phase)
		for range 30 {
			l.Step(1)
			if testkit.Derailed(train) {
				t.Fatalf("in mid-jump it is %+v", train.Summary())
			}
		}
	})
}

func TestDerailedTrainSaysSoWithNobodyNear(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := testkit.Open(t, testkit.NewTrains(t), world.Config{ChunkUnloadInterval: 20 * time.Second}, "")
		track := w.Lay("E4")
		w.Pave(track, 4, block.Stone{})
		w.Train(track[1])
		for unloaded, wait := range []time.Duration{10 * time.Second, time.Minute} {
			time.Sleep(wait)
			w.Do(func(tx *world.Tx) {
				if s, stats := w.Trains.List(tx)[0], w.Trains.Stats(tx); s.Status != locomotive.Derailed || stats.Unloaded != unloaded {
					t.Errorf("with %d carts unloaded, want %d, the train is %v", stats.Unloaded, unloaded, s.Status)
				}
			})
		}
	})
}
