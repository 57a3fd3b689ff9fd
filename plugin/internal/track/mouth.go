package track

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
)

// A mouth is a dead end that leads into a lit Nether portal. To routes it is a station with
// no name, at which a train's trip through this world ends.

// mouthSetBack is how far from the end of the track the Platform of a mouth is, in blocks.
const mouthSetBack = 1.0

// MouthID returns the ID of the mouth e.
func MouthID(e End) StationID { return StationID{Mouth: e} }

// IsMouth reports whether id is that of a mouth.
func (id StationID) IsMouth() bool { return id.Key == "" }

// Portal returns the cell that the mouth e leads into.
func (e End) Portal() cube.Pos { return e.Pos.Side(e.Side.Face()) }

// Portals returns the cells of Nether portals that are near the rails of c, the chunk at pos.
func (c *Chunk) Portals(pos world.ChunkPos) (cells []cube.Pos) {
	if c == nil || !c.Cells.Fixtures() {
		return nil
	}
	for p := range c.Cells.All() {
		if p.Info.Feature() == terrain.NetherPortal {
			cells = append(cells, p.Pos(pos))
		}
	}
	return cells
}

// MouthsAt returns the Way out of each mouth that leads into the portal cell at pos.
func (n *Network) MouthsAt(pos cube.Pos) (ways []Way) {
	for _, d := range directions {
		if e := (End{DeadEnd, pos.Side(d.Face()), d.Opposite()}); n.isMouth(e) {
			ways = append(ways, n.enter(e))
		}
	}
	return ways
}

func (n *Network) isMouth(e End) bool {
	c := n.land.Chunk(terrain.ChunkOf(e.Portal()))
	return e.Kind == DeadEnd && c != nil && c.Cells.Feature(e.Portal()) == terrain.NetherPortal &&
		n.starts(e) && !n.land.Cell(e.Pos).Shape.Climbs(e.Side)
}

// markMouths gives s a Platform for each of its Ends that is a mouth.
func (n *Network) markMouths(s *Section) {
	for i, e := range s.Ends {
		if n.isMouth(e) {
			p := Platform{Station: MouthID(e), Sign: e.Portal(), At: Way{s, uint8(i)}.Along(min(mouthSetBack, s.Length))}
			s.Platforms = slices.Insert(s.Platforms, i*len(s.Platforms), p)
		}
	}
}

// servingMouth is Serving for the mouth e.
func (n *Network) servingMouth(e End) []*Section {
	if !n.isMouth(e) {
		return nil
	}
	return []*Section{n.enter(e).Section}
}
