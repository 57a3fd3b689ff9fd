package rail

import (
	"fmt"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/go-gl/mathgl/mgl64"
)

// layer is the least that can place a block, so that only rails are measured.
type layer struct {
	item.User
	tx *world.Tx
}

func (layer) Rotation() cube.Rotation { return cube.Rotation{} }

func (l layer) PlaceBlock(pos cube.Pos, b world.Block, ctx *item.UseContext) {
	l.tx.SetBlock(pos, b, nil)
	ctx.SubtractFromCount(1)
}

// BenchmarkLay lays 10,000 rails in 100 rows, then runs the tick that follows.
// Stone shows how much of that any block would cost.
func BenchmarkLay(b *testing.B) {
	ground := func(f func(cube.Pos)) {
		for i := range 10_000 {
			f(at(i%100, -1, i/100*2))
		}
	}
	for name, lay := range map[string]func(*world.Tx, cube.Pos){
		"rails": func(tx *world.Tx, pos cube.Pos) {
			Rail{}.UseOnBlock(pos, cube.FaceUp, mgl64.Vec3{}, tx, layer{tx: tx}, &item.UseContext{})
		},
		"stone": func(tx *world.Tx, pos cube.Pos) { tx.SetBlock(pos.Side(cube.FaceUp), block.Stone{}, nil) },
	} {
		b.Run(name, func(b *testing.B) {
			y := newYard(b)
			for b.Loop() {
				b.StopTimer()
				y.do(func(tx *world.Tx) {
					ground(func(pos cube.Pos) {
						tx.SetBlock(pos, block.Stone{}, quietly)
						tx.SetBlock(pos.Side(cube.FaceUp), nil, quietly)
					})
				})
				b.StartTimer()
				y.do(func(tx *world.Tx) { ground(func(pos cube.Pos) { lay(tx, pos) }) })
				y.tick(1)
			}
		})
	}
}

// BenchmarkToggle flips a lever halfway along a line and lets redstone settle.
func BenchmarkToggle(b *testing.B) {
	for _, r := range []Block{Powered{Shape: ew}, Rail{Shape: ew}} {
		for _, n := range []int{17, 1000} {
			b.Run(fmt.Sprintf("%T/%d", r, n), func(b *testing.B) {
				y, lever := newYard(b), at(n/2, 0, 1)
				y.w.SetTickRange(0)
				// The engine's work list never shrinks, so keep the building out of it.
				y.do(func(tx *world.Tx) {
					for x := range n {
						tx.SetBlock(at(x, -1, 0), block.Stone{}, quietly)
						tx.SetBlock(at(x, 0, 0), r, quietly)
					}
				})
				y.lever(lever, false)
				y.settle()
				for b.Loop() {
					y.flip(lever)
					y.settle()
				}
			})
		}
	}
}
