package portal_test

import (
	"sync"
	"testing"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

func whole(s *config.Settings) { s.Railway.WholeThroughPortals = true }

// realm is a saved Overworld and its Nether, and what hosts have been told of their trains.
type realm struct {
	plugin.NopHandler
	t                 *testing.T
	folder            *testkit.Folder
	overworld, nether *testkit.World

	mu       sync.Mutex
	calls    map[int64][]string
	problems []locomotive.ProblemKind
	// partings counts the trailers that have been uncoupled and the riders who have got off.
	partings int
}

// newRealm returns a realm that is stepped by hand.
func newRealm(t *testing.T, opts ...testkit.Option) *realm {
	r := &realm{t: t, folder: testkit.NewFolder(t, opts...), calls: map[int64][]string{}}
	r.open(world.Config{Synchronous: true})
	return r
}

// open closes the worlds, and opens them again as conf has them.
func (r *realm) open(conf world.Config) {
	r.folder.Close()
	var worlds sync.Map
	start := func(dim, other world.Dimension) *testkit.World {
		conf.Dim, conf.PortalDestination = dim, func(world.Dimension) *world.World {
			w, _ := worlds.Load(other)
			far, _ := w.(*world.World)
			return far
		}
		w := r.folder.Start(conf)
		w.Trains.Handle(r)
		w.SetTickRange(0)
		worlds.Store(dim, w.World)
		return w
	}
	r.overworld, r.nether = start(world.Overworld, world.Nether), start(world.Nether, world.Overworld)
}

// unloading has the worlds tick by themselves and let go of their land, as a server's do.
func (r *realm) unloading() { r.open(world.Config{ChunkUnloadInterval: time.Second}) }

func (r *realm) HandleArrive(_ *world.Tx, t *locomotive.Train, station string, _ []*player.Player) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls[t.ID()] = append(r.calls[t.ID()], station)
}

func (r *realm) HandleStuck(_ *world.Tx, _ *locomotive.Train, p locomotive.Problem) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.problems = append(r.problems, p.Kind)
}

func (r *realm) HandleUncouple(*world.Tx, *locomotive.Train, *cart.Cart, trailer.Reason) { r.parted() }
func (r *realm) HandleLeave(*world.Context, *cart.Cart, *player.Player)                  { r.parted() }

func (r *realm) parted() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.partings++
}

func (r *realm) step(ticks int) {
	for range ticks {
		r.overworld.Step(1)
		r.nether.Step(1)
	}
}

func (r *realm) until(limit int, what string, done func() bool) {
	r.t.Helper()
	for ; !done(); limit-- {
		if limit == 0 {
			r.t.Fatalf("waited in vain until %s\nOverworld: %+v\nNether: %+v\ncalls: %v", what, r.overworld.List(), r.nether.List(), r.calls)
		}
		r.step(1)
	}
}

// awaitCrossing steps until the Nether has the train with an ID, and returns it.
func (r *realm) awaitCrossing(id int64) (train *locomotive.Train) {
	r.t.Helper()
	r.until(600, "the train crosses", func() (ok bool) {
		r.nether.Do(func(tx *world.Tx) { train, ok = r.nether.Trains.Train(tx, id) })
		return ok
	})
	return train
}

// at returns a cell at the height of the track, so far east and south of its start.
func at(x, z int) cube.Pos { return testkit.At(x, 0, z) }
