// Package testkit builds worlds and servers for tests and benchmarks.
//
//	w := testkit.NewWorld(t)
//	track := w.Lay("copper E40 S8 W40 N8")
//	train := w.Train(track[12], cart.Chest, cart.Minecart)
//	w.Step(100)
package testkit

import (
	"cmp"
	"context"
	"log/slog"
	"math/rand/v2"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// Origin is where Lay starts: in the middle of a chunk, with nothing below.
var Origin = cube.Pos{8, 64, 8}

// Option changes the settings of a test's world or server.
type Option func(*config.Settings)

// Settings returns the default settings with opts applied.
func Settings(opts ...Option) config.Settings {
	s := config.Default()
	for _, opt := range opts {
		opt(&s)
	}
	return s
}

// Log returns a logger that fails tb if an error is logged. Dragonfly only logs a
// panic in the tick handler.
func Log(tb testing.TB) *slog.Logger {
	return slog.New(slog.NewTextHandler(failing{tb}, &slog.HandlerOptions{Level: slog.LevelError}))
}

type failing struct{ tb testing.TB }

func (f failing) Write(line []byte) (int, error) {
	f.tb.Errorf("logged: %s", line)
	return len(line), nil
}

// World is a world with trains in it. Between transactions of a hand-stepped one,
// a test may read its carts and trains freely.
type World struct {
	*world.World
	Trains *plugin.Trains
	tb     testing.TB
}

// NewWorld returns an empty world that ticks only when it is stepped.
func NewWorld(tb testing.TB, opts ...Option) *World {
	tb.Helper()
	return Open(tb, NewTrains(tb, opts...), world.Config{Synchronous: true}, "")
}

// NewTrains returns the plugin with no server and no world.
func NewTrains(tb testing.TB, opts ...Option) *plugin.Trains {
	tb.Helper()
	trains, err := plugin.Config{Settings: Settings(opts...)}.New(Log(tb))
	if err != nil {
		tb.Fatal(err)
	}
	return trains
}

// Open returns the world that conf describes, saved in folder. It has no weather, no
// random ticks and no shadows, and is closed when the test ends.
func Open(tb testing.TB, trains *plugin.Trains, conf world.Config, folder string) *World {
	tb.Helper()
	conf.Log, conf.RandomTickSpeed, conf.RandSource = Log(tb), -1, rand.NewPCG(1, 2)
	conf.Blocks = cmp.Or(conf.Blocks, blocksFor(tb))
	w, err := trains.NewWorld(conf, folder)
	if err != nil {
		tb.Fatal(err)
	}
	w.StopWeatherCycle()
	tb.Cleanup(func() { closeWhenIdle(w) })
	return &World{w, trains, tb}
}

// Do runs f in a transaction and waits for it.
func (w *World) Do(f func(tx *world.Tx)) {
	w.tb.Helper()
	if err := w.World.Do(func(tx *world.Tx) {
		// Carts that the test has kept act in this transaction from here on.
		vehicle.Enter(tx)
		f(tx)
	}).Wait(context.Background()); err != nil {
		w.tb.Fatal(err)
	}
}

// Step advances w by some ticks.
func (w *World) Step(ticks int) {
	for range ticks {
		w.AdvanceTick()
	}
}

// Until steps w until done is true and returns the ticks that took. It fails the
// test if that is more than limit.
func (w *World) Until(limit int, done func() bool) int {
	w.tb.Helper()
	for ticks := range limit + 1 {
		if done() {
			return ticks
		}
		w.AdvanceTick()
	}
	w.tb.Fatalf("still not done after %d ticks", limit)
	return 0
}

// Lay lays track from Origin, as package layout reads it.
func (w *World) Lay(text string) []railphysics.Piece {
	w.tb.Helper()
	return w.LayAt(Origin, text)
}

// LayAt lays track from pos, as package layout reads it.
func (w *World) LayAt(pos cube.Pos, text string) (track []railphysics.Piece) {
	w.tb.Helper()
	w.must(func(tx *world.Tx) (err error) {
		track, err = layout.Lay(tx, pos, text)
		return err
	})
	return track
}

// Wall closes the end of track, which it returns. In a world that ticks by itself, a
// train then stays whole however late the test looks.
func (w *World) Wall(track []railphysics.Piece) []railphysics.Piece {
	w.tb.Helper()
	last := track[len(track)-1]
	w.Set(last.Pos().Side(last.Out().Face()), block.Stone{})
	return track
}

// Set sets a block, as a player would.
func (w *World) Set(pos cube.Pos, b world.Block) {
	w.tb.Helper()
	w.Do(func(tx *world.Tx) { tx.SetBlock(pos, b, nil) })
}

// Block returns the block at pos.
func (w *World) Block(pos cube.Pos) (b world.Block) {
	w.tb.Helper()
	w.Do(func(tx *world.Tx) { b = tx.Block(pos) })
	return b
}

// Cart places a cart in the middle of a piece, facing along it.
func (w *World) Cart(kind cart.Kind, on railphysics.Piece) (c *cart.Cart) {
	w.tb.Helper()
	w.must(func(tx *world.Tx) (err error) {
		c, err = w.Trains.SpawnCart(tx, kind, on.Pos(), on.Out())
		return err
	})
	return c
}

// Train places a fully fuelled train with its locomotive in the middle of a piece.
func (w *World) Train(on railphysics.Piece, trailers ...cart.Kind) (t *locomotive.Train) {
	w.tb.Helper()
	w.must(func(tx *world.Tx) (err error) {
		t, err = w.Trains.SpawnTrain(tx, on.Pos(), on.Out(), trailers...)
		if err == nil {
			t.SetFuel(tx, locomotive.MaxFuel)
		}
		return err
	})
	return t
}

// StoppedTrain is Train with the furnace out. No tick comes between, so it has not moved.
func (w *World) StoppedTrain(on railphysics.Piece, trailers ...cart.Kind) (t *locomotive.Train) {
	w.tb.Helper()
	w.must(func(tx *world.Tx) (err error) {
		t, err = w.Trains.SpawnTrain(tx, on.Pos(), on.Out(), trailers...)
		if err == nil {
			t.SetFuel(tx, locomotive.MaxFuel)
			t.Stop(tx)
		}
		return err
	})
	return t
}

// Minecarts returns the kinds of n plain trailers.
func Minecarts(n int) []cart.Kind { return make([]cart.Kind, n) }

// Player is a player with no connection.
type Player struct {
	*world.EntityHandle
	w *World
}

// Player adds a player with no connection at pos.
func (w *World) Player(pos mgl64.Vec3, mode world.GameMode) Player {
	w.tb.Helper()
	h := world.EntitySpawnOpts{Position: pos}.New(player.Type, player.Config{Name: "Tester", Position: pos, GameMode: mode})
	w.Do(func(tx *world.Tx) { tx.AddEntity(h) })
	return Player{h, w}
}

// Do runs f with the player, who must still be in the world they were added to.
func (p Player) Do(f func(tx *world.Tx, p *player.Player)) {
	p.w.tb.Helper()
	p.w.Do(func(tx *world.Tx) {
		e, _ := p.Entity(tx)
		f(tx, e.(*player.Player))
	})
}

func (w *World) must(f func(tx *world.Tx) error) {
	w.tb.Helper()
	var err error
	w.Do(func(tx *world.Tx) { err = f(tx) })
	if err != nil {
		w.tb.Fatal(err)
	}
}
