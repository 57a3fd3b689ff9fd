package railphysics

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/go-gl/mathgl/mgl64"
)

func TestRiderNudgesACart(t *testing.T) {
	for name, kind := range map[string]Kind{"plain rail": Plain, "brake rail": Powered} {
		l, b := land{}, &Body{}
		for x := range 20 {
			l[cube.Pos{x}] = Cell{Rail{Kind: kind, Shape: EastWest}, Loaded}
		}
		b.Place(eastward(19), 0.5)
		ticks := 0
		for ; b.Speed <= 0.1 && ticks < 200; ticks++ {
			l.mover().Step(b, &Drive{Drag: RiddenDrag, Input: mgl64.Vec3{-1, 0, 0}})
		}
		if ticks != 120 || b.Velocity()[0] > 0 {
			t.Errorf("%s: moving at %v after %d ticks, want 0.1 westwards after 120", name, b.Velocity(), ticks)
		}
	}
}

func TestDipStopsOnlyASlowCart(t *testing.T) {
	l := land{{}: plain(AscendingWest), {1}: plain(AscendingEast)}
	for speed, stops := range map[float64]bool{0.06: true, 0.07: false} {
		b := &Body{Speed: speed}
		b.Place(NewPiece(cube.Pos{}, AscendingWest, cube.West, cube.East), 0.99)
		l.mover().Step(b, &Drive{Drag: 1})
		if (b.Speed == 0) != stops {
			t.Errorf("from %v it is doing %v", speed, b.Speed)
		}
	}
}

func TestWallStopsACartAtItsFace(t *testing.T) {
	for name, l := range map[string]land{
		"straight": {{1}: plain(EastWest), {2}: stone},
		"curve":    {{1}: plain(SouthWest), {1, 0, 1}: stone},
	} {
		for speed := 0.1; speed < TopSpeed; speed += 0.1 {
			l[cube.Pos{}] = plain(EastWest)
			b := &Body{Speed: speed}
			b.Place(eastward(0), 0.5)
			for range 20 {
				l.mover().Step(b, &Drive{Drag: 1})
			}
			gap := 2 - Box(b.Pos).Max()[0]
			if name == "curve" {
				gap = 1 - Box(b.Pos).Max()[2]
			}
			if math.Abs(gap) > 1e-6 || b.Speed != 0 || !b.OnRails {
				t.Fatalf("%s from %.1f: %.3f from the wall at speed %v", name, speed, gap, b.Speed)
			}
		}
	}
}

// jumble returns a walled yard of rails that lie any way, on ground that is heaped
// at random, and where those rails are.
func jumble(r *rand.Rand) (l land, rails []cube.Pos) {
	const size = 8
	l = land{}
	for x := -1; x <= size; x++ {
		for z := -1; z <= size; z++ {
			top := cube.Pos{x, r.IntN(4) / 3, z}
			if x < 0 || z < 0 || x == size || z == size {
				top[1] = 6
			} else if r.IntN(4) > 0 {
				l[top] = Cell{Rail{Kind(1 + r.IntN(2)), Shape(r.IntN(10)), r.IntN(4) > 0}, Loaded}
				rails = append(rails, top)
			}
			for y := -1; y < top[1]; y++ {
				l[cube.Pos{x, y, z}] = stone
			}
			if r.IntN(8) == 0 {
				l[top.Add(cube.Pos{0, 1 + r.IntN(2)})] = stone
			}
		}
	}
	return l, rails
}

func TestCartsStayOutOfBlocksOnAnyTrack(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 0))
		l, rails := jumble(r)
		m, b, trail := l.mover(), &Body{}, &Trail{}
		start := rails[r.IntN(len(rails))]
		delete(l, start.Side(cube.FaceUp))
		b.Place(Facing(start, l[start].Shape, mgl64.Vec3{1, 0, 1}), 0.3)
		for tick := range 100 {
			switch r.IntN(20) {
			case 0, 1:
				b.SetVelocity(mgl64.Vec3{r.Float64()*4 - 2, r.Float64() - 0.5, r.Float64()*4 - 2})
			case 2:
				if b.OnRails {
					delete(l, b.Piece.Pos())
				}
			}
			before := *b
			res := m.Step(b, &Drive{Drag: 1, Thrust: Thrust * float64(seed%2), Trail: trail})
			if !(res.Distance < 2*TopSpeed && b.Pos.Sub(before.Pos).Len() < 4*TopSpeed) || math.IsNaN(trail.Head+b.Rotation().Yaw()+b.Rotation().Pitch()) {
				t.Fatalf("seed %d, tick %d: from %+v to %+v", seed, tick, before, *b)
			}
			if l.Cell(cellAt(b.Pos, Height/2)).Is(Solid) {
				t.Fatalf("seed %d, tick %d: from %+v into a block: %+v", seed, tick, before, *b)
			}
		}
	}
}
