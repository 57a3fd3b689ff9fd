package bot

import (
	"context"
	"errors"
	"fmt"
	"maps"

	_ "github.com/df-mc/dragonfly/server/block" // Fills the block registry.
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// Block returns the block at pos, if the bot has seen it change since its chunk
// arrived. It finalises Dragonfly's default block registry and looks the block up
// there, so import the packages that register the server's blocks.
func (v *View) Block(pos cube.Pos) (world.Block, bool) {
	id, ok := v.blocks[chunkOf(pos)][pos]
	if !ok {
		return nil, false
	}
	world.DefaultBlockRegistry.Finalize()
	return world.BlockByRuntimeID(id)
}

// Loaded reports whether the bot has the chunk that holds pos.
func (v *View) Loaded(pos cube.Pos) bool { return v.chunks[chunkOf(pos)] }

// Chunks returns how many chunks the bot has. It drops those left well behind.
func (v *View) Chunks() int { return len(v.chunks) }

// SubChunks asks for the sub-chunks of the bot's dimension that hold any block from
// low to high, once it has their chunks. It returns them as they travel, by their lowest
// corners, and leaves out those that are all air. They do not enter the View.
func (b *Bot) SubChunks(ctx context.Context, low, high cube.Pos) (map[cube.Pos][]byte, error) {
	first, last := cube.Pos{low[0] >> 4, low[1] >> 4, low[2] >> 4}, cube.Pos{high[0] >> 4, high[1] >> 4, high[2] >> 4}
	corner := func(p protocol.BlockPos) cube.Pos { return cube.Pos{int(p[0]) << 4, int(p[1]) << 4, int(p[2]) << 4} }
	dimension, _ := world.DimensionID(b.View().Dimension)

	var requests []packet.Packet
	for pos := range cube.Range3D(first, last) {
		at := blockPos(pos)
		if err := b.Await(ctx, func(v *View) bool { return v.Loaded(corner(at)) }); err != nil {
			return nil, fmt.Errorf("wait for the chunk at %v: %w", corner(at), err)
		}
		requests = append(requests, &packet.SubChunkRequest{
			Dimension: int32(dimension), Position: protocol.SubChunkPos(at), Offsets: []protocol.SubChunkOffset{{}},
		})
	}
	replies := b.Record(packet.IDSubChunk)
	err := errors.Join(b.Send(requests...), b.Sync(ctx))

	payloads := map[cube.Pos][]byte{}
	for _, reply := range replies.Stop() {
		pk := reply.Packet.(*packet.SubChunk)
		for _, entry := range pk.SubChunkEntries {
			if entry.Result == protocol.SubChunkResultSuccess {
				payloads[corner(protocol.BlockPos(pk.Position))], _ = entry.RawPayload.Value()
			} else if entry.Result != protocol.SubChunkResultSuccessAllAir && err == nil {
				err = fmt.Errorf("the server has no sub-chunk at %v", corner(protocol.BlockPos(pk.Position)))
			}
		}
	}
	return payloads, err
}

// surrounded reports whether the bot has every chunk that it could reach into.
func (v *View) surrounded() bool {
	feet := cube.PosFromVec3(v.Self.Position)
	for x := -16; x <= 16; x += 16 {
		for z := -16; z <= 16; z += 16 {
			if !v.Loaded(feet.Add(cube.Pos{x, 0, z})) {
				return false
			}
		}
	}
	return true
}

func (v *View) trackLand(pk packet.Packet) {
	switch pk := pk.(type) {
	case *packet.LevelChunk:
		pos := world.ChunkPos(pk.Position)
		v.chunks[pos] = true
		delete(v.blocks, pos)
	case *packet.UpdateBlock:
		if pk.Layer != 0 {
			return
		}
		pos := cubePos(pk.Position)
		chunk := chunkOf(pos)
		if v.blocks[chunk] == nil {
			v.blocks[chunk] = map[cube.Pos]uint32{}
		}
		v.blocks[chunk][pos] = pk.NewBlockRuntimeID
	case *packet.NetworkChunkPublisherUpdate:
		if centre := chunkOf(cubePos(pk.Position)); centre != v.centre {
			v.centre = centre
			// The margin keeps any chunk that the server still counts as sent.
			v.dropBeyond(int32(pk.Radius>>4) + 1)
		}
	}
}

func (v *View) dropBeyond(radius int32) {
	far := func(pos world.ChunkPos) bool {
		x, z := pos[0]-v.centre[0], pos[1]-v.centre[1]
		return max(x, -x, z, -z) > radius
	}
	maps.DeleteFunc(v.chunks, func(pos world.ChunkPos, _ bool) bool { return far(pos) })
	maps.DeleteFunc(v.blocks, func(pos world.ChunkPos, _ map[cube.Pos]uint32) bool { return far(pos) })
}

func chunkOf(pos cube.Pos) world.ChunkPos {
	return world.ChunkPos{int32(pos[0] >> 4), int32(pos[2] >> 4)}
}
