package terrain

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

func TestSparseHoldsExactlyItsCells(t *testing.T) {
	type described struct {
		cell    railphysics.Cell
		feature Feature
		copper  railphysics.Copper
		wet     bool
	}
	in, r := world.ChunkPos{-3, 7}, rand.New(rand.NewPCG(1, 2))
	somewhere := func() cube.Pos { return Placed{Column: uint8(r.Uint32()), Y: int16(r.IntN(12)*70 - 400)}.Pos(in) }
	for _, n := range []int{0, 1, 16, 300, 5000} {
		want, cells := map[cube.Pos]described{}, []Placed{}
		for range n {
			pos := somewhere()
			d, ok := want[pos]
			if !ok {
				d = described{
					railphysics.Cell{
						Rail:   railphysics.Rail{Kind: railphysics.Kind(1 + r.IntN(4)), Shape: railphysics.Shape(r.IntN(10)), On: r.IntN(2) == 0},
						Traits: railphysics.Traits(r.IntN(64)) | railphysics.Loaded,
					},
					Feature(r.IntN(int(Sign) + 1)), railphysics.Copper(r.IntN(5)), r.IntN(2) == 0,
				}
			}
			want[pos] = d
			cells = append(cells, Place(pos, newInfo(d.cell, d.feature, 0).OnBed(d.copper, d.wet)))
		}
		s := NewSparse(cells)
		for range 20_000 {
			pos := somewhere()
			d, ok := want[pos]
			if !ok {
				d.cell.Traits = railphysics.Loaded
			}
			copper, wet := s.Bed(pos)
			if got := (described{s.Cell(pos), s.Feature(pos), copper, wet}); got != d {
				t.Fatalf("of %d cells, %v is %+v, want %+v", n, pos, got, d)
			}
		}
		all := slices.Collect(s.All())
		if again := NewSparse(slices.Clone(all)); len(all) != len(want) || !s.Equal(&again) {
			t.Errorf("%d of %d cells were yielded, or others", len(all), len(want))
		}
		if fewer := NewSparse(all[:max(len(all)-1, 0)]); s.Equal(&fewer) != (n == 0) {
			t.Errorf("%d cells are equal to one fewer", len(all))
		}
	}
}
