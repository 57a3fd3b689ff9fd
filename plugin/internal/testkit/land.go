package testkit

import (
	"reflect"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// UnloadInterval is how often the worlds of tests that unload let go of chunks that nobody views.
const UnloadInterval = 100 * time.Millisecond

// WatchLand keeps the chunks around pos in view, as a player would, until leave is called.
func (w *World) WatchLand(pos cube.Pos, radius int) (leave func()) {
	l := world.NewLoader(radius, w.World, world.NopViewer{})
	w.Do(func(tx *world.Tx) {
		l.Move(tx, pos.Vec3())
		l.Load(tx, (2*radius+1)*(2*radius+1))
	})
	w.Await("the land", func(tx *world.Tx) bool { return len(tx.Viewers(pos.Vec3())) > 0 })
	return func() { w.Do(l.Close) }
}

// AwaitCarts waits until w has so many carts loaded and unloaded.
func (w *World) AwaitCarts(loaded, unloaded int) {
	w.Await("carts to load or unload", func(tx *world.Tx) bool {
		s := w.Trains.Stats(tx)
		return s.Carts == loaded && s.Unloaded == unloaded
	})
}

// AwaitTicks waits for some ticks of a world that has a cart in view.
func (w *World) AwaitTicks(n int64) {
	w.Do(func(tx *world.Tx) { n += tx.CurrentTick() })
	w.Await("some ticks", func(tx *world.Tx) bool { return tx.CurrentTick() >= n })
}

// Preload loads the chunks between two corners.
func (w *World) Preload(low, high cube.Pos) {
	w.Do(func(tx *world.Tx) {
		for x := low.X(); x <= high.X(); x += 16 {
			for z := low.Z(); z <= high.Z(); z += 16 {
				tx.Block(cube.Pos{x, 0, z})
			}
		}
	})
}

// ChunksLoaded returns how many chunks the world of tx has in memory, which Dragonfly tells nobody.
func ChunksLoaded(tx *world.Tx) int {
	return reflect.ValueOf(tx.World()).Elem().FieldByName("chunks").Len()
}

// ChunksLoaded returns how many chunks w has in memory.
func (w *World) ChunksLoaded() (n int) {
	w.Do(func(tx *world.Tx) { n = ChunksLoaded(tx) })
	return n
}

// List returns the summaries of the trains of w.
func (w *World) List() (list []locomotive.Summary) {
	w.Do(func(tx *world.Tx) { list = w.Trains.List(tx) })
	return list
}
