package store

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
)

// column is a chunk that the store holds on its way to the world's own provider.
type column struct {
	// live and blocks are what data is encoded from, when it is first needed.
	live     *chunk.Column
	blocks   world.BlockRegistry
	encoding sync.Once
	data     []byte
	// passed is set once the provider has it. The store's lock guards it.
	passed bool
}

// columnData is the stored form of a column.
type columnData struct {
	SubChunks     [][]byte
	Biomes        []byte
	Entities      []chunk.Entity
	BlockEntities []placedData
	Tick          int64
	Scheduled     []placedData
}

// placedData is a block entity, or the block state of a scheduled update.
type placedData struct {
	X, Y, Z int32
	Data    map[string]any
	Tick    int64
}

func place(pos cube.Pos, data map[string]any, tick int64) placedData {
	return placedData{int32(pos[0]), int32(pos[1]), int32(pos[2]), data, tick}
}

func (p placedData) pos() cube.Pos { return cube.Pos{int(p.X), int(p.Y), int(p.Z)} }

// newColumn takes over col. Only its blocks are still the world's, so they are copied.
func newColumn(col *chunk.Column, blocks world.BlockRegistry) *column {
	live := *col
	live.Chunk = col.Chunk.Clone()
	return &column{live: &live, blocks: blocks}
}

// encode returns the stored form of c. Like Dragonfly's own provider, it leaves out
// an entity that cannot be encoded, and logs that.
func (c *column) encode(log *slog.Logger) []byte {
	c.encoding.Do(func() {
		if c.live == nil {
			return
		}
		blocks := chunk.Encode(c.live.Chunk, chunk.DiskEncoding)
		d := columnData{SubChunks: blocks.SubChunks, Biomes: blocks.Biomes, Entities: c.live.Entities, Tick: c.live.Tick}
		for _, be := range c.live.BlockEntities {
			d.BlockEntities = append(d.BlockEntities, place(be.Pos, be.Data, 0))
		}
		for _, u := range c.live.ScheduledBlocks {
			name, properties, _ := c.blocks.RuntimeIDToState(u.Block)
			d.Scheduled = append(d.Scheduled, place(u.Pos, map[string]any{"name": name, "states": properties, "version": chunk.CurrentBlockVersion}, u.Tick))
		}
		var err error
		if c.data, err = marshal(d); err != nil {
			log.Error("save chunk: leaving out what cannot be encoded: " + err.Error())
			d.Entities, d.BlockEntities = encodable(d.Entities), encodable(d.BlockEntities)
			c.data, _ = marshal(d)
		}
		c.live = nil
	})
	return c.data
}

// open returns a copy of the chunk that c holds.
func (c *column) open(blocks world.BlockRegistry, dim world.Dimension, log *slog.Logger) (*chunk.Column, error) {
	var d columnData
	if err := unmarshal(c.encode(log), &d); err != nil {
		return nil, fmt.Errorf("decode held chunk: %w", err)
	}
	decoded, err := chunk.DiskDecode(blocks, chunk.SerialisedData{SubChunks: d.SubChunks, Biomes: d.Biomes}, dim.Range())
	col := &chunk.Column{Chunk: decoded, Entities: d.Entities, Tick: d.Tick}
	for _, be := range d.BlockEntities {
		col.BlockEntities = append(col.BlockEntities, chunk.BlockEntity{Pos: be.pos(), Data: be.Data})
	}
	for _, u := range d.Scheduled {
		id, stateErr := chunk.BlockPaletteEncoding{Blocks: blocks}.DecodeBlockState(u.Data)
		err = errors.Join(err, stateErr)
		col.ScheduledBlocks = append(col.ScheduledBlocks, chunk.ScheduledBlockUpdate{Pos: u.pos(), Block: id, Tick: u.Tick})
	}
	if err != nil {
		return nil, fmt.Errorf("decode held chunk: %w", err)
	}
	return col, nil
}
