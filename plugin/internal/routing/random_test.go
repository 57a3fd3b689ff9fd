package routing_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
)

var seeds = flag.Int("seeds", 3, "how many random railways to run")

// randomLine lays a line with a loop for each of some trains, on any bed, with branches to the north.
// It returns its stations, and places where a train fits.
func (r *railway) randomLine(rng *rand.Rand, trains int) (stations []string, berths []int) {
	length := 60*trains + 40
	r.line(0, 0, fmt.Sprintf("%s E%d", []string{"stone", "copper", "oxidised"}[rng.IntN(3)], length))
	r.station(1, -1, "A")
	r.station(length-2, -1, "B")
	stations = []string{"A", "B"}
	for i := range trains {
		from, name := 30+60*i, fmt.Sprint("S", i)
		to := from + 15 + rng.IntN(12)
		r.loop(from, to, 2+rng.IntN(4))
		berths = append(berths, from+13)
		switch rng.IntN(3) {
		case 0:
			r.station(from+1+rng.IntN(13), -1, name)
		case 1:
			x, rails := to+2+rng.IntN(25), 3+rng.IntN(25)
			r.line(x, -1, fmt.Sprint("N", rails))
			r.station(x+1, -rails, name)
		default:
			r.station(to+2+rng.IntN(25), 1, name)
		}
		stations = append(stations, name)
	}
	return stations, berths
}

func TestRandomRailwayRecoversFromAnything(t *testing.T) {
	testkit.SkipShort(t)
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rng, r := rand.New(rand.NewPCG(uint64(seed), 7)), newRailway(t)
			stations, berths := r.randomLine(rng, 2+rng.IntN(3))
			timetable := func() string {
				rng.Shuffle(len(stations), func(i, j int) { stations[i], stations[j] = stations[j], stations[i] })
				return strings.Join(stations[:2+rng.IntN(2)], "; ")
			}
			for _, x := range berths {
				r.add(x, 0, east, rng.IntN(8), timetable())
			}
			missing := map[cube.Pos]world.Block{}
			for range 25 {
				r.run(rng.IntN(200))
				s := r.trains[rng.IntN(len(r.trains))]
				switch rng.IntN(8) {
				case 0:
					r.Do(s.Stop)
				case 1:
					r.Do(func(tx *world.Tx) { s.Start(tx) })
				case 2:
					r.Do(func(tx *world.Tx) { s.Turn(tx) })
				case 3:
					r.route(s, timetable())
				case 4:
					r.restart()
				case 5:
					x := 10 + rng.IntN(60*len(berths))
					near := slices.ContainsFunc(r.trains, func(s *service) bool { return max(s.cell().X()-x, x-s.cell().X()) < 20 })
					if _, gone := missing[at(x, 0)]; !near && !gone && len(missing) == 0 {
						missing[at(x, 0)] = r.Block(at(x, 0))
						r.Set(at(x, 0), nil)
					}
				case 6:
					r.mend(missing)
				}
			}
			r.mend(missing)
			for _, s := range r.trains {
				r.Do(func(tx *world.Tx) { s.Start(tx) })
			}
			for _, s := range r.trains {
				calls := len(s.calls)
				r.until(3*starveTicks, fmt.Sprint("train ", s.id, " calls twice"), func() bool { return len(s.calls) >= calls+2 })
			}
		})
	}
}

func (r *railway) mend(missing map[cube.Pos]world.Block) {
	for pos, b := range missing {
		r.Set(pos, b)
	}
	clear(missing)
}
