package snapshot

import (
	"iter"
	"maps"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// RegionChunks is the width of a Region.
const RegionChunks = 1 << regionShift

const regionShift = 4

// Track is all the remembered track of a world, and a railphysics.World. A Region that has not
// changed is the same pointer from one snapshot to the next.
type Track map[RegionPos]*Region

// RegionPos is the X and Z of a Region, in regions.
type RegionPos [2]int32

// Region is a square of chunks. Those with nothing to remember are nil.
type Region [RegionChunks][RegionChunks]*track.Chunk

func regionOf(pos world.ChunkPos) RegionPos {
	return RegionPos{pos[0] >> regionShift, pos[1] >> regionShift}
}

func (r *Region) slot(pos world.ChunkPos) **track.Chunk {
	return &r[pos[0]&(RegionChunks-1)][pos[1]&(RegionChunks-1)]
}

// with returns t with some chunks replaced, and leaves t itself as it is.
func (t Track) with(chunks iter.Seq2[world.ChunkPos, *track.Chunk]) Track {
	now := Track{}
	maps.Copy(now, t)
	for pos, c := range chunks {
		at := regionOf(pos)
		r := now[at]
		if r == t[at] {
			r = new(Region)
			if t[at] != nil {
				*r = *t[at]
			}
			now[at] = r
		}
		*r.slot(pos) = c
	}
	return now
}

// Blocks yields what is remembered of the region at pos: its rails, and what lies around them.
func (t Track) Blocks(pos RegionPos) iter.Seq2[cube.Pos, terrain.Info] {
	return func(yield func(cube.Pos, terrain.Info) bool) {
		for x, row := range t[pos] {
			for z, c := range row {
				if c == nil {
					continue
				}
				in := world.ChunkPos{pos[0]<<regionShift | int32(x), pos[1]<<regionShift | int32(z)}
				for p := range c.Cells.All() {
					if !yield(p.Pos(in), p.Info) {
						return
					}
				}
			}
		}
	}
}

// Cell describes the block at pos. It lacks the Loaded trait if its chunk is not remembered.
func (t Track) Cell(pos cube.Pos) railphysics.Cell {
	in := terrain.ChunkOf(pos)
	if r := t[regionOf(in)]; r != nil && *r.slot(in) != nil {
		return (*r.slot(in)).Cells.Cell(pos)
	}
	return railphysics.Cell{}
}

// Bed returns nothing: no cart runs on a snapshot.
func (Track) Bed(cube.Pos) (railphysics.Copper, bool) { return railphysics.NoCopper, false }

// Boxes returns nothing.
func (Track) Boxes(cube.Pos) []cube.BBox { return nil }

// Slipperiness returns 0.
func (Track) Slipperiness(cube.Pos) float64 { return 0 }
