package webmap

import (
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/snapshot"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// tileBlocks is the width of a tile.
const tileBlocks = snapshot.RegionChunks * 16

// beds names what rails lie on.
var beds = [...]string{
	railphysics.NoCopper: "plain", railphysics.Fresh: "copper", railphysics.Exposed: "exposed",
	railphysics.Weathered: "weathered", railphysics.Oxidised: "oxidised",
}

// tile is the track in one square of a world, seen from above.
type tile struct {
	World int `json:"world"`
	X     int `json:"x"`
	Z     int `json:"z"`
	// Lines holds straight runs of track by their bed.
	Lines   map[string][]line `json:"lines,omitempty"`
	Points  []point           `json:"points,omitempty"`
	Portals []point           `json:"portals,omitempty"`
}

// point is an X and a Z, and line two of those. Along track they are whole or half
// numbers, and so compare exactly.
type (
	point [2]float64
	line  [4]float64
)

func middle(pos cube.Pos) point { return point{float64(pos.X()) + 0.5, float64(pos.Z()) + 0.5} }

// edge returns the middle of one side of the cell at pos.
func edge(pos cube.Pos, side cube.Direction) point {
	a, b := middle(pos), middle(pos.Side(side.Face()))
	return point{(a[0] + b[0]) / 2, (a[1] + b[1]) / 2}
}

// across returns the line through the cell at pos from one side to another, with its lesser end first.
func across(pos cube.Pos, from, to cube.Direction) line {
	a, b := edge(pos, from), edge(pos, to)
	if slices.Compare(a[:], b[:]) > 0 {
		a, b = b, a
	}
	return line{a[0], a[1], b[0], b[1]}
}

// draw fills t with the region at pos.
func (t *tile) draw(track snapshot.Track, pos snapshot.RegionPos) {
	t.Lines = map[string][]line{}
	for at, block := range track.Blocks(pos) {
		switch feature := block.Feature(); {
		case block.IsRail():
			t.drawRail(track, at, block)
		case feature == terrain.NetherPortal || feature == terrain.EndPortal:
			if !slices.Contains(t.Portals, middle(at)) {
				t.Portals = append(t.Portals, middle(at))
			}
		}
	}
	for bed, lines := range t.Lines {
		t.Lines[bed] = join(lines)
	}
}

// drawRail draws the ways through one rail. Points look the same however they lie.
func (t *tile) drawRail(track snapshot.Track, pos cube.Pos, block terrain.Info) {
	shape, bed := block.Rail().Shape, beds[block.Copper()]
	arms := make([]cube.Direction, 0, 4)
	for side := range cube.East + 1 {
		if shape.Joins(side) || !shape.Sloped() && leadsIn(track, pos, shape, side) {
			arms = append(arms, side)
		}
	}
	if len(arms) == 3 {
		t.Points = append(t.Points, middle(pos))
	}
	for i, from := range arms {
		for _, to := range arms[:i] {
			// Trains go straight over a flat crossing.
			if len(arms) < 4 || to == from.Opposite() {
				t.Lines[bed] = append(t.Lines[bed], across(pos, from, to))
			}
		}
	}
}

// leadsIn reports whether the next rail on one side of pos points at it.
func leadsIn(track snapshot.Track, pos cube.Pos, shape railphysics.Shape, side cube.Direction) bool {
	next, _, stop := railphysics.Follow(track, railphysics.NewPiece(pos, shape, side.Opposite(), side))
	return stop == railphysics.Clear && next.Shape.Joins(side.Opposite())
}

// join makes one line of those that continue each other. Each must cross just one cell.
func join(lines []line) []line {
	// Lines along one straight have the same step and the same moment about the origin.
	straight := func(l line) [3]float64 {
		dx, dz := l[2]-l[0], l[3]-l[1]
		return [3]float64{dx, dz, l[0]*dz - l[1]*dx}
	}
	slices.SortFunc(lines, func(a, b line) int {
		first, second := straight(a), straight(b)
		return cmp.Or(slices.Compare(first[:], second[:]), slices.Compare(a[:], b[:]))
	})
	var joined []line
	var last line
	for _, l := range slices.Compact(lines) {
		if straight(l) == straight(last) && point(l[:2]) == point(last[2:]) {
			copy(joined[len(joined)-1][2:], l[2:])
		} else {
			joined = append(joined, l)
		}
		last = l
	}
	return joined
}
