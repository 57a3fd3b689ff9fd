package track

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/df-mc/goleveldb/leveldb"
	"github.com/dragonfly-trains/trains/plugin/internal/redstone"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/layout"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

var (
	states *terrain.States
	origin = cube.Pos{8, 64, 8}
	// raw sets a block without telling its neighbours.
	raw = &world.SetOpts{DisableBlockUpdates: true, DisableLiquidDisplacement: true}
)

func TestMain(m *testing.M) {
	world.DefaultBlockRegistry.Finalize()
	states = terrain.NewStates(world.DefaultBlockRegistry)
	os.Exit(m.Run())
}

// shelf is a provider that keeps chunks in memory.
type shelf struct {
	world.NopProvider
	mu      sync.Mutex
	columns map[world.ChunkPos]*chunk.Column
	// stored, if not nil, is told of each chunk.
	stored func(world.ChunkPos, *chunk.Column)
}

func newShelf() *shelf { return &shelf{columns: map[world.ChunkPos]*chunk.Column{}} }

func (s *shelf) StoreColumn(pos world.ChunkPos, _ world.Dimension, col *chunk.Column) error {
	if s.stored != nil {
		s.stored(pos, col)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.columns[pos] = &chunk.Column{Chunk: col.Chunk.Clone(), BlockEntities: col.BlockEntities}
	return nil
}

func (s *shelf) LoadColumn(pos world.ChunkPos, _ world.Dimension) (*chunk.Column, error) {
	return s.read(pos)
}

func (s *shelf) read(pos world.ChunkPos) (*chunk.Column, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	col, ok := s.columns[pos]
	if !ok {
		return nil, leveldb.ErrNotFound
	}
	return &chunk.Column{Chunk: col.Chunk.Clone(), BlockEntities: col.BlockEntities}, nil
}

// land is a world and the keeper of its memory.
type land struct {
	*Keeper
	tb    testing.TB
	w     *world.World
	shelf *shelf
}

// newLand opens the world that wc describes on the chunks of s.
func newLand(tb testing.TB, s *shelf, wc world.Config, conf Config) *land {
	if conf.Read == nil {
		conf.Read = s.read
	}
	conf.Synchronous = wc.Synchronous
	conf.Signal = func(tx *world.Tx, pos cube.Pos) Signal {
		if redstone.Signalled(tx, pos) {
			return SignalOn
		}
		return SignalOff
	}
	wc.Provider, wc.Log, wc.RandomTickSpeed = s, slog.New(slog.DiscardHandler), -1
	k := NewKeeper(NewMemory(states), conf)
	s.stored = k.Stored
	l := &land{k, tb, wc.New(), s}
	tb.Cleanup(func() {
		_ = l.w.Close()
		k.Close()
	})
	return l
}

func stepped(tb testing.TB, s *shelf, saved ...Entry) *land {
	return newLand(tb, s, world.Config{Synchronous: true}, Config{Saved: saved})
}

// built returns a shelf with what build makes.
func built(tb testing.TB, build func(l *land)) *shelf {
	l := stepped(tb, newShelf())
	build(l)
	_ = l.w.Close()
	return l.shelf
}

func (l *land) do(f func(tx *world.Tx)) {
	l.tb.Helper()
	if err := l.w.Do(f).Wait(context.Background()); err != nil {
		l.tb.Fatal(err)
	}
}

func (l *land) set(pos cube.Pos, b world.Block) {
	l.do(func(tx *world.Tx) { tx.SetBlock(pos, b, raw) })
}

func (l *land) lay(pos cube.Pos, text string) (pieces []railphysics.Piece) {
	l.tb.Helper()
	var err error
	l.do(func(tx *world.Tx) { pieces, err = layout.Lay(tx, pos, text) })
	if err != nil {
		l.tb.Fatal(err)
	}
	return pieces
}

func (l *land) step(ticks int) {
	for range ticks {
		l.do(l.Update)
	}
}

// finish steps a synchronous land until no survey is outstanding.
func (l *land) finish() {
	l.tb.Helper()
	for ticks := 0; l.Pending(); ticks++ {
		if ticks == 1000 {
			l.tb.Fatal("the surveys never end")
		}
		l.step(1)
	}
}

func (l *land) rails() (n int) {
	for pos, c := range l.memory.All() {
		for range c.Rails(pos) {
			n++
		}
	}
	return n
}

func (l *land) remembers(want *Memory) {
	l.tb.Helper()
	if !maps.EqualFunc(l.memory.chunks, want.chunks, (*Chunk).equal) {
		l.tb.Errorf("it remembers %v, and otherwise than %v", slices.Collect(maps.Keys(l.memory.chunks)), slices.Collect(maps.Keys(want.chunks)))
	}
}

func signed(front string) block.Sign {
	return block.Sign{Attach: block.WallAttachment(cube.East), Front: block.SignText{Text: front}}
}
