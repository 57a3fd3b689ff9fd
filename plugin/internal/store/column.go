package store

import (
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"

	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
)

// column is a chunk that the store holds on its way to the world's own provider.
type column struct {
	mu sync.Mutex
	// live and blocks are what data is encoded from, when it is first needed.
	live   *chunk.Column
	blocks world.BlockRegistry
	data   []byte
	// passed is set once the provider has it. The saver's lock guards it.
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

func (d *columnData) blockEntities() (all []chunk.BlockEntity) {
	for _, be := range d.BlockEntities {
		all = append(all, chunk.BlockEntity{Pos: be.pos(), Data: be.Data})
	}
	return all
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

// droppedItem is a stack that lies on the ground.
type droppedItem struct {
	stack item.Stack
	pos   mgl64.Vec3
}

// drop adds d to the entities of c, which must have come from a world.
func (c *column) drop(d droppedItem) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.data = nil
	c.live.Entities = append(c.live.Entities, chunk.Entity{ID: rand.Int64(), Data: map[string]any{
		"identifier": entity.ItemType.EncodeEntity(),
		"Pos":        []float32{float32(d.pos[0]), float32(d.pos[1]), float32(d.pos[2])},
		"Item":       item.WriteNBT(d.stack, true),
	}})
}

// encode returns the stored form of c. Like Dragonfly's own provider, it leaves out
// an entity that cannot be encoded, and logs that.
func (c *column) encode(log *slog.Logger) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.data != nil {
		return c.data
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
	c.data, err = marshal(d)
	if err != nil {
		log.Error("save chunk: leaving out what cannot be encoded: " + err.Error())
		d.Entities, d.BlockEntities = encodable(d.Entities), encodable(d.BlockEntities)
		c.data, _ = marshal(d)
		c.live.Entities, c.live.BlockEntities = d.Entities, d.blockEntities()
	}
	return c.data
}

// release is open for the provider, which may keep the chunk. c must have been encoded.
func (c *column) release(blocks world.BlockRegistry, dim world.Dimension, log *slog.Logger) (*chunk.Column, error) {
	c.mu.Lock()
	live := c.live
	c.live = nil
	c.mu.Unlock()
	if live != nil {
		return live, nil
	}
	return c.open(blocks, dim, log)
}

// open returns a copy of the chunk that c holds.
func (c *column) open(blocks world.BlockRegistry, dim world.Dimension, log *slog.Logger) (*chunk.Column, error) {
	var d columnData
	if err := unmarshal(c.encode(log), &d); err != nil {
		return nil, fmt.Errorf("decode held chunk: %w", err)
	}
	decoded, err := chunk.DiskDecode(blocks, chunk.SerialisedData{SubChunks: d.SubChunks, Biomes: d.Biomes}, dim.Range())
	col := &chunk.Column{Chunk: decoded, Entities: d.Entities, BlockEntities: d.blockEntities(), Tick: d.Tick}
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
