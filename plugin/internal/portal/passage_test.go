package portal_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/google/uuid"
)

// mailLine lays copper into a portal and the track given out of its partner, and places a mail train.
func (r *realm) mailLine(far string) *locomotive.Train {
	track := r.overworld.Lay("copper E60")
	r.overworld.Portal(at(60, 0), cube.Z)
	r.nether.Portal(at(0, 0), cube.Z)
	r.nether.Wall(r.nether.LayAt(at(1, 0), far))
	return r.overworld.MailTrain(track[8])
}

func ids(t *locomotive.Train) (ids []int64) {
	for _, c := range t.Carts() {
		ids = append(ids, c.ID())
	}
	return ids
}

func TestTrainGoesThroughWhole(t *testing.T) {
	r := newRealm(t, whole)
	train := r.mailLine("E3 S2 E60")
	before, rider := ids(train), r.overworld.Player(train.Carts()[1].Position(), world.GameModeCreative)
	rider.Do(func(_ *world.Tx, p *player.Player) { train.Carts()[1].Board(p) })

	train = r.awaitCrossing(train.ID())
	r.step(100)
	if got := ids(train); !slices.Equal(got, before) || len(r.overworld.Carts()) > 0 || r.partings > 0 {
		t.Fatalf("carts %v arrived of %v, after %d partings", got, before, r.partings)
	}
	carts := train.Carts()
	for i, c := range carts[1:] {
		if gap := carts[i].Position().Sub(c.Position()).Len(); !testkit.Near(gap, 1.5) || testkit.LeashHolder(c) != carts[i] {
			t.Errorf("trailer %d is %.2f behind, or off its leash", i, gap)
		}
	}
	if n := testkit.ItemTotal(carts[2].Inventory().Items()); n != 10 || carts[2].NameTag() != "Mail" || train.Summary().Speed == 0 {
		t.Errorf("%d items in %q of %+v", n, carts[2].NameTag(), train.Summary())
	}
	if testkit.Vehicle(carts[1]).Rider() != rider.EntityHandle {
		t.Error("the rider is not in their seat")
	}
}

func TestTrainWaitsWholeAndSaysWhy(t *testing.T) {
	cases := map[string]struct {
		want locomotive.ProblemKind
		// spoil returns what mends it.
		spoil func(r *realm) (mend func())
	}{
		"the portal goes out": {locomotive.PortalOut, func(r *realm) func() {
			r.overworld.Fill(at(60, 0), at(60, 1).Add(cube.Pos{0, 2}), block.Air{})
			return func() { r.overworld.Portal(at(60, 0), cube.Z) }
		}},
		"its partner goes out": {locomotive.NoFarPortal, func(r *realm) func() {
			r.nether.Fill(at(0, 0), at(0, 1).Add(cube.Pos{0, 2}), block.Air{})
			return func() { r.nether.Portal(at(0, 0), cube.Z) }
		}},
		"a rail is missing": {locomotive.FarTrackShort, func(r *realm) func() {
			was := r.nether.Block(at(7, 0))
			r.nether.Fill(at(7, 0), at(7, 0), block.Air{})
			return func() { r.nether.Fill(at(7, 0), at(7, 0), was) }
		}},
		"a cart is in the way": {locomotive.FarTrackBlocked, func(r *realm) func() {
			c := r.nether.Cart(cart.Minecart, r.nether.LayAt(at(1, 0), "E30")[3])
			return func() { r.nether.Do(c.Remove) }
		}},
		"the chunk is full": {locomotive.FarTrackBlocked, func(r *realm) func() {
			r.folder.Must(r.nether.Trains.Apply(testkit.Settings(whole, func(s *config.Settings) { s.Carts.MaxPerChunk = 3 })))
			return func() { r.folder.Must(r.nether.Trains.Apply(testkit.Settings(whole))) }
		}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			r := newRealm(t, whole)
			train := r.mailLine("E30")
			r.until(600, "it is near", func() bool { return train.Summary().Position.X() > float64(at(50, 0).X()) })
			mend := c.spoil(r)
			r.until(200, "it is stuck", func() bool { return train.Summary().Status == locomotive.Stuck })
			fuel := train.Fire().Fuel
			r.step(120)
			s := train.Summary()
			if s.Problem != (locomotive.Problem{Kind: c.want, Pos: at(60, 0)}) || s.Problem.Err() == nil || s.Fuel != fuel || len(r.problems) != 1 {
				t.Errorf("%+v, which had %v of fuel and told of %v", s, fuel, r.problems)
			}
			mend()
			train = r.awaitCrossing(s.ID)
			if len(train.Carts()) != 4 || r.partings > 0 {
				t.Errorf("%d carts arrived, after %d partings", len(train.Carts()), r.partings)
			}
		})
	}
}

func TestTrainWaitsForOneBeyondThePortal(t *testing.T) {
	r := newRealm(t, whole)
	train := r.mailLine("E60")
	other := r.nether.Train(r.nether.LayAt(at(1, 0), "E60")[6], cart.Chest)
	r.nether.Do(other.Stop)
	r.until(600, "it names the other", func() bool { return train.Summary().WaitingFor == other.ID() })
	r.nether.Do(func(tx *world.Tx) { other.Start(tx) })
	r.awaitCrossing(train.ID())
}

// killOften runs the worlds unloading, and goes on time and again from what a kill would have
// left. It fails unless that is each of trains once and whole, with its diamonds.
func (r *realm) killOften(kills int, longest time.Duration, trains ...*locomotive.Train) {
	want := map[int64][]int64{}
	for _, train := range trains {
		want[train.ID()] = ids(train)
	}
	random, inNether, crossings := rand.New(rand.NewPCG(1, 2)), map[int64]bool{}, 0
	for kill := range kills {
		r.unloading()
		time.Sleep(time.Second + time.Duration(random.Int64N(int64(longest))))
		synctest.Wait()
		left := r.folder.Copy()
		r.folder.Close()
		r.folder = left

		r.open(world.Config{Synchronous: true})
		found, carts := map[int64]int{}, 0
		for _, w := range []*testkit.World{r.overworld, r.nether} {
			w.Do(func(tx *world.Tx) {
				stats := w.Trains.Stats(tx)
				carts += stats.Carts + stats.Unloaded
				for _, s := range w.Trains.List(tx) {
					train, _ := w.Trains.Train(tx, s.ID)
					train.SetFuel(tx, locomotive.MaxFuel)
					if slices.Equal(ids(train), want[s.ID]) && testkit.ItemTotal(train.Carts()[2].Inventory().Items()) == 10 {
						found[s.ID]++
					}
					if inNether[s.ID] != (w == r.nether) {
						inNether[s.ID] = w == r.nether
						crossings++
					}
				}
			})
		}
		for id := range want {
			if found[id] != 1 || carts != len(want)*len(want[id]) {
				r.t.Fatalf("after kill %d, train %d is there whole %d times, among %d carts", kill+1, id, found[id], carts)
			}
		}
	}
	if crossings < kills/8 {
		r.t.Errorf("only %d crossings were saved in %d kills", crossings, kills)
	}
}

func everySecond(s *config.Settings) { s.Saving.AutosaveSeconds = 1 }

func TestKillLeavesOneTrainOnOneSide(t *testing.T) {
	testkit.Bubble(t, func(t *testing.T) {
		r := newRealm(t, whole, everySecond)
		// Each line leads from a portal back into it, so the train is never far from a crossing.
		for _, w := range []*testkit.World{r.overworld, r.nether} {
			w.Portal(at(0, 0), cube.Z)
			w.LayAt(at(1, 0), "E3 N3 W7 S3 E3")
		}
		r.killOften(testkit.Length(3, 16, 200), 5*time.Second, r.overworld.MailTrain(r.overworld.LayAt(at(1, 0), "E3 N3 W7 S3 E3")[9]))
	})
}

func TestTrainKeepsItsOwnerNameLockAndTender(t *testing.T) {
	r := newRealm(t, whole)
	r.overworld.Portal(at(20, 0), cube.Z)
	r.nether.Portal(at(0, 0), cube.Z)
	r.nether.Wall(r.nether.LayAt(at(1, 0), "E20"))
	train, who := r.overworld.Train(r.overworld.Lay("E20")[12], cart.Chest, cart.Chest), owner.Actor{ID: uuid.UUID{7}}
	r.overworld.Stock(train.Trailers()[0], testkit.Coal(9))
	r.overworld.Do(func(*world.Tx) {
		train.Carts()[0].SetNameTag("Comet")
		testkit.Vehicle(train.Locomotive()).TimetableGiven(who)
	})

	train = r.awaitCrossing(train.ID())
	for i, c := range train.Carts() {
		if v := testkit.Vehicle(c); v.Deed() != (owner.Deed{Owner: who.ID, Locked: true}) || v.TrainName() != "Comet" {
			t.Errorf("cart %d is of the train %q, with %+v", i, v.TrainName(), v.Deed())
		}
	}
	tender := train.Trailers()[0]
	if n, role := testkit.ItemTotal(tender.Inventory().Items()), testkit.Vehicle(tender).Role(); n != 9 || role != vehicle.Tender {
		t.Errorf("the tender has %d coal, and the role %v", n, role)
	}
}
