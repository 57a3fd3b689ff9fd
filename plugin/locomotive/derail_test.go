package locomotive_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// pave lays ground beyond the end of track, which runs east.
func pave(w *testkit.World, track []railphysics.Piece, length int, ground world.Block) {
	for x := range length {
		w.Set(track[len(track)-1].Pos().Add(cube.Pos{x + 1, -1}), ground)
	}
}

func derailed(train *locomotive.Train) bool { return train.Summary().Status == locomotive.Derailed }

func TestDerailedTrainBurnsNothingUntilItIsPutBack(t *testing.T) {
	l := newLine(t, "copper E14")
	pave(l.World, l.track, 30, block.Stone{})
	l.phases(func(phase float64) {
		train := l.running(11, 2, 1.2, phase)
		l.Until(40, func() bool { return derailed(train) })
		fuel := train.Fire().Fuel
		l.Step(20)
		l.Do(func(*world.Tx) { train.Locomotive().SetSpeed(0.3) })
		if l.Step(2); !derailed(train) || train.Fire().Fuel != fuel {
			t.Fatalf("a derailed train with %v became %+v", fuel, train.Summary())
		}
		l.Do(func(tx *world.Tx) { train.Locomotive().Teleport(tx, l.track[1].At(0.5)) })
		if l.Step(5); train.Summary().Status != locomotive.Running || train.Fire().Fuel >= fuel || train.Locomotive().Speed() < 0.1 {
			t.Fatalf("back on the rails it is %+v", train.Summary())
		}
	})
}

func TestDerailedTrainGoesOnWhenARailIsLaidUnderIt(t *testing.T) {
	l := newLine(t, "E4")
	pave(l.World, l.track, 4, block.Stone{})
	train := l.train(1, 0)
	l.Until(60, func() bool { return derailed(train) })
	l.LayAt(cube.PosFromVec3(train.Locomotive().Position()), "E20")
	if l.Step(10); train.Summary().Status != locomotive.Running || train.Locomotive().Speed() < 0.1 {
		t.Errorf("with a rail under it, it is %+v", train.Summary())
	}
}

func TestTrainThatSlidesAcrossAGapIsNotDerailed(t *testing.T) {
	l := newLine(t, "copper E14 G3 E80")
	pave(l.World, l.track[:14], 3, block.PackedIce{})
	l.phases(func(phase float64) {
		train := l.running(11, 7, 1.2, phase)
		for range 30 {
			if l.Step(1); derailed(train) {
				t.Fatalf("in mid-jump it is %+v", train.Summary())
			}
		}
	})
}

func TestDerailedTrainSaysSoWithNobodyNear(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := testkit.Open(t, testkit.NewTrains(t), world.Config{ChunkUnloadInterval: 20 * time.Second}, "")
		track := w.Lay("E4")
		pave(w, track, 4, block.Stone{})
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

func TestRidersAreToldOnceOfADerailment(t *testing.T) {
	s := testkit.NewServer(t)
	w := s.Overworld
	track := w.LayAt(testkit.Origin.Add(cube.Pos{-8, 0, 0}), "copper E12")
	pave(w, track, 8, block.Stone{})
	riders := []testkit.Bot{s.Join("Alex"), s.Join("Sam")}
	var train *locomotive.Train
	w.Do(func(tx *world.Tx) {
		train, _ = s.Trains.SpawnTrain(tx, track[6].Pos(), cube.East, testkit.Minecarts(3)...)
	})
	for i, b := range riders {
		b.Do(func(_ *world.Tx, p *player.Player) { train.Trailers()[2*i].Board(p) })
	}
	w.Do(func(tx *world.Tx) { train.SetFuel(tx, time.Minute) })
	w.Await("the derailment", func(*world.Tx) bool { return derailed(train) })

	var until int64
	w.Do(func(tx *world.Tx) {
		train.Locomotive().SetSpeed(0.1)
		until = tx.CurrentTick() + 10
	})
	w.Await("a nudge to die away", func(tx *world.Tx) bool { return tx.CurrentTick() > until })
	for _, b := range riders {
		b.Must(b.Sync(testkit.Context(t)))
		told := 0
		for _, m := range b.View().Messages {
			if strings.Contains(m.Text, "derailed") {
				told++
			}
		}
		if told != 1 {
			t.Errorf("a rider was told %d times: %v", told, b.View().Messages)
		}
	}
}
