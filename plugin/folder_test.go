package plugin_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// worldFolder is a saved world that a test opens, closes and crashes.
type worldFolder struct {
	tb   testing.TB
	dir  string
	opts []testkit.Option
	// wrap, if not nil, stands between the worlds and their database.
	wrap func(world.Provider) world.Provider

	// The rest is set while it is open. trains may be set beforehand.
	trains   *plugin.Trains
	provider world.Provider
	worlds   []*testkit.World
}

func newWorldFolder(tb testing.TB, opts ...testkit.Option) *worldFolder {
	return &worldFolder{tb: tb, dir: tb.TempDir(), opts: opts}
}

// unkept has trains keep no land loaded.
func unkept(s *config.Settings) { s.Railway.Unattended = false }

func (f *worldFolder) must(err error) {
	f.tb.Helper()
	if err != nil {
		f.tb.Fatal(err)
	}
}

// start opens the world that conf describes, beside any that are open.
func (f *worldFolder) start(conf world.Config) *testkit.World {
	f.tb.Helper()
	if f.trains == nil {
		f.trains = testkit.NewTrains(f.tb, f.opts...)
	}
	if f.provider == nil {
		db, err := mcdb.Config{Log: testkit.Log(f.tb)}.Open(f.dir)
		f.must(err)
		if f.provider = db; f.wrap != nil {
			f.provider = f.wrap(db)
		}
	}
	conf.Provider = f.provider
	w := testkit.Open(f.tb, f.trains, conf, f.dir)
	f.worlds = append(f.worlds, w)
	return w
}

// open opens the Overworld, hand-stepped.
func (f *worldFolder) open() *testkit.World {
	f.tb.Helper()
	return f.start(world.Config{Synchronous: true})
}

func (f *worldFolder) close() {
	for _, w := range slices.Backward(f.worlds) {
		_ = w.Close()
	}
	f.trains, f.provider, f.worlds = nil, nil, nil
}

func (f *worldFolder) restart() *testkit.World {
	f.tb.Helper()
	f.close()
	return f.open()
}

// copy returns what a kill would leave of f, once the saves so far are written.
func (f *worldFolder) copy() *worldFolder {
	f.tb.Helper()
	if f.trains != nil {
		// A test that has a write fail sees that in the log.
		_ = f.trains.Flush()
	}
	to := newWorldFolder(f.tb, f.opts...)
	f.must(os.CopyFS(to.dir, os.DirFS(f.dir)))
	return to
}

// manifest describes the loaded carts and trains of w exactly.
func manifest(w *testkit.World) string {
	var b strings.Builder
	w.Do(func(tx *world.Tx) {
		carts := w.Trains.Carts(tx)
		slices.SortFunc(carts, func(a, b *cart.Cart) int { return cmp.Compare(a.ID(), b.ID()) })
		for _, c := range carts {
			// Adding zero turns -0, which is the same speed but other text, into 0.
			velocity := c.Velocity().Add(mgl64.Vec3{})
			fmt.Fprintf(&b, "%d %v %q %v at %v going %v facing %v, %v %v %v\n", c.ID(), c.Kind(), c.NameTag(), c.Tags(),
				c.Position(), velocity, c.Rotation(), c.OnRails(), c.Primed(), c.Health())
			if inv := c.Inventory(); inv != nil {
				for slot, s := range inv.Slots() {
					if !s.Empty() {
						fmt.Fprintln(&b, "  slot", slot, item.WriteNBT(s, true))
					}
				}
			}
			if t, ok := w.Trains.TrainOf(tx, c); ok && t.Locomotive() == c {
				fmt.Fprintf(&b, "  leads %v with %+v\n", memberIDs(t), t.Fire())
			}
		}
	})
	return b.String()
}

func memberIDs(t *locomotive.Train) (ids []int64) {
	for _, c := range t.Carts() {
		ids = append(ids, c.ID())
	}
	return ids
}

func wantManifest(tb testing.TB, w *testkit.World, want string) {
	tb.Helper()
	if got := manifest(w); got != want {
		tb.Fatalf("the world has\n%swant\n%s", got, want)
	}
}

// mailTrain places a named train of 1+3 with ten diamonds in its chest.
func mailTrain(w *testkit.World, on railphysics.Piece) *locomotive.Train {
	t := w.Train(on, cart.Minecart, cart.Chest, cart.Hopper)
	w.Do(func(*world.Tx) {
		if chest := t.Carts()[2]; !chest.Dead() {
			chest.SetNameTag("Mail")
			chest.AddTag("express")
			_ = chest.Inventory().SetItem(3, item.NewStack(item.Diamond{}, 10).WithCustomName("Parcel"))
		}
	})
	return t
}

// tally returns the Stats of w.
func tally(w *testkit.World) (s plugin.Stats) {
	w.Do(func(tx *world.Tx) { s = w.Trains.Stats(tx) })
	return s
}
