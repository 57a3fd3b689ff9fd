package main

import (
	"bytes"
	"image"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/chunk"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

func TestLandReadsWhatDragonflySends(t *testing.T) {
	blocks := world.DefaultBlockRegistry
	blocks.Finalize()
	track := rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: railphysics.SouthWest})
	c := chunk.New(blocks, world.Overworld.Range())
	for i, b := range []world.Block{block.Dirt{}, block.Copper{}, track} {
		c.SetBlock(3, int16(-62+i), 9, 0, blocks.BlockRuntimeID(b))
	}
	payload, corner := chunk.EncodeSubChunk(c, chunk.NetworkEncoding, 0), cube.Pos{16, -64, -16}

	l := &land{columns: map[image.Point]column{}}
	if err := l.add(corner, bytes.NewBuffer(payload)); err != nil {
		t.Fatal(err)
	}
	if want := (column{block.Copper{}, track, -60}); len(l.columns) != 1 || l.columns[image.Pt(19, -7)] != want {
		t.Errorf("the land is %v, want only %v", l.columns, want)
	}
	if l.add(corner, bytes.NewBuffer(payload[:len(payload)-1])) == nil {
		t.Error("a sub-chunk that was cut short was read")
	}
}

func TestLapLoops(t *testing.T) {
	const period = 130
	var shots []shot
	for i := range 2 * period {
		shots = append(shots, shot{{at: mgl64.Vec2{float64(i % period)}}})
	}
	got := lap(shots)
	if len(got) != period {
		t.Fatalf("the lap has %d shots, want %d", len(got), period)
	}
	for i, s := range got {
		if at, next := s[0].at.X(), got[(i+1)%period][0].at.X(); int(next) != (int(at)+1)%period {
			t.Fatalf("the cart jumps from %v to %v", at, next)
		}
	}
}
