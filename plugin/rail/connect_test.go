package rail

import (
	"fmt"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

func TestNewRailShape(t *testing.T) {
	const look = railphysics.Shape(255)
	for _, c := range []struct {
		sides             string
		off, on, straight railphysics.Shape
	}{
		{"", look, look, look},
		{"N", ns, ns, ns}, {"S", ns, ns, ns}, {"NS", ns, ns, ns},
		{"E", ew, ew, ew}, {"W", ew, ew, ew}, {"EW", ew, ew, ew},
		{"SE", se, se, look}, {"SW", sw, sw, look}, {"NW", nw, nw, look}, {"NE", ne, ne, look},
		{"NSE", se, ne, look}, {"NSW", sw, nw, look}, {"EWS", se, sw, look}, {"EWN", ne, nw, look},
		{"NSEW", se, nw, look},
	} {
		for _, facing := range []cube.Direction{cube.North, cube.East} {
			check := func(name string, kind railphysics.Kind, signal bool, want railphysics.Shape) {
				t.Run(fmt.Sprintf("%v/%v/%v", c.sides, facing, name), func(t *testing.T) {
					y := newYard(t)
					y.spokes(c.sides)
					if signal {
						y.set(at(0, 1, 0), block.RedstoneBlock{})
					}
					y.lay(origin, New(railphysics.Rail{Kind: kind}).(world.Item), facing)
					if want == look {
						want = railphysics.Straight(facing)
					}
					y.settle()
					y.want(origin, New(railphysics.Rail{Kind: kind, Shape: want}))
				})
			}
			check("plain", railphysics.Plain, false, c.off)
			check("signal", railphysics.Plain, true, c.on)
			check("powered", railphysics.Powered, false, c.straight)
			check("detector", railphysics.Detector, false, c.straight)
			check("activator", railphysics.Activator, false, c.straight)
		}
	}
}

func TestNeighbourBendsToMeetNewRail(t *testing.T) {
	y := newYard(t)
	y.lay(at(0, 0, -1), Rail{}, cube.East)
	y.lay(origin, Rail{}, cube.East)
	y.want(at(0, 0, -1), plain(ns))
	y.lay(at(1, 0, 0), Rail{}, cube.North)
	y.want(origin, plain(ne))
	y.want(at(1, 0, 0), plain(ew))

	y.set(at(1, 0, 0), nil)
	y.settle()
	y.want(origin, plain(ne))
}

func TestRailWithTwoLinksIsLeftAlone(t *testing.T) {
	y := newYard(t)
	y.line(at(-1, 0, 0), 3, plain(ew))
	y.lay(at(0, 0, 1), Rail{}, cube.East)
	y.settle()
	y.want(origin, plain(ew))
	y.want(at(0, 0, 1), plain(ew))
}

func TestStraightOnlyRailTornBetweenAxes(t *testing.T) {
	y := newYard(t)
	y.spokes("N")
	y.put(origin, Detector{Shape: ns})
	y.lay(at(1, 0, 0), Rail{}, cube.North)
	y.want(origin, Detector{Shape: ew})
}

func TestSlopes(t *testing.T) {
	for name, d := range compass {
		high, slope := origin.Side(d.Face()).Side(cube.FaceUp), plain(railphysics.Ascending(d))
		for order, cells := range map[string][]cube.Pos{"up": {origin, high}, "down": {high, origin}} {
			t.Run(string(name)+"/"+order, func(t *testing.T) {
				y := newYard(t)
				for _, pos := range cells {
					y.lay(pos, Rail{}, d.RotateLeft())
				}
				y.settle()
				y.want(origin, slope)
				y.want(high, plain(railphysics.Straight(d)))
			})
		}
	}
	for sides, want := range map[string]railphysics.Shape{"NS": railphysics.AscendingSouth, "EW": railphysics.AscendingWest, "NE": ne} {
		t.Run("below "+sides, func(t *testing.T) {
			y := newYard(t)
			for _, c := range sides {
				y.put(at(0, 1, 0).Side(compass[c].Face()), Rail{})
			}
			y.lay(origin, Rail{}, cube.North)
			y.want(origin, plain(want))
		})
	}
}
