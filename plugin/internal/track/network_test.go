package track

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
)

var (
	limits = &railphysics.Rules{Limit: [...]float64{0.4, 2, 1.6, 1.2, 0.8}}
	drawn  = map[rune]railphysics.Shape{
		'-': railphysics.EastWest, '|': railphysics.NorthSouth,
		'r': railphysics.SouthEast, '7': railphysics.SouthWest, 'L': railphysics.NorthEast, 'J': railphysics.NorthWest,
	}
)

// mapped is a land and the Network of its memory.
type mapped struct {
	*land
	*Network
}

func newMapped(tb testing.TB) mapped {
	l := stepped(tb, newShelf())
	return mapped{l, NewNetwork(l.memory, limits)}
}

func cell(x, z int) cube.Pos { return origin.Add(cube.Pos{x, 0, z}) }

// draw lays rails as they are drawn, with north at the top. A capital other than L or J is the sign
// of a station of that name.
func (m mapped) draw(rows ...string) {
	for z, row := range rows {
		for x, c := range row {
			if shape, ok := drawn[c]; ok {
				m.put(cell(x, z), rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: shape}))
			} else if c != ' ' {
				m.put(cell(x, z), signed("[station]\n"+string(c)))
			}
		}
	}
}

// put sets a block and has the memory follow.
func (m mapped) put(pos cube.Pos, b world.Block) {
	m.set(pos, b)
	m.do(func(tx *world.Tx) { m.memory.Scan(tx, terrain.ChunkOf(pos)) })
}

func (m mapped) survey(pieces []railphysics.Piece) []railphysics.Piece {
	m.Want(terrain.ChunkOf(pieces[0].Pos()))
	m.finish()
	return pieces
}

// heading returns the Spot where the rail at pos is entered by a train that leaves it by side out.
func (m mapped) heading(pos cube.Pos, out cube.Direction) Spot {
	m.tb.Helper()
	spot, ok := m.Locate(railphysics.Facing(pos, m.memory.Cell(pos).Shape, cube.Pos{}.Side(out.Face()).Vec3()))
	if !ok {
		m.tb.Fatalf("the rail at %v is on no section", pos)
	}
	return spot
}

func (m mapped) exits(w Way) string {
	var all []string
	for _, e := range m.Exits(w) {
		all = append(all, e.To.Entry().Side.String()+map[bool]string{true: " lies"}[e.Lies]+map[bool]string{true: " open"}[e.Open])
	}
	return strings.Join(all, ", ")
}

func TestExits(t *testing.T) {
	for name, c := range map[string]struct {
		rows []string
		want string
	}{
		"points from behind": {[]string{"", "---r---", "   |", "   |"}, "south open, east lies open"},
		"points that turn":   {[]string{"", "---7---", "   |", "   |"}, "south lies open, east open"},
		"straight points":    {[]string{"", "-------", "   |", "   |"}, "south open, east lies open"},
		"crossing":           {[]string{"   |", "---|---", "   |"}, "north, south, east lies open"},
		"curved crossing":    {[]string{"   |", "---7---", "   |"}, "north, south lies, east open"},
		"two tracks crossed": {[]string{"   ||", "---||---", "   ||"}, "north, south, east lies open"},
		"track alongside":    {[]string{"-------", "-------", "-------"}, ""},
		"points alongside":   {[]string{"-------", "---r---", "   |"}, "south open, east lies open"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMapped(t)
			m.draw(c.rows...)
			if got := m.exits(m.heading(cell(0, 1), cube.East).Way); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestOnlyPlainRailsBend(t *testing.T) {
	m := newMapped(t)
	m.draw("-------", "   |")
	m.put(cell(3, 0), rail.New(railphysics.Rail{Kind: railphysics.Detector, Shape: railphysics.EastWest}))
	if got, want := m.exits(m.heading(cell(0, 0), cube.East).Way), "south, east lies open"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryPieceIsLocated(t *testing.T) {
	for _, text := range []string{"E20 U2 E3 D2 copper S30", "E20 S6 W4 U2 W8 D2 W4 N6"} {
		m := newMapped(t)
		pieces := m.survey(m.lay(origin, text))
		first, _ := m.Locate(pieces[0])
		at, length := first.At, 0.0
		for _, p := range pieces {
			on, _ := m.Locate(p)
			back, _ := m.Locate(p.Reverse())
			whole := first.Way.Length
			if on.Way != first.Way || math.Abs(math.Remainder(on.At-at, whole)) > 1e-9 || m.Pos(Spot{on.Way, on.At + 0.1}) != p.Pos() {
				t.Fatalf("%s: %v is at %.3f, not %.3f", text, p.Pos(), on.At, at)
			}
			if back.Way != on.Way.Reverse() || math.Abs(back.At+on.At+p.Length()-whole) > 1e-9 {
				t.Fatalf("%s: %v is at %.3f one way and %.3f the other", text, p.Pos(), on.At, back.At)
			}
			at, length = at+p.Length(), length+p.Length()
		}
		if s := first.Way; math.Abs(s.Length-length) > 1e-9 || strings.Contains(text, "copper") != (s.Ticks < length/0.4-1) {
			t.Errorf("%s: %.2f blocks in %.1f ticks, of %.2f laid", text, s.Length, s.Ticks, length)
		}
	}
}

func TestStationsAndTheirPlatforms(t *testing.T) {
	m := newMapped(t)
	m.draw(
		" A  B",
		"----r------",
		"    |   C",
		"    L------",
		"         A")
	m.put(cell(1, 0), signed("[station]\n§c a\n20\nturn"))
	writer := uuid.New()
	m.do(func(tx *world.Tx) { m.Written(tx, cell(9, 4), writer) })

	var names []string
	for _, s := range m.Stations() {
		names = append(names, fmt.Sprint(s.Name, len(m.Serving(s.ID))))
	}
	if want := []string{"a1", "A1", "B3", "C2"}; !slices.Equal(names, want) {
		t.Errorf("stations and their sections: got %v, want %v", names, want)
	}
	if named := m.Named("  A"); len(named) != 2 || named[1].ID.Writer != writer || named[1].Signs[0] != cell(9, 4) {
		t.Errorf("got %+v", named)
	}
	w := m.heading(cell(0, 1), cube.East).Way
	if p := w.Platforms[slices.IndexFunc(w.Platforms, func(p Platform) bool { return !p.AtJunction })]; w.Along(p.At) != 1.5 || !p.Turn || p.Wait.Seconds() != 20 {
		t.Errorf("got %+v", p)
	}

	m.put(cell(8, 2), nil)
	if gone, _ := m.Repair(); len(gone) != 2 || len(m.Named("C")) > 0 {
		t.Errorf("%d sections went with the sign", len(gone))
	}
}

func TestOneWaySignBindsTrackToItsReader(t *testing.T) {
	for front, want := range map[cube.Direction][2]bool{cube.West: {false, true}, cube.East: {true, false}, cube.South: {}} {
		m := newMapped(t)
		m.draw("-----")
		m.put(cell(2, 1), block.Sign{Attach: block.WallAttachment(front), Front: block.SignText{Text: "[One Way]"}})
		east := m.heading(cell(0, 0), cube.East).Way
		if got := [2]bool{east.NoEntry[east.From], east.NoEntry[east.From^1]}; got != want {
			t.Errorf("a sign that faces %v bars east and west: %v", front, got)
		}
	}
}

func TestRepairKeepsWhatHasNotChanged(t *testing.T) {
	m := newMapped(t)
	m.draw("---r------", "   |", "   |")
	west := m.heading(cell(0, 0), cube.East).Way
	east := m.Exits(west)[1].To

	m.put(cell(3, 0), rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: railphysics.SouthWest}))
	if gone, near := m.Repair(); len(gone) > 0 || len(near) != 3 {
		t.Errorf("throwing points took %d sections and left %d", len(gone), len(near))
	}
	m.put(cell(7, 0), nil)
	if gone, _ := m.Repair(); !slices.Equal(gone, []*Section{east.Section}) || m.Exits(west)[1].To.Far() != (End{DeadEnd, cell(6, 0), cube.East}) {
		t.Errorf("breaking a rail took %v", gone)
	}
}

// describe lists the Way of every rail in a square, in terms that do not depend on how it was found.
func (m mapped) describe(size int) map[railphysics.Piece]string {
	all := map[railphysics.Piece]string{}
	for i := range size * size {
		pos := cell(i%size, i/size)
		p := railphysics.Facing(pos, m.memory.Cell(pos).Shape, cube.Pos{2, 0, 1}.Vec3())
		if s, ok := m.Locate(p); ok {
			all[p] = fmt.Sprintf("%.3f of %.3f %v %v %s", s.At+1, s.Way.Length, s.Way.Entry(), s.Way.Far(), m.exits(s.Way))
			for _, e := range m.Exits(s.Way) {
				if !slices.ContainsFunc(m.Exits(e.To.Reverse()), func(back Exit) bool { return back.To == s.Way.Reverse() }) {
					m.tb.Fatalf("there is no way back from %+v to %+v", e.To.Entry(), s.Way.Far())
				}
			}
		}
	}
	return all
}

func TestRepairedNetworkIsAsNew(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	const size = 11
	rng, m := rand.New(rand.NewPCG(1, 2)), newMapped(t)
	for edit := range 1500 {
		var b world.Block
		if rng.IntN(4) > 0 {
			b = rail.New(railphysics.Rail{Kind: railphysics.Plain, Shape: railphysics.Shape(rng.IntN(14) % 10)})
		}
		m.put(cell(rng.IntN(size), rng.IntN(size)).Add(cube.Pos{0, rng.IntN(9) / 8}), b)
		m.Repair()
		fresh := mapped{m.land, &Network{land: cursor{Memory: m.memory}, rules: limits, entered: map[End]Way{}, regions: map[world.ChunkPos][]*Section{}}}
		if got, want := m.describe(size), fresh.describe(size); !maps.Equal(got, want) {
			t.Fatalf("after edit %d:\n%v\n%v", edit, got, want)
		}
	}
}

func TestRingIsSmall(t *testing.T) {
	m := newMapped(t)
	ring := m.survey(m.lay(origin, "E200 S200 W200 N200"))
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	networks, before := make([]*Network, 200), heap()
	for i := range networks {
		networks[i] = NewNetwork(m.memory, limits)
		if s, _ := networks[i].Locate(ring[i]); s.Way.Far().Kind != Seam {
			t.Fatalf("the ring ends at %+v", s.Way.Far())
		}
	}
	if each := (heap() - before) / len(networks); each > 2500 {
		t.Errorf("a ring of 800 rails takes %d bytes", each)
	}
	runtime.KeepAlive(networks)
}

func BenchmarkTrace(b *testing.B) {
	m := newMapped(b)
	ring := m.survey(m.lay(origin, "E200 S200 W200 N200"))
	s, _ := m.Locate(ring[0])
	for b.Loop() {
		m.trace(s.Way.Entry())
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(ring)), "ns/rail")
}

func TestSignalLocksPointsThroughARestart(t *testing.T) {
	m := newMapped(t)
	m.draw("---7---", "   |")
	exits := func() string {
		m.Changed(terrain.ChunkOf(origin))
		m.finish()
		m.Repair()
		return m.exits(m.heading(cell(0, 0), cube.East).Way)
	}
	m.set(cell(3, -1), block.RedstoneBlock{})
	if got, want := exits(), "south lies open, east"; got != want {
		t.Fatalf("under a signal: got %q, want %q", got, want)
	}
	m.w.Save()
	in := terrain.ChunkOf(origin)
	saved, err := Decode(in, Entry{Pos: in, Chunk: m.memory.Chunk(in)}.Encode())
	if err != nil || !locked(saved.Chunk.Cells.Cell(cell(3, 0)).Rail) {
		t.Fatalf("the lock was not saved: %v", err)
	}
	m.set(cell(3, -1), nil)
	if got, want := exits(), "south lies open, east open"; got != want {
		t.Errorf("afterwards: got %q, want %q", got, want)
	}
}

func TestPinnedPointsLieAsTheyDid(t *testing.T) {
	m := newMapped(t)
	m.draw("---7---", "   |")
	west := m.heading(cell(0, 0), cube.East).Way
	before := m.exits(west)
	m.Pin(cell(3, 0), railphysics.SouthWest)
	m.draw("-------")
	m.Repair()
	if m.exits(west) != before {
		t.Errorf("while pinned: %s", m.exits(west))
	}
	m.Unpin(cell(3, 0))
	if _, near := m.Repair(); len(near) == 0 || m.exits(west) == before {
		t.Errorf("afterwards: %s", m.exits(west))
	}
}
