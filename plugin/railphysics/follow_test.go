package railphysics

import (
	"math"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/go-gl/mathgl/mgl64"
)

// land is a World of air with the cells given in it, and the Traffic of no other cart.
type land map[cube.Pos]Cell

var stone = Cell{Traits: Loaded | Solid}

func plain(s Shape) Cell { return Cell{Rail{Kind: Plain, Shape: s}, Loaded} }

func (l land) Cell(pos cube.Pos) Cell {
	if c, ok := l[pos]; ok {
		return c
	}
	return Cell{Traits: Loaded}
}
func (land) Bed(cube.Pos) (Copper, bool)   { return NoCopper, false }
func (land) Boxes(cube.Pos) []cube.BBox    { return nil }
func (land) Slipperiness(cube.Pos) float64 { return 0.98 }
func (land) Sweep(_, _ mgl64.Vec3) float64 { return 1 }
func (land) Visit(cube.Pos, Rail) bool     { return true }
func (land) Press(cube.Pos)                {}
func (land) Busy(cube.Pos) bool            { return false }

func (l land) mover() *Mover {
	return &Mover{World: l, Traffic: l, Rules: Rules{Limit: [Oxidised + 1]float64{TopSpeed}, AirMomentum: true, Slipperiness: true, FastFlight: true}}
}

// straight returns n rails that run east from the origin.
func straight(n int) land {
	l := land{}
	for x := range n {
		l[cube.Pos{x}] = plain(EastWest)
	}
	return l
}

func eastward(x int) Piece { return NewPiece(cube.Pos{x}, EastWest, cube.West, cube.East) }

func TestFollow(t *testing.T) {
	level, up := eastward(0), NewPiece(cube.Pos{}, AscendingEast, cube.West, cube.East)
	ahead, above, below := cube.Pos{1}, cube.Pos{1, 1}, cube.Pos{1, -1}
	for _, tc := range []struct {
		name string
		from Piece
		land land
		stop Stop
		pos  cube.Pos
		out  cube.Direction
	}{
		{"straight", level, land{ahead: plain(EastWest)}, Clear, ahead, cube.East},
		{"curve", level, land{ahead: plain(NorthWest)}, Clear, ahead, cube.North},
		{"points from behind", level, land{ahead: plain(SouthEast)}, Clear, ahead, cube.East},
		{"crossing", level, land{ahead: plain(NorthSouth), {2}: plain(EastWest)}, Clear, ahead, cube.East},
		{"side of a line", level, land{ahead: plain(NorthSouth)}, Clear, ahead, cube.South},
		{"foot of a slope", level, land{ahead: plain(AscendingEast)}, Clear, ahead, cube.East},
		{"head of a slope", level, land{below: plain(AscendingWest)}, Clear, below, cube.East},
		{"crest", up, land{above: plain(EastWest)}, Clear, above, cube.East},
		{"peak", up, land{ahead: plain(AscendingWest)}, Clear, ahead, cube.East},
		{name: "nothing", from: level, stop: End},
		{name: "level rail below", from: level, land: land{below: plain(EastWest)}, stop: End},
		{name: "side of a slope", from: level, land: land{ahead: plain(AscendingNorth)}, stop: End},
		{name: "roofed climb", from: level, land: land{ahead: plain(AscendingEast), above: stone}, stop: Wall},
		{name: "roofed descent", from: level, land: land{below: plain(AscendingWest), ahead: stone}, stop: Wall},
		{name: "unloaded", from: level, land: land{ahead: {}}, stop: Unloaded},
	} {
		p, _, stop := Follow(tc.land, tc.from)
		switch {
		case stop != tc.stop:
			t.Errorf("%s: stop %d, want %d", tc.name, stop, tc.stop)
		case stop != Clear:
		case p.Pos() != tc.pos || p.Out() != tc.out:
			t.Errorf("%s: %v towards %v, want %v towards %v", tc.name, p.Pos(), p.Out(), tc.pos, tc.out)
		case p.At(0).Sub(tc.from.At(tc.from.Length())).Len() > 1e-9:
			t.Errorf("%s: the track jumps to %v", tc.name, p.At(0))
		}
	}
}

func TestPieceGeometry(t *testing.T) {
	for _, tc := range []struct {
		piece    Piece
		length   float64
		middle   mgl64.Vec3
		rotation cube.Rotation
	}{
		{eastward(0), 1, mgl64.Vec3{0.5, 0.0625, 0.5}, cube.Rotation{-90, 0}},
		{NewPiece(cube.Pos{}, SouthWest, cube.West, cube.South), math.Sqrt2 / 2, mgl64.Vec3{0.25, 0.0625, 0.75}, cube.Rotation{-45, 0}},
		{NewPiece(cube.Pos{}, AscendingSouth, cube.North, cube.South), 1, mgl64.Vec3{0.5, 0.5625, 0.5}, cube.Rotation{0, -45}},
		{NewPiece(cube.Pos{}, AscendingEast, cube.East, cube.West), 1, mgl64.Vec3{0.5, 0.5625, 0.5}, cube.Rotation{90, 45}},
	} {
		var b Body
		b.Place(tc.piece, tc.length/2)
		if math.Abs(tc.piece.Length()-tc.length) > 1e-9 || b.Pos.Sub(tc.middle).Len() > 1e-9 || mgl64.Vec2(b.Rotation()).Sub(mgl64.Vec2(tc.rotation)).Len() > 1e-9 {
			t.Errorf("shape %d is %v long, with its middle at %v and facing %v", tc.piece.Shape, tc.piece.Length(), b.Pos, b.Rotation())
		}
	}
}

// travelled returns the trail of a cart that went east over l at 0.5 a tick, from
// the middle of its first cell.
func travelled(l land, from, ticks int) *Trail {
	b, trail := &Body{Speed: 0.5}, &Trail{}
	b.Place(eastward(from), 0.5)
	trail.Sync(b)
	for range ticks {
		l.mover().Step(b, &Drive{Drag: 1, Trail: trail})
	}
	return trail
}

// xAt returns how far east a reading of the trail lies, or -1 if it is on no piece.
func xAt(trail *Trail, at float64) float64 {
	probe := trail.Probe()
	if s := probe.Seek(at); s != nil {
		return math.Round(s.At(at - s.Start)[0]*1000) / 1000
	}
	return -1
}

func TestTrailRecordsTrackAndGaps(t *testing.T) {
	l := straight(12)
	delete(l, cube.Pos{6})
	trail := travelled(l, 3, 10)
	trail.Reach(l, -20)
	for at, x := range map[float64]float64{5: 8.5, 4: 7.5, 3: -1, 2: 5.5, -3.5: 0, -3.6: -1, 5.6: -1} {
		if got := xAt(trail, at); got != x {
			t.Errorf("reading %v is at x = %v, want %v", at, got, x)
		}
	}
	if !trail.Unbroken(4) || trail.Unbroken(3) || trail.Unbroken(2) {
		t.Error("only the stretch after the gap is unbroken")
	}
}

func TestTrailTurnSwapsItsEnds(t *testing.T) {
	trail := travelled(straight(12), 0, 16)
	trail.Turn(5)
	if head, tail := xAt(trail, 8), xAt(trail, 5); head != 5.5 || tail != 8.5 {
		t.Errorf("head at x = %v and tail at %v, want 5.5 and 8.5", head, tail)
	}
}

func TestTrailTrimKeepsWhatIsNeeded(t *testing.T) {
	trail := travelled(straight(40), 0, 60)
	for range 10 {
		trail.Trim(20)
	}
	if xAt(trail, 20) != 20.5 || xAt(trail, 10) != -1 {
		t.Errorf("the trail starts at reading %v", trail.Spans[0].Start)
	}
}
