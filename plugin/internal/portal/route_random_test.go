package portal_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// withTrain runs f with the train that has an ID, in whichever world it is.
func (r *realm) withTrain(id int64, f func(tx *world.Tx, train *locomotive.Train)) {
	for _, w := range []*testkit.World{r.overworld, r.nether} {
		w.Do(func(tx *world.Tx) {
			if train, ok := w.Trains.Train(tx, id); ok {
				f(tx, train)
			}
		})
	}
}

func TestLineThroughPortalsRecoversFromAnything(t *testing.T) {
	// In the first a train keeps to the single line. In the second, one calls just short of a portal.
	seeds := []int{3, 33}
	for seed := range testkit.Length(0, 0, 60) {
		seeds = append(seeds, 100+seed)
	}
	testkit.SkipShort(t)
	for _, seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, r := rand.New(rand.NewPCG(uint64(seed), 3)), newRealm(t)
			r.shortcut()
			loop(r.overworld, 25, 45)
			loop(r.overworld, 875, 895)
			station(r.overworld, 55, "Gate")
			station(r.nether, 80, "Fortress")
			trains := []*locomotive.Train{mail(r.overworld, 10, cube.East), mail(r.overworld, 910, cube.West)}
			if random.IntN(3) > 0 {
				loop(r.nether, 40, 60)
				trains = append(trains, mail(r.nether, 52, cube.East))
			}
			r.survey()
			r.step(1)
			retime := func(tx *world.Tx, train *locomotive.Train) {
				stops := []string{"West", "Gate", "Fortress", "East"}
				random.Shuffle(len(stops), func(i, j int) { stops[i], stops[j] = stops[j], stops[i] })
				if err := r.overworld.Trains.SetTimetable(tx, train.ID(), strings.Join(stops[:2], ";")); err != nil {
					t.Error(err)
				}
			}
			start := func(tx *world.Tx, train *locomotive.Train) {
				train.SetFuel(tx, locomotive.MaxFuel)
				train.Start(tx)
			}
			for _, train := range trains {
				r.withTrain(train.ID(), retime)
			}
			for range 12 {
				r.step(random.IntN(400))
				switch id := trains[random.IntN(len(trains))].ID(); random.IntN(5) {
				case 0:
					r.withTrain(id, func(tx *world.Tx, train *locomotive.Train) { train.Stop(tx) })
				case 1:
					r.withTrain(id, start)
				case 2:
					r.withTrain(id, retime)
				case 3:
					r.open(world.Config{Synchronous: true})
				}
			}
			for _, train := range trains {
				r.withTrain(train.ID(), start)
			}
			clear(r.calls)
			r.until(15000, "each train has called three times", func() bool {
				return !slices.ContainsFunc(trains, func(train *locomotive.Train) bool { return len(r.calls[train.ID()]) < 3 })
			})
			if r.partings > 0 {
				t.Errorf("%d trailers came off", r.partings)
			}
		})
	}
}
