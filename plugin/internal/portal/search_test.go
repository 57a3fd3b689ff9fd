package portal

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	portals "github.com/df-mc/dragonfly/server/world/portal"
	"github.com/df-mc/goleveldb/leveldb"
)

// save is a provider that keeps chunks in memory and counts the reads.
type save struct {
	world.NopProvider
	columns map[world.ChunkPos]*chunk.Column
	reads   atomic.Int64
	// slow, if not nil, holds up each read until it is closed.
	slow chan struct{}
}

func (s *save) LoadColumn(pos world.ChunkPos, _ world.Dimension) (*chunk.Column, error) {
	s.reads.Add(1)
	if s.slow != nil {
		<-s.slow
	}
	if col := s.columns[pos]; col != nil {
		return &chunk.Column{Chunk: col.Chunk.Clone()}, nil
	}
	return nil, leveldb.ErrNotFound
}

func (s *save) StoreColumn(pos world.ChunkPos, _ world.Dimension, col *chunk.Column) error {
	s.columns[pos] = col
	return nil
}

// saved returns a save of what build makes.
func saved(build func(tx *world.Tx)) *save {
	s := &save{columns: map[world.ChunkPos]*chunk.Column{}}
	w := world.Config{Synchronous: true, Provider: s}.New()
	w.Do(build)
	_ = w.Close()
	s.reads.Store(0)
	return s
}

// far is a world that searches lead into.
type far struct {
	*world.World
	Finder
	t         *testing.T
	save      *save
	generated atomic.Int64
}

func (w *far) GenerateChunk(world.ChunkPos, *chunk.Chunk) { w.generated.Add(1) }
func (w *far) DefaultSpawn(world.Dimension) cube.Pos      { return cube.Pos{} }

func open(t *testing.T, s *save, conf world.Config) *far {
	w := &far{t: t, save: s}
	conf.Provider, conf.Generator, conf.ReadOnly = s, w, true
	w.World = conf.New()
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func (w *far) do(f func(tx *world.Tx)) {
	w.t.Helper()
	if err := w.Do(f).Wait(context.Background()); err != nil {
		w.t.Fatal(err)
	}
}

// step gives s a turn, and fails the test if that reads too much.
func (w *far) step(s *Search) (e Exit, o Outcome) {
	w.t.Helper()
	before := w.save.reads.Load()
	w.do(func(tx *world.Tx) {
		w.Begin(tx)
		e, o = w.Find(s)
	})
	if n := w.save.reads.Load() - before; n > readsPerTurn {
		w.t.Fatalf("%d chunks were read in one transaction", n)
	}
	return e, o
}

func (w *far) finish(s *Search) (cube.Pos, bool) {
	w.t.Helper()
	for range 100 {
		if e, o := w.step(s); o != Pending {
			return cube.PosFromVec3(e.pos), o == Found
		}
	}
	w.t.Fatal("the search does not end")
	return cube.Pos{}, false
}

func (w *far) find(target cube.Pos) (cube.Pos, bool) {
	w.t.Helper()
	return w.finish(&Search{Link: Link{target: target}})
}

var quiet = &world.SetOpts{DisableBlockUpdates: true, DisableLiquidDisplacement: true}

// build makes a lit portal with low as its first cell.
func build(tx *world.Tx, low cube.Pos, axis cube.Axis, width, height int) {
	_, right := axis.Faces()
	side := cube.Pos{}.Side(right)
	high, rim := low.Add(cube.Pos{side[0] * (width - 1), height - 1, side[2] * (width - 1)}), side.Add(cube.Pos{0, 1})
	for pos := range cube.Range3D(low.Sub(rim), high.Add(rim)) {
		tx.SetBlock(pos, block.Obsidian{}, quiet)
	}
	for pos := range cube.Range3D(low, high) {
		tx.SetBlock(pos, block.Portal{Axis: axis}, quiet)
	}
}

func TestFindsThePortalThatDragonflyDoes(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	r := rand.New(rand.NewPCG(1, 2))
	// A coarse grid makes for ties.
	anywhere := func(reach int) cube.Pos {
		return cube.Pos{(r.IntN(2*reach) - reach) * 10, 20 + r.IntN(4)*25, (r.IntN(2*reach) - reach) * 10}
	}
	for round := 0; round < 8; round += 2 {
		s := saved(func(tx *world.Tx) {
			for range 1 + round*3 {
				low := anywhere(14 - round)
				build(tx, low, []cube.Axis{cube.X, cube.Z}[r.IntN(2)], 1+r.IntN(22), 2+r.IntN(21))
				if r.IntN(5) == 0 {
					tx.SetBlock(low.Side(cube.FaceDown), nil, quiet)
				}
			}
		})
		ours, theirs := open(t, s, world.Config{Synchronous: true}), open(t, s, world.Config{Synchronous: true})
		for range 12 {
			target := anywhere(16)
			got, found := ours.find(target)
			theirs.do(func(tx *world.Tx) {
				if want, ok := portals.FindNetherPortal(tx, target, radius); ok != found || got != want.Spawn() {
					t.Errorf("round %d, from %v: found %v (%v), want %v (%v)", round, target, got, found, want.Spawn(), ok)
				}
			})
		}
	}
}

func TestTakesTheSameOfTwoEquallyNearPortals(t *testing.T) {
	// The one that Dragonfly comes to first is in the chunk that is further off.
	first, second, target := cube.Pos{-8, 64, 4}, cube.Pos{12, 64, 4}, cube.Pos{2, 64, 4}
	w := open(t, saved(func(tx *world.Tx) {
		build(tx, first, cube.Z, 2, 3)
		build(tx, second, cube.Z, 2, 3)
	}), world.Config{Synchronous: true})
	got, _ := w.find(target)
	w.do(func(tx *world.Tx) {
		if want, _ := portals.FindNetherPortal(tx, target, radius); got != want.Spawn() {
			t.Errorf("found %v, want %v", got, want.Spawn())
		}
	})
}

func TestStopsAtTheNearestPortalAndGeneratesNothing(t *testing.T) {
	there := cube.Pos{24, 64, 8}
	w := open(t, saved(func(tx *world.Tx) { build(tx, there, cube.X, 2, 3) }), world.Config{Synchronous: true})
	if got, _ := w.find(cube.Pos{8, 64, 8}); got != there || w.save.reads.Load() > 10 || w.generated.Load() > 0 {
		t.Errorf("found %v with %d reads and %d new chunks", got, w.save.reads.Load(), w.generated.Load())
	}
}

func TestNoticesPortalsThatAreBuiltAndBroken(t *testing.T) {
	old, nearer, target := cube.Pos{100, 64, 8}, cube.Pos{40, 64, 8}, cube.Pos{8, 64, 8}
	w := open(t, saved(func(tx *world.Tx) { build(tx, old, cube.X, 2, 3) }), world.Config{Synchronous: true})
	want := func(want cube.Pos) {
		t.Helper()
		if got, _ := w.find(target); got != want {
			t.Errorf("found %v, want %v", got, want)
		}
	}
	want(old)
	w.do(func(tx *world.Tx) { build(tx, nearer, cube.X, 2, 3) })
	want(nearer)
	w.do(func(tx *world.Tx) { tx.SetBlock(nearer.Side(cube.FaceDown), nil, quiet) })
	want(old)

	// This one is so far up that the search goes on after finding it, and it is broken meanwhile.
	high := cube.Pos{1000, 250, 8}
	w.do(func(tx *world.Tx) { build(tx, high, cube.X, 2, 3) })
	s := &Search{Link: Link{target: cube.Pos{1000, 0, 8}}}
	w.step(s)
	w.do(func(tx *world.Tx) { tx.SetBlock(high, nil, quiet) })
	if got, found := w.finish(s); found {
		t.Errorf("found the broken portal at %v", got)
	}
}

func TestRemembersFindingNothingForAWhile(t *testing.T) {
	there := cube.Pos{40, 64, 8}
	later := saved(func(tx *world.Tx) { build(tx, there, cube.X, 2, 3) })
	synctest.Test(t, func(t *testing.T) {
		w := open(t, saved(func(*world.Tx) {}), world.Config{Synchronous: true})
		for range 2 {
			if _, found := w.find(cube.Pos{8, 64, 8}); found || w.save.reads.Load() != 17*17 || w.generated.Load() > 0 {
				t.Fatalf("found: %v, with %d reads and %d new chunks", found, w.save.reads.Load(), w.generated.Load())
			}
		}
		w.save.columns = later.columns
		time.Sleep(memoryLife + time.Second)
		if got, _ := w.find(cube.Pos{8, 64, 8}); got != there {
			t.Errorf("found %v, want the portal that was saved meanwhile", got)
		}
	})
}

func TestMemoryIsBounded(t *testing.T) {
	w := open(t, saved(func(*world.Tx) {}), world.Config{Synchronous: true})
	for i := range 40 {
		w.find(cube.Pos{i * 1000})
		if len(w.saved) > memorySize {
			t.Fatalf("%d chunks are remembered", len(w.saved))
		}
	}
}

func TestWorldDoesNotWaitForAnExitToLoad(t *testing.T) {
	for _, link := range []Link{{kind: toPlatform}, {kind: toSpawn}} {
		synctest.Test(t, func(t *testing.T) {
			w := open(t, &save{slow: make(chan struct{})}, world.Config{Dim: world.End})
			s := &Search{Link: link}
			for range patience {
				if _, o := w.step(s); o != Pending {
					t.Errorf("%v: outcome %v with no chunk loaded", link, o)
				}
			}
			if _, o := w.step(s); o != Nowhere {
				t.Errorf("%v: outcome %v, want it given up", link, o)
			}
			close(w.save.slow)
			synctest.Wait()
			if _, o := w.step(s); o != Found {
				t.Errorf("%v: outcome %v once loaded", link, o)
			}
		})
	}
}
