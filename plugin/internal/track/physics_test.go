package track

import (
	"math/rand/v2"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// noTraffic is a line with no other carts on it.
type noTraffic struct{}

func (noTraffic) Sweep(_, _ mgl64.Vec3) float64         { return 1 }
func (noTraffic) Busy(cube.Pos) bool                    { return false }
func (noTraffic) Press(cube.Pos)                        {}
func (noTraffic) Visit(cube.Pos, railphysics.Rail) bool { return true }

// onRails is a world that notes when a cart needs more than is remembered: once it is off
// the rails, or at an open end with a Shaped block.
type onRails struct {
	railphysics.World
	body *railphysics.Body
	left bool
}

func (w *onRails) Cell(pos cube.Pos) railphysics.Cell {
	w.left = w.left || !w.body.OnRails
	return w.World.Cell(pos)
}

func (w *onRails) Boxes(pos cube.Pos) []cube.BBox {
	w.left = true
	return w.World.Boxes(pos)
}

// tangle builds winding lines that cross each other around the corner of four chunks,
// among blocks of all sorts. It returns where it put rails.
func tangle(tx *world.Tx, r *rand.Rand) (rails []cube.Pos) {
	somewhere := func() cube.Pos { return cube.Pos{r.IntN(20) - 10, 62 + r.IntN(4), r.IntN(20) - 10} }
	clutter := []world.Block{
		block.Stone{}, block.Stone{}, block.Glass{}, block.Cactus{}, block.RedstoneWire{}, block.NewHopper(), block.WoodFence{},
		block.Copper{}, block.Copper{Oxidation: block.WeatheredOxidation()}, block.Fire{},
	}
	for range 700 {
		tx.SetBlock(somewhere(), clutter[r.IntN(len(clutter))], raw)
	}
	for range 10 {
		pos, heading := somewhere(), directions[r.IntN(4)]
		for range 3 + r.IntN(25) {
			track := railphysics.Rail{Kind: railphysics.Plain + railphysics.Kind(r.IntN(4)), Shape: railphysics.Straight(heading), On: r.IntN(3) > 0}
			rise := 0
			switch r.IntN(10) {
			case 0, 1:
				in := heading.Opposite()
				heading = []cube.Direction{heading.RotateLeft(), heading.RotateRight()}[r.IntN(2)]
				track = railphysics.Rail{Kind: railphysics.Plain, Shape: railphysics.Joining(in, heading)}
			case 2:
				track.Shape, rise = railphysics.Ascending(heading), 1
			case 3:
				track.Shape = railphysics.Ascending(heading.Opposite())
				pos[1]--
			}
			tx.SetBlock(pos, rail.New(track), raw)
			if bed := pos.Side(cube.FaceDown); tx.Block(bed) == (block.WoodFence{}) {
				// No rail can lie on one.
				tx.SetBlock(bed, block.Stone{}, raw)
			}
			if r.IntN(8) == 0 {
				tx.SetLiquid(pos, block.Water{Still: true, Depth: 8})
			}
			rails = append(rails, pos)
			pos = pos.Side(heading.Face()).Add(cube.Pos{0, rise})
		}
	}
	return rails
}

func TestCartRunsOnMemoryAsOnLiveBlocks(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	var ticks, crossings, crashes int
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 0))
		var rails []cube.Pos
		s := built(t, func(l *land) { l.do(func(tx *world.Tx) { rails = tangle(tx, r) }) })
		// One memory comes from the provider, and the other from the loaded chunks.
		surveyed, l := stepped(t, s), stepped(t, s)
		// Only loaded land tells which points are locked.
		l.conf.Signal = func(*world.Tx, cube.Pos) Signal { return SignalUnknown }
		for _, pos := range rails {
			surveyed.Want(terrain.ChunkOf(pos))
			l.Want(terrain.ChunkOf(pos))
		}
		surveyed.finish()
		l.do(func(tx *world.Tx) {
			for i := range 64 {
				tx.Block(cube.Pos{(i/8 - 4) * 16, 0, (i%8 - 4) * 16})
			}
		})
		l.finish()
		l.remembers(surveyed.memory)

		l.do(func(tx *world.Tx) {
			blocks := &terrain.Map[struct{}]{Synchronous: true, States: terrain.NewStates(tx.World().BlockRegistry())}
			blocks.Enter(tx)
			for _, pos := range rails {
				shape := blocks.Cell(pos).Shape
				in, out := shape.Ends()
				for _, p := range []railphysics.Piece{railphysics.NewPiece(pos, shape, in, out), railphysics.NewPiece(pos, shape, out, in)} {
					want, wantRail, wantStop := railphysics.Follow(blocks, p)
					if got, gotRail, gotStop := railphysics.Follow(surveyed.memory, p); got != want || gotRail != wantRail || gotStop != wantStop {
						t.Fatalf("seed %d: after %+v comes %+v (%v), want %+v (%v)", seed, p, got, gotStop, want, wantStop)
					}

					var live railphysics.Body
					live.Place(p, p.Length()/2)
					live.Speed = float64(r.IntN(3)) * r.Float64()
					remembered := live
					memory := &onRails{World: surveyed.memory, body: &remembered}
					rules := railphysics.Rules{Limit: [...]float64{0.4, 1.5, 1, 0.8, 0.6}}
					a := railphysics.Mover{World: blocks, Traffic: noTraffic{}, Rules: rules}
					b := railphysics.Mover{World: memory, Traffic: noTraffic{}, Rules: rules}
					drive := railphysics.Drive{Drag: railphysics.EmptyDrag, Thrust: float64(r.IntN(2)) * 0.05, Parks: r.IntN(2) == 0}
					for range 40 {
						from := terrain.ChunkOf(live.Piece.Pos())
						want, got := a.Step(&live, &drive), b.Step(&remembered, &drive)
						if memory.left || !remembered.OnRails {
							break
						}
						if got != want || remembered != live {
							t.Fatalf("seed %d: from %+v it is at %+v after %+v, want %+v after %+v", seed, p, remembered, got, live, want)
						}
						ticks++
						crossings += count(terrain.ChunkOf(live.Piece.Pos()) != from)
						crashes += count(want.Crashed)
					}
				}
			}
		})
	}
	if min(crossings, crashes) < 100 {
		t.Errorf("%d ticks had only %d changes of chunk and %d crashes", ticks, crossings, crashes)
	}
}

func count(happened bool) int {
	if happened {
		return 1
	}
	return 0
}
