package dispatch

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// railway is a Network drawn as a graph.
type railway struct {
	edges  []*edge
	joints int
	edgeOf map[*track.Section]*edge
	signs  map[track.StationID][]*edge
	// gone and near are what has changed since the simulator last looked.
	gone, near []*track.Section
}

// joint is a dead end if it has one arm, points if it has three, and a crossing if it has four, of
// which the first two are opposite. Plain trains go from the first arm of points to the second,
// and from the others to the first.
type joint struct {
	pos    cube.Pos
	arms   []run
	locked bool
}

// edge is the track between two joints.
type edge struct {
	joints    [2]*joint
	sides     [2]cube.Direction
	length    float64
	speed     float64
	platforms []track.Platform
	oneWay    bool
	// cut is set while a rail is missing from its middle. It then has two sections.
	cut      bool
	sections []*track.Section
}

// run is an edge in a direction: from joints[from].
type run struct {
	*edge
	from uint8
}

func (r run) reverse() run { return run{r.edge, r.from ^ 1} }

func (r run) far() *joint { return r.joints[r.from^1] }

func (r run) along(at float64) float64 {
	if r.from == 0 {
		return at
	}
	return r.length - at
}

const plainSpeed = 0.4

func newRailway() *railway {
	return &railway{edgeOf: map[*track.Section]*edge{}, signs: map[track.StationID][]*edge{}}
}

func (r *railway) joint() *joint {
	r.joints++
	return &joint{pos: cube.Pos{1000 * r.joints, 0, 0}}
}

func (r *railway) edge(a, b *joint, length float64) *edge {
	e := &edge{joints: [2]*joint{a, b}, length: length, speed: plainSpeed}
	for i, j := range e.joints {
		e.sides[i], j.arms = cube.Direction(len(j.arms)), append(j.arms, run{e, uint8(i)})
	}
	r.edges = append(r.edges, e)
	return e
}

func stationID(name string) track.StationID { return track.StationID{Key: name} }

func (r *railway) station(name string, e *edge, at float64) *track.Platform {
	id := stationID(name)
	p := track.Platform{Station: id, Sign: cube.Pos{e.joints[1].pos[0], len(r.signs[id]), 1}, At: at, Wait: 3 * time.Second}
	i, _ := slices.BinarySearchFunc(e.platforms, at, func(p track.Platform, at float64) int { return cmp.Compare(p.At, at) })
	e.platforms, r.signs[id] = slices.Insert(e.platforms, i, p), append(r.signs[id], e)
	return &e.platforms[i]
}

// terminus adds a dead-end platform at j.
func (r *railway) terminus(name string, j *joint, length float64) *edge {
	e := r.edge(j, r.joint(), length)
	r.station(name, e, length-1.5).Turn = true
	return e
}

// gap returns the first and last rail of the two halves of e while it is cut.
func (e *edge) gap() [2]cube.Pos {
	x := e.joints[0].pos[0] + e.joints[1].pos[0]/1000
	return [2]cube.Pos{{x, int(e.sides[0]), 500}, {x, int(e.sides[0]), 502}}
}

// half is the length of each section of a cut edge.
func (e *edge) half() float64 { return e.length/2 - 0.5 }

func (r *railway) sections(e *edge) []*track.Section {
	if e.sections != nil {
		return e.sections
	}
	end := func(i int) track.End {
		if len(e.joints[i].arms) == 1 {
			return track.End{Pos: e.joints[i].pos}
		}
		return track.End{Kind: track.Junction, Pos: e.joints[i].pos, Side: e.sides[i]}
	}
	add := func(from, to float64, ends ...track.End) {
		s := &track.Section{Length: to - from, Ticks: (to - from) / e.speed, Ends: [2]track.End(ends), NoEntry: [2]bool{false, e.oneWay}}
		for _, p := range e.platforms {
			if p.At > from && p.At < to {
				p.At -= from
				s.Platforms = append(s.Platforms, p)
			}
		}
		e.sections, r.edgeOf[s] = append(e.sections, s), e
	}
	if e.cut {
		add(0, e.half(), end(0), track.End{Pos: e.gap()[0]})
		add(e.half()+1, e.length, track.End{Pos: e.gap()[1]}, end(1))
	} else {
		add(0, e.length, end(0), end(1))
	}
	return e.sections
}

// changed has the sections of e replaced.
func (r *railway) changed(e *edge) {
	r.gone, e.sections = append(r.gone, e.sections...), nil
	for _, j := range e.joints {
		for _, arm := range j.arms {
			r.near = append(r.near, arm.sections...)
		}
	}
}

// spot returns the Spot that lies a distance along on.
func (r *railway) spot(on run, at float64) track.Spot {
	sections, i := r.sections(on.edge), 0
	if on.cut {
		i = int(on.from)
		if at > on.half() {
			i, at = i^1, at-on.half()-1
		}
	}
	return track.Spot{Way: track.Way{Section: sections[i], From: on.from}, At: at}
}

// turning describes the way through the far joint of from into one of its arms.
func turning(from run, out cube.Direction) (length float64, lies, open bool) {
	j, in := from.far(), from.sides[from.from^1]
	length, lies = math.Sqrt(0.5), out == 0 || in == 0 && out == 1
	if out == in^1 {
		length = 1
	}
	if len(j.arms) == 4 {
		return length, out == in^1, out == in^1
	}
	return length, lies, lies || !j.locked
}

func (r *railway) Exits(w track.Way) (exits []track.Exit) {
	if w.Far().Kind == track.DeadEnd {
		return nil
	}
	from := run{r.edgeOf[w.Section], w.From}
	for side, arm := range from.far().arms {
		if arm != from.reverse() {
			length, lies, open := turning(from, cube.Direction(side))
			exits = append(exits, track.Exit{To: r.spot(arm, 0).Way, Length: length, Lies: lies, Open: open})
		}
	}
	return exits
}

func (r *railway) Serving(id track.StationID) (found []*track.Section) {
	for _, e := range r.signs[id] {
		for _, s := range r.sections(e) {
			if slices.ContainsFunc(s.Platforms, func(p track.Platform) bool { return p.Station == id }) {
				found = append(found, s)
			}
		}
	}
	return found
}
