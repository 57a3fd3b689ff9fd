package track

import (
	"log/slog"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/df-mc/dragonfly/server/world/mcdb"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// hill returns a chunk of mixed ground up to y = 63.
func hill() *chunk.Column {
	ground := []world.Block{block.Stone{}, block.Dirt{}, block.Gravel{}, block.Granite{}, block.Andesite{}, block.CoalOre{}, block.IronOre{}, block.Deepslate{}}
	c, r := chunk.New(world.DefaultBlockRegistry, world.Overworld.Range()), rand.New(rand.NewPCG(1, 2))
	for i := range 16 * 16 * 128 {
		c.SetBlock(uint8(i&15), int16(i>>8-64), uint8(i>>4&15), 0, world.DefaultBlockRegistry.BlockRuntimeID(ground[r.IntN(len(ground))]))
	}
	return &chunk.Column{Chunk: c}
}

// BenchmarkScan compares a scan with the least that a world does to load the same chunk.
func BenchmarkScan(b *testing.B) {
	col, k := hill(), NewKeeper(NewMemory(states), Config{})
	b.Run("load", func(b *testing.B) {
		db, err := mcdb.Config{Log: slog.New(slog.DiscardHandler)}.Open(b.TempDir())
		if err != nil {
			b.Fatal(err)
		}
		defer func() { _ = db.Close() }()
		if err := db.StoreColumn(home, world.Overworld, col); err != nil {
			b.Fatal(err)
		}
		for b.Loop() {
			loaded, _ := db.LoadColumn(home, world.Overworld)
			chunk.LightArea([]*chunk.Chunk{loaded.Chunk}, 0, 0).Fill()
		}
	})
	scan := func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			k.Stored(home, col)
		}
	}
	b.Run("no rails", scan)
	for x := range uint8(16) {
		col.Chunk.SetBlock(x, 63, 8, 0, world.DefaultBlockRegistry.BlockRuntimeID(rail.Rail{Shape: railphysics.EastWest}))
	}
	b.Run("rails", scan)
}

func BenchmarkCell(b *testing.B) {
	l := stepped(b, newShelf())
	l.lay(origin, ring)
	l.w.Save()
	cells, rails := &l.memory.Chunk(world.ChunkPos{1, 0}).Cells, 0
	for i := 0; b.Loop(); i++ {
		rails += int(cells.Cell(cube.Pos{i, 64, 8}).Kind)
	}
	if rails != b.N {
		b.Fatalf("%d of %d cells were rails", rails, b.N)
	}
}

// ringSize returns the bytes that each of many 800-rail rings takes, when read at start.
func ringSize(tb testing.TB, start cube.Pos) float64 {
	const rings = 200
	l := stepped(tb, newShelf())
	l.lay(start, "copper E200 S200 W200 N200")
	l.w.Save()
	l.finish()
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before := heap()
	var saved []Entry
	for i := range int32(rings) {
		for _, e := range l.Entries() {
			e.Pos[0] += 20 * i
			e, err := Decode(e.Pos, e.Encode())
			if err != nil {
				tb.Fatal(err)
			}
			saved = append(saved, e)
		}
	}
	k := NewKeeper(NewMemory(states), Config{Saved: saved})
	defer runtime.KeepAlive(k)
	return (heap() - before) / rings
}

func BenchmarkRingSize(b *testing.B) {
	for name, start := range map[string]cube.Pos{"inside chunks": {4, 64, 4}, "along borders": {0, 64, 0}} {
		b.Run(name, func(b *testing.B) {
			var size float64
			for b.Loop() {
				size = ringSize(b, start)
			}
			b.ReportMetric(size, "B/ring")
		})
	}
}
