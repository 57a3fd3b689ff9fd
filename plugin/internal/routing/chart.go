package routing

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/portal"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

const (
	// chartTicks is the least time between two charts of one world.
	chartTicks = 20
	// maxCharted is the most ways that are followed from one place.
	maxCharted = 2048
	// samePortal is how far from the nearest mouth another may be and count as one of its portal, in blocks.
	samePortal = 4
)

// chart is what other worlds know of the railway of one. It never changes, so any goroutine may read it.
type chart struct {
	dimension world.Dimension
	stations  []track.Station
	mouths    []mouth
}

// mouth is a rail that leads into a portal, as a train that comes out there finds it.
type mouth struct {
	track.End
	// room is the track from there to the first junction or end, which is other.
	room  float64
	other track.End
	legs  legs
}

// legs holds the quickest way from one place to each station and mouth of the same world.
type legs map[track.StationID]leg

// leg has a time in ticks, and the length in blocks of the longest passing place on the way.
type leg struct{ ticks, loop float64 }

// Abroad is what a Control knows of other worlds.
type Abroad struct {
	Dimension world.Dimension
	// Far returns the Control of the world that Nether portals lead to, or nil. Any goroutine may call it.
	Far func() *Control
	// Permits is shared by all worlds.
	Permits *Permits
}

// charting keeps the chart of a world up to date.
type charting struct {
	Abroad
	chart atomic.Pointer[chart]
	// portals holds the remembered cells of portals.
	portals map[world.ChunkPos][]cube.Pos
	stale   bool
	chartAt int
}

// Link lets the routes of c lead to other worlds. It must come before any train joins.
func (c *Control) Link(a Abroad) {
	c.Abroad, c.portals, c.stale = a, map[world.ChunkPos][]cube.Pos{}, true
	for pos, chunk := range c.keeper.Memory().All() {
		c.noteChunk(pos, nil, chunk)
	}
	c.keeper.Memory().Watch(c.noteChunk)
}

func (c *Control) noteChunk(pos world.ChunkPos, old, now *track.Chunk) {
	hadPortals := len(c.portals) > 0
	delete(c.portals, pos)
	if cells := now.Portals(pos); len(cells) > 0 {
		c.portals[pos] = cells
	}
	c.stale = c.stale || hadPortals || len(c.portals) > 0 || !slices.Equal(signsOf(old), signsOf(now))
}

func signsOf(c *track.Chunk) []track.Sign {
	if c == nil {
		return nil
	}
	return c.Signs
}

// Charting reports whether other worlds have yet to learn of a change, which takes more ticks.
func (c *Control) Charting() bool { return c.stale }

// uncharted reports whether a way through portals may be about to be found.
func (c *Control) uncharted() bool {
	return len(c.portals) > 0 && (c.stale || c.now < shelteredTicks)
}

// MayCross reports whether c has both a portal beside its track and a routed train.
func (c *Control) MayCross() bool {
	return len(c.portals) > 0 && slices.ContainsFunc(c.watched, (*Journey).Routed)
}

// Portals yields the cells of portals that rails lead into.
func (c *Control) Portals(yield func(cube.Pos) bool) {
	near := c.chart.Load()
	for i := 0; near != nil && i < len(near.mouths); i++ {
		if !yield(near.mouths[i].Portal()) {
			return
		}
	}
}

// Refresh brings the chart up to date in a world that is not being ticked.
func (c *Control) Refresh(tx *vehicle.Tx) {
	c.repair(tx)
	c.publish()
}

// publish makes a new chart, if the track has changed. The network must be repaired.
func (c *Control) publish() {
	if !c.stale {
		return
	}
	c.stale, c.chartAt = false, c.now+chartTicks
	fresh := &chart{dimension: c.Dimension, stations: c.network.Stations()}
	cells := slices.Concat(slices.Collect(maps.Values(c.portals))...)
	slices.SortFunc(cells, func(a, b cube.Pos) int { return slices.Compare(a[:], b[:]) })
	for _, cell := range cells {
		for _, w := range c.network.MouthsAt(cell) {
			m := mouth{End: w.Entry(), room: w.Length, other: w.Far(), legs: c.legsFrom(track.Spot{Way: w})}
			delete(m.legs, track.MouthID(m.End))
			fresh.mouths = append(fresh.mouths, m)
		}
	}
	// A new one has every routed train think again.
	if !reflect.DeepEqual(fresh, c.chart.Load()) {
		c.chart.Store(fresh)
	}
}

// legsFrom returns the legs from the nearest of some spots, for a train that never turns.
func (c *Control) legsFrom(spots ...track.Spot) legs {
	type reached struct {
		track.Spot
		leg
	}
	var open []reached
	for _, s := range spots {
		open = append(open, reached{Spot: s})
	}
	found, seen := legs{}, map[track.Spot]bool{}
	for len(open) > 0 && len(seen) < maxCharted {
		r := open[0]
		open = open[1:]
		w := r.Way
		if seen[r.Spot] || w.NoEntry[w.From] {
			continue
		}
		seen[r.Spot] = true
		ticksTo := func(at float64) float64 { return r.ticks + math.Ceil((at-r.At)/max(w.Length, 1)*w.Ticks) }
		for _, p := range w.Platforms {
			at := w.Along(p.At)
			if known, ok := found[p.Station]; at >= r.At && (!ok || ticksTo(at) < known.ticks) {
				found[p.Station] = leg{ticksTo(at), r.loop}
			}
		}
		next := leg{ticksTo(w.Length), r.loop}
		if w.Length > next.loop && c.dispatcher.Bypassed(w.Section) {
			next.loop = w.Length
		}
		i, _ := slices.BinarySearchFunc(open, next.ticks, func(r reached, ticks float64) int { return cmp.Compare(r.ticks, ticks) })
		for _, e := range c.network.Exits(w) {
			if e.Open {
				open = slices.Insert(open, i, reached{track.Spot{Way: e.To}, next})
			}
		}
	}
	return found
}

// farChart returns the world beyond the portals of c and its chart. Either may be nil.
func (c *Control) farChart() (*Control, *chart) {
	far := c.Far()
	if far == nil {
		return nil, nil
	}
	return far, far.chart.Load()
}

// farStations returns the stations beyond the portals of c.
func (c *Control) farStations() []track.Station {
	if _, far := c.farChart(); far != nil {
		return far.stations
	}
	return nil
}

// named returns the stations called name, here and beyond the portals.
func (c *Control) named(name string) []track.Station {
	found, key := c.network.Named(name), sign.Key(name)
	for _, s := range c.farStations() {
		if s.ID.Key == key {
			found = append(found, s)
		}
	}
	return found
}

// exit returns the mouth of far by which a train that goes into m comes out, or nil. Of those
// of the nearest portal, it is the one that leads most nearly its own way, in its own lane.
func (c *chart) exit(m *mouth, far *chart) (best *mouth) {
	link := portal.LinkFrom(m.Portal(), c.dimension, far.dimension)
	var nearest *mouth
	least := math.MaxInt
	for i := range far.mouths {
		if dist, ok := link.Reaches(far.mouths[i].Portal()); ok && dist < least {
			nearest, least = &far.mouths[i], dist
		}
	}
	if nearest == nil {
		return nil
	}
	lane := c.lane(m.End, m.Side.RotateLeft())
	rank := func(x *mouth) []int {
		turn := 1
		switch x.Side {
		case m.Side.Opposite():
			turn = 0
		case m.Side:
			turn = 2
		}
		off := far.lane(x.End, x.Side.RotateRight()) - lane
		return []int{turn, max(off, -off)}
	}
	for i := range far.mouths {
		x := &far.mouths[i]
		if abreast(x.End, nearest.End) && (best == nil || slices.Compare(rank(x), rank(best)) < 0) {
			best = x
		}
	}
	return best
}

// shelters reports whether the track from the mouth e leads to a passing place with some room.
func (c *chart) shelters(e track.End, room float64) bool {
	i := slices.IndexFunc(c.mouths, func(m mouth) bool { return m.End == e })
	return i >= 0 && slices.ContainsFunc(slices.Collect(maps.Values(c.mouths[i].legs)), func(l leg) bool { return l.loop >= room })
}

func abreast(a, b track.End) bool { return a.Portal().Sub(b.Portal()).Vec3().Len() <= samePortal }

// lane counts the mouths that run beside e on one side of it.
func (c *chart) lane(e track.End, side cube.Direction) (n int) {
	towards := cube.Pos{}.Side(side.Face()).Vec3()
	for _, m := range c.mouths {
		if m.Side == e.Side && abreast(m.End, e) && m.Pos.Sub(e.Pos).Vec3().Dot(towards) > 0 {
			n++
		}
	}
	return n
}
