package testkit

import (
	"errors"
	"iter"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/biome"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/df-mc/dragonfly/server/world/generator"
	"github.com/df-mc/goleveldb/leveldb"
)

// Meadow is the height of the rails on the standalone server's flat land.
const Meadow = -60

// Tiling is land that repeats one tile in a square, south-east of the middle of the world. It
// stands for a saved world that would take minutes to lay.
type Tiling struct {
	// Side is the tiles along each edge.
	Side int
	// size is that of a tile, in chunks.
	size   world.ChunkPos
	chunks map[world.ChunkPos]*chunk.Column
	// sign returns the text of the sign at pos in a tile.
	sign func(tile int, pos cube.Pos) string
}

// NewTiling returns at least some tiles, of a size in chunks, that each hold what lay builds in the first.
func NewTiling(tb testing.TB, tiles int, size world.ChunkPos, lay func(*World)) *Tiling {
	t := &Tiling{size: size, chunks: map[world.ChunkPos]*chunk.Column{}}
	for t.Side*t.Side < tiles {
		t.Side++
	}
	f := NewFolder(tb)
	f.Trains = NewTrains(tb)
	world.DefaultBlockRegistry.Finalize()
	flat := generator.NewFlat(biome.Plains{}, []world.Block{block.Grass{}, block.Dirt{}, block.Dirt{}, block.Bedrock{}})
	lay(f.Start(world.Config{Synchronous: true, Generator: flat}))
	f.Close()

	db := OpenLevel(tb, f.Dir)
	for pos := range chunksUpTo(size) {
		if col, err := db.LoadColumn(pos, world.Overworld); !errors.Is(err, leveldb.ErrNotFound) {
			f.Must(err)
			t.chunks[pos] = col
		}
	}
	f.Must(db.Close())
	return t
}

func chunksUpTo(end world.ChunkPos) iter.Seq[world.ChunkPos] {
	return func(yield func(world.ChunkPos) bool) {
		for i := range end[0] * end[1] {
			if !yield(world.ChunkPos{i % end[0], i / end[0]}) {
				return
			}
		}
	}
}

// At returns the cell of a tile that matches pos in the first.
func (t *Tiling) At(tile int, pos cube.Pos) cube.Pos {
	return pos.Add(cube.Pos{tile % t.Side * int(t.size[0]) * 16, 0, tile / t.Side * int(t.size[1]) * 16})
}

// column returns a copy of the chunk at pos, or nil if nothing is built there.
func (t *Tiling) column(pos world.ChunkPos) *chunk.Column {
	x, z := int(pos[0]/t.size[0]), int(pos[1]/t.size[1])
	first := t.chunks[world.ChunkPos{pos[0] % t.size[0], pos[1] % t.size[1]}]
	if first == nil || min(pos[0], pos[1]) < 0 || max(x, z) >= t.Side {
		return nil
	}
	col, tile := &chunk.Column{Chunk: first.Chunk.Clone()}, z*t.Side+x
	for _, sign := range first.BlockEntities {
		col.BlockEntities = append(col.BlockEntities, chunk.BlockEntity{Pos: t.At(tile, sign.Pos), Data: Sign(t.sign(tile, sign.Pos)).EncodeNBT()})
	}
	return col
}

// Folder returns a new one that has the land of t wherever it has saved none.
func (t *Tiling) Folder(tb testing.TB, opts ...Option) *Folder {
	f := NewFolder(tb, opts...)
	f.Wrap = func(p world.Provider) world.Provider { return tiled{p, t} }
	return f
}

type tiled struct {
	world.Provider
	tiling *Tiling
}

func (p tiled) LoadColumn(pos world.ChunkPos, dim world.Dimension) (*chunk.Column, error) {
	saved, err := p.Provider.LoadColumn(pos, dim)
	if dim == world.Overworld && errors.Is(err, leveldb.ErrNotFound) {
		if col := p.tiling.column(pos); col != nil {
			return col, nil
		}
	}
	return saved, err
}

// Save writes all the land of t into f, which must be closed, so that any server can open it.
func (t *Tiling) Save(f *Folder) {
	db := OpenLevel(f.tb, f.Dir)
	for pos := range chunksUpTo(world.ChunkPos{t.size[0] * int32(t.Side), t.size[1] * int32(t.Side)}) {
		if col := t.column(pos); col != nil {
			f.Must(db.StoreColumn(pos, world.Overworld, col))
		}
	}
	f.Must(db.Close())
}
