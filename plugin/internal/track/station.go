package track

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/google/uuid"
)

// StationID tells one station from another. Signs with the same name and writer are
// the platforms of one.
type StationID struct {
	// Key is the name without what does not matter in it.
	Key    string
	Writer uuid.UUID
	// Mouth is set in place of those for a rail that leads into a portal.
	Mouth End
}

// NewStationID returns the ID of the station that writer has given a name.
func NewStationID(name string, writer uuid.UUID) StationID {
	return StationID{Key: sign.Key(name), Writer: writer}
}

// Station is a station and its signs.
type Station struct {
	ID StationID
	// Name is as the first of its Signs has it.
	Name string
	// Signs are in order of position.
	Signs []cube.Pos
}

// Platform is a station's sign beside a Section. One between two tracks is a Platform on each.
type Platform struct {
	Station StationID
	Sign    cube.Pos
	// At is the distance from the start of the Section to the middle of the rail beside it.
	At   float64
	Wait time.Duration
	Turn bool
	// Public is set if the sign lets the trains of strangers load.
	Public bool
	// AtJunction is set if the sign is beside a junction at an end of the Section, not the Section itself.
	AtJunction bool
}

// notice is a sign that trains understand.
type notice struct {
	// Platform lacks its place on a Section. Its Station is zero for a one-way sign.
	Platform
	name string
	// heading is the way that the reader of a one-way sign faces.
	heading cube.Orientation
}

// read returns what s tells trains.
func read(s Sign) (notice, bool) {
	n := notice{Platform: Platform{Sign: s.Pos}}
	station, err := sign.Read(s.Front, s.Back)
	switch {
	case err == nil:
		n.Station, n.name = NewStationID(station.Name, s.Writer), station.Name
		n.Wait, n.Turn, n.Public = station.Wait, station.Turn, station.Public
	case sign.OneWay(s.Front):
		n.heading = s.Facing.Opposite()
	case sign.OneWay(s.Back):
		n.heading = s.Facing
	default:
		return n, false
	}
	return n, true
}

func (n *notice) isStation() bool { return n.name != "" }

func (n *notice) beside(rail cube.Pos) bool {
	return slices.Contains(sign.Beside[:], n.Sign.Sub(rail))
}

// mark notes n in s if it stands beside p, the piece that comes next in s.
func (n *notice) mark(s *Section, p railphysics.Piece) {
	if !n.beside(p.Pos()) {
		return
	}
	if n.isStation() {
		platform := n.Platform
		platform.At = s.Length + p.Length()/2
		s.Platforms = append(s.Platforms, platform)
		return
	}
	// A sign that faces across the track, give or take an eighth of a turn, gives no direction.
	const across = 0.5
	along := p.At(p.Length()).Sub(p.At(0)).Dot(cube.Rotation{n.heading.Yaw()}.Vec3()) / p.Length()
	s.NoEntry[0] = s.NoEntry[0] || along < -across
	s.NoEntry[1] = s.NoEntry[1] || along > across
}

// markJunctions gives s a Platform for each station beside the junctions at its ends.
func (n *Network) markJunctions(s *Section) {
	for i, e := range s.Ends {
		if e.Kind != Junction {
			continue
		}
		for _, near := range n.noticesAround(nil, terrain.ChunkOf(e.Pos)) {
			has := slices.ContainsFunc(s.Platforms, func(p Platform) bool { return p.Sign == near.Sign })
			if near.isStation() && near.beside(e.Pos) && !has {
				near.At, near.AtJunction = float64(i)*s.Length, true
				s.Platforms = slices.Insert(s.Platforms, i*len(s.Platforms), near.Platform)
			}
		}
	}
}

// registry holds the signs that trains understand.
type registry struct {
	byChunk map[world.ChunkPos][]notice
	// byKey holds the signs of stations, in order of writer and then of position.
	byKey map[string][]notice
	// stations is what those come to, or nil if they have changed since it was asked for.
	stations []Station
}

// registry returns the signs of n, which are read when they are first needed.
func (n *Network) registry() *registry {
	if n.signs == nil {
		n.signs = &registry{byChunk: map[world.ChunkPos][]notice{}, byKey: map[string][]notice{}}
		for pos, c := range n.land.All() {
			n.signs.update(pos, c)
		}
	}
	return n.signs
}

// update replaces the signs of the chunk at pos with those of c, which may be nil.
func (r *registry) update(pos world.ChunkPos, c *Chunk) {
	var now []notice
	for i := 0; c != nil && i < len(c.Signs); i++ {
		if n, ok := read(c.Signs[i]); ok {
			now = append(now, n)
		}
	}
	if slices.Equal(now, r.byChunk[pos]) {
		return
	}
	r.stations = nil
	for _, old := range r.byChunk[pos] {
		key := old.Station.Key
		r.byKey[key] = slices.DeleteFunc(r.byKey[key], func(n notice) bool { return n.Sign == old.Sign })
		if len(r.byKey[key]) == 0 {
			delete(r.byKey, key)
		}
	}
	delete(r.byChunk, pos)
	for _, n := range now {
		r.byChunk[pos] = append(r.byChunk[pos], n)
		if key := n.Station.Key; n.isStation() {
			i, _ := slices.BinarySearchFunc(r.byKey[key], n, byWriter)
			r.byKey[key] = slices.Insert(r.byKey[key], i, n)
		}
	}
}

func byWriter(a, b notice) int {
	return cmp.Or(bytes.Compare(a.Station.Writer[:], b.Station.Writer[:]), slices.Compare(a.Sign[:], b.Sign[:]))
}

// noticesAround appends the signs of the chunk at pos and the eight around it.
func (n *Network) noticesAround(to []notice, pos world.ChunkPos) []notice {
	signs := n.registry().byChunk
	for x := pos[0] - 1; x <= pos[0]+1; x++ {
		for z := pos[1] - 1; z <= pos[1]+1; z++ {
			to = append(to, signs[world.ChunkPos{x, z}]...)
		}
	}
	return to
}

// Stations returns every station, in order of name. The list is shared, and must not be changed.
func (n *Network) Stations() []Station {
	r := n.registry()
	if r.stations == nil {
		for _, key := range slices.Sorted(maps.Keys(r.byKey)) {
			r.stations = append(r.stations, stationsOf(r.byKey[key])...)
		}
	}
	return slices.Clip(r.stations)
}

// Named returns the stations called name: one for each player who wrote such a sign.
func (n *Network) Named(name string) []Station { return stationsOf(n.registry().byKey[sign.Key(name)]) }

// stationsOf returns those that some signs of one name make.
func stationsOf(signs []notice) (found []Station) {
	for _, s := range signs {
		if len(found) == 0 || found[len(found)-1].ID != s.Station {
			found = append(found, Station{ID: s.Station, Name: s.name})
		}
		last := &found[len(found)-1]
		last.Signs = append(last.Signs, s.Sign)
	}
	return found
}

// Serving returns the Sections that have a Platform of a station.
func (n *Network) Serving(id StationID) (found []*Section) {
	if id.IsMouth() {
		return n.servingMouth(id.Mouth)
	}
	add := func(s *Section) {
		if !slices.Contains(found, s) {
			found = append(found, s)
		}
	}
	for _, s := range n.registry().byKey[id.Key] {
		if s.Station != id {
			continue
		}
		for _, offset := range sign.Beside {
			pos := s.Sign.Sub(offset)
			rail := n.land.Cell(pos).Rail
			if rail.Kind == railphysics.None {
				continue
			}
			a, b := rail.Shape.Ends()
			if !n.junction(pos, rail.Shape) {
				if spot, ok := n.Locate(railphysics.NewPiece(pos, rail.Shape, a, b)); ok {
					add(spot.Way.Section)
				}
				continue
			}
			for d := range cube.East + 1 {
				if n.arms(pos, rail.Shape).has(d) {
					add(n.enter(End{Junction, pos, d}).Section)
				}
			}
		}
	}
	return found
}
