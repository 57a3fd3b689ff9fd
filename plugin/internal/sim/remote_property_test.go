package sim_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// railway is a random ring or shuttle line, with stopped trains on it.
type railway struct {
	track  []railphysics.Piece
	trains []*locomotive.Train
}

// depot is the length of the plain straight on which the trains start.
const depot = 44

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomStraight returns the layout of a stretch that ends at the height where it starts.
func randomStraight(r *rand.Rand) (text string, length int) {
	for range 3 + r.IntN(3) {
		level := 6 + r.IntN(12)
		feature := pick(r, []struct {
			text   string
			length int
		}{
			{"", 0}, {"U2 E3 D2", 7}, {"D1 E2 U1", 4}, {"boost E2 plain", 2}, {"detector E1 plain", 1},
			{"idle E1 plain", 1}, {"activator E1 plain", 1}, {"copper E14 G1", 15},
		}...)
		text += fmt.Sprint(" ", pick(r, "stone", "copper", "exposed", "weathered"), " E", level, " ", feature.text, " E4")
		length += level + feature.length + 4
	}
	return text, length
}

func randomRailway(w *testkit.World, r *rand.Rand) (rw railway) {
	straight, length := randomStraight(r)
	text, trains := fmt.Sprint("E", depot, straight, " stone E12"), 1
	shuttle := r.IntN(3) == 0
	if !shuttle {
		width := 3 + r.IntN(30)
		text, trains = fmt.Sprint(text, " S", width, " copper W", depot+length+12, " N", width), 1+r.IntN(3)
	}
	// Some lines lie along the border of a chunk.
	rw.track = w.LayAt(cube.Pos{r.IntN(16), 64, pick(r, 0, 15, 7)}, text)
	if shuttle {
		w.OpenStation(rw.track[0], "West\n1\nturn")
		w.OpenStation(rw.track[len(rw.track)-1], "East\n2\nturn")
	}
	for range r.IntN(5) {
		at := rw.track[depot+10+r.IntN(len(rw.track)-depot-20)]
		switch {
		case at.Shape.Sloped() || at.Out() != cube.East && at.Out() != cube.West:
		case r.IntN(2) == 0:
			w.OpenStation(at, fmt.Sprint("Halt\n", 1+r.IntN(3)))
		default:
			w.Container(at.Pos().Side(cube.FaceUp), testkit.Hopper(cube.FaceDown), item.NewStack(item.Diamond{}, 40))
		}
	}
	for i := range trains {
		kinds := []cart.Kind{cart.Chest}
		for range r.IntN(6) {
			kinds = append(kinds, pick(r, cart.Minecart, cart.Minecart, cart.Minecart, cart.Chest))
		}
		train := w.Train(rw.track[depot-6-13*i], kinds...)
		w.Stock(train.Trailers()[0], item.NewStack(item.Stick{}, 1), testkit.Coal(2))
		w.Do(func(tx *world.Tx) {
			train.SetFuel(tx, time.Duration(5+r.IntN(20))*time.Second)
			train.Stop(tx)
		})
		rw.trains = append(rw.trains, train)
	}
	return rw
}

// start returns the trains of rw as they are in w, once they have been told to go.
func (rw railway) start(w *testkit.World) (trains []*locomotive.Train, tick int64) {
	w.Do(func(tx *world.Tx) {
		for _, built := range rw.trains {
			train, _ := w.Trains.Train(tx, built.ID())
			trains = append(trains, train)
		}
	})
	time.Sleep(time.Second)
	w.Do(func(tx *world.Tx) {
		for _, train := range trains {
			train.Start(tx)
		}
		tick = testkit.Ticks(trains[0].Locomotive())
	})
	return trains, tick
}

// record runs rw in w, and describes its trains after each tick that it catches.
func (rw railway) record(w *testkit.World, ticks int, each func()) []string {
	trains, first := rw.start(w)
	states := make([]string, ticks)
	for now := 0; now < ticks; {
		time.Sleep(time.Second / cart.TicksPerSecond / 2)
		each()
		w.Do(func(*world.Tx) {
			now = int(testkit.Ticks(trains[0].Locomotive()) - first)
			if now < ticks {
				states[now] = describe(trains)
			}
		})
	}
	return states
}

func describe(trains []*locomotive.Train) string {
	var b strings.Builder
	for _, train := range trains {
		fmt.Fprintf(&b, "%+v\n", train.Summary())
		for _, c := range train.Trailers() {
			fmt.Fprint(&b, "  ", c.Position())
			if inv := c.Inventory(); inv != nil {
				fmt.Fprint(&b, testkit.CoalIn(inv), " coal of ", testkit.ItemTotal(inv.Items()))
			}
		}
		b.WriteString("\n")
	}
	return b.String()
}

func forSeeds(t *testing.T, test func(t *testing.T, f *testkit.Folder, r *rand.Rand)) {
	for seed := range uint64(testkit.Length(2, 8, 100)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			remote(t, func(t *testing.T, f *testkit.Folder) { test(t, f, rand.New(rand.NewPCG(seed, 12))) })
		})
	}
}

func TestTrainsRunAlikeOnLoadedAndRememberedLand(t *testing.T) {
	const ticks = 900
	forSeeds(t, func(t *testing.T, f *testkit.Folder, r *rand.Rand) {
		rw := randomRailway(f.Open(), r)
		f.Close()

		w := f.Copy().Unloading()
		for x := 0; x < 260; x += 48 {
			w.WatchLand(cube.Pos{x, 64, 16}, 3)
		}
		want := rw.record(w, ticks, func() {})

		w = f.Unloading()
		leave, unseen := func() {}, 0
		got := rw.record(w, ticks, func() {
			if w.Stats().Unloaded > 0 {
				unseen++
			}
			if r.IntN(80) == 0 {
				leave()
				// A visit that does not wait for its land keeps the two runs in step.
				visitor := world.NewLoader(r.IntN(3), w.World, world.NopViewer{})
				w.Do(func(tx *world.Tx) {
					visitor.Move(tx, pick(r, rw.track...).At(0))
					visitor.Load(tx, 25)
				})
				leave = func() { w.Do(visitor.Close) }
			}
		})
		for tick := range ticks {
			if got[tick] != want[tick] && got[tick] != "" && want[tick] != "" {
				t.Fatalf("after %d ticks the trains are\n%son loaded land they were\n%s", tick, got[tick], want[tick])
			}
		}
		if strings.Join(got[ticks-cart.TicksPerSecond:], "") == "" || unseen == 0 {
			t.Errorf("the runs were not compared to the end, or no cart unloaded (%d)", unseen)
		}
	})
}

// editWithoutPlugin changes the world of f as an editor would.
func editWithoutPlugin(t *testing.T, f *testkit.Folder, edit func(tx *world.Tx)) {
	f.Close()
	w := world.Config{Log: testkit.Log(t), Provider: testkit.OpenLevel(t, f.Dir), Synchronous: true}.New()
	w.Do(edit)
	f.Must(w.Close())
}

func TestTrainsCopeWithEditsMadeWithoutThePlugin(t *testing.T) {
	testkit.SkipShort(t)
	forSeeds(t, func(t *testing.T, f *testkit.Folder, r *rand.Rand) {
		rw := randomRailway(f.Open(), r)
		carts := f.Worlds[0].Stats().Carts
		// Carts that derail land on this.
		f.Worlds[0].Fill(cube.Pos{-40, 61, -30}, cube.Pos{280, 61, 80}, block.Stone{})
		wall := rw.track[depot+4].Pos()
		editWithoutPlugin(t, f, func(tx *world.Tx) {
			for range 6 {
				pos := rw.track[depot+6+r.IntN(len(rw.track)-depot-6)].Pos()
				if r.IntN(2) == 0 {
					tx.SetBlock(pos, pick[world.Block](r, block.Stone{}, block.Air{}), nil)
				} else if _, err := layout.Lay(tx, pos, pick(r, "S3", "brake E2", "copper E9")); err != nil {
					t.Error(err)
				}
			}
			tx.SetBlock(wall, block.Stone{}, nil)
		})

		w := f.Unloading()
		trains, _ := rw.start(w)
		runFor(w, time.Duration(r.IntN(20))*time.Second)
		// One visit is enough: what it shows is remembered.
		for x := -16; x < 280; x += 48 {
			w.WatchLand(cube.Pos{x, 64, 16}, 3)()
			time.Sleep(time.Second)
		}
		leave := w.WatchLand(wall, 1)
		time.Sleep(time.Second)
		leave()

		behind := map[*locomotive.Train]bool{}
		for range 400 {
			time.Sleep(testkit.UnloadInterval)
			w.Do(func(*world.Tx) {
				for _, train := range trains {
					at := cube.PosFromVec3(train.Locomotive().Position())
					onTheLine := at.Y() == wall.Y() && at.Z() == wall.Z()
					if behind[train] && onTheLine && at.X() >= wall.X() {
						t.Fatalf("a train has gone through the new wall: %+v", train.Summary())
					}
					behind[train] = onTheLine && at.X() < wall.X()
				}
			})
		}
		w.Do(func(tx *world.Tx) {
			for _, s := range w.Trains.List(tx) {
				if s.Status == locomotive.Halted {
					t.Errorf("a train is stuck: %+v", s)
				}
			}
		})
		if stats := w.Stats(); stats.Carts+stats.Unloaded != carts {
			t.Errorf("of %d carts there are %+v", carts, stats)
		}
	})
}
