package bot

import (
	"maps"

	_ "github.com/df-mc/dragonfly/server/block" // Fills the block registry.
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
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
