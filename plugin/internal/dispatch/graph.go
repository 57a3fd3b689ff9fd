package dispatch

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// Network is the track that trains are routed over. An Exit may lead to any Way at all.
type Network interface {
	Exits(track.Way) []track.Exit
	Serving(track.StationID) []*track.Section
}

// line is what the dispatcher keeps for a Section.
type line struct {
	resource
	*track.Section
	ways [2]way
	// flow is positive if trains have lately taken ways[0], and negative for ways[1].
	flow int
	// ticks is what its Ticks were when they were last looked at.
	ticks float64
	// bypass is the fewest other lines that lead round it, as of the version bypassOf.
	bypass   []*line
	bypassOf int
}

// way is a line in one direction.
type way struct {
	track.Way
	id   uint32
	line *line
	back *way
	// junction is the one at its far end, or nil at a dead end.
	junction *junction
	// exits is known once linked is set.
	exits  []exit
	linked bool
	// walk is the last search for moves or for a bypass that came here.
	walk       int
	approaches []*approach
}

type exit struct {
	to         *way
	length     float64
	lies, open bool
}

// junction is a cell that one train at a time may cover.
type junction struct {
	resource
	pos cube.Pos
	// ways lead to it.
	ways []*way
}

// graph is the part of a Network that has been asked about.
type graph struct {
	net       Network
	lines     map[*track.Section]*line
	junctions map[cube.Pos]*junction
	// version counts the changes to where routed trains can go.
	version int
	// ways and walks count those that have been made.
	ways  uint32
	walks int
	// work is what may still be done in this tick, in units of about a microsecond. It goes
	// into debt for a search that has started.
	work int
}

// railsPerUnit is the track that can be traced for one unit of work.
const railsPerUnit = 3

func (g *graph) way(w track.Way) *way {
	l := g.lines[w.Section]
	if l == nil {
		l = &line{Section: w.Section, ticks: w.Ticks}
		g.lines[w.Section] = l
		g.work -= int(l.Length) / railsPerUnit
		for i := range l.ways {
			g.ways++
			l.ways[i] = way{Way: track.Way{Section: l.Section, From: uint8(i)}, id: g.ways, line: l, back: &l.ways[i^1]}
			g.join(&l.ways[i])
		}
	}
	return &l.ways[w.From]
}

// join leads w to the junction at its far end.
func (g *graph) join(w *way) {
	far := w.Far()
	switch far.Kind {
	case track.DeadEnd:
		return
	case track.Seam:
		far = w.Ends[0]
	}
	if g.junctions[far.Pos] == nil {
		g.junctions[far.Pos] = &junction{pos: far.Pos}
	}
	w.junction = g.junctions[far.Pos]
	w.junction.ways = append(w.junction.ways, w)
}

// exits returns the ways on from w.
func (g *graph) exits(w *way) []exit {
	if !w.linked {
		w.exits, w.linked = nil, true
		for _, e := range g.net.Exits(w.Way) {
			w.exits = append(w.exits, exit{g.way(e.To), e.Length, e.Lies, e.Open})
		}
	}
	return w.exits
}

// exit returns the exit from one way to another.
func (g *graph) exit(from, to *way) (exit, bool) {
	for _, e := range g.exits(from) {
		if e.to == to {
			return e, true
		}
	}
	return exit{}, false
}

// remove forgets l.
func (g *graph) remove(l *line) {
	delete(g.lines, l.Section)
	for i := range l.ways {
		l.ways[i].approaches = nil
		j := l.ways[i].junction
		if j == nil {
			continue
		}
		j.ways = slices.DeleteFunc(j.ways, func(w *way) bool { return w == &l.ways[i] })
		for _, w := range j.ways {
			w.linked, w.approaches = false, nil
		}
		if len(j.ways) == 0 {
			delete(g.junctions, j.pos)
		}
	}
}

// renew asks for the exits of l again, and reports whether they or its time have changed for routed trains.
func (g *graph) renew(l *line) bool {
	changed := l.ticks != l.Ticks
	l.ticks = l.Ticks
	for i := range l.ways {
		if w := &l.ways[i]; w.linked {
			old := w.exits
			w.linked = false
			changed = !slices.EqualFunc(old, g.exits(w), func(a, b exit) bool { return a.to == b.to && a.open == b.open }) || changed
		}
	}
	return changed
}

// neighbours yields the lines that are known at the junctions of l. It may repeat some, and l itself.
func (l *line) neighbours(yield func(*line) bool) {
	for i := range l.ways {
		for k := 0; l.ways[i].junction != nil && k < len(l.ways[i].junction.ways); k++ {
			if !yield(l.ways[i].junction.ways[k].line) {
				return
			}
		}
	}
}

// stir starts a new version, and marks with it some lines that have changed and the nearest to them.
func (g *graph) stir(changed []*line) {
	g.version++
	var stirred []*line
	mark := func(l *line) {
		if l.stirredIn != g.version {
			l.stirredIn, stirred = g.version, append(stirred, l)
		}
	}
	for _, l := range changed {
		mark(l)
	}
	for i := 0; i < len(stirred) && i < len(changed)+maxLook; i++ {
		for l := range stirred[i].neighbours {
			mark(l)
		}
	}
}

// pace returns the ticks that a block of w takes t.
func (t *Train) pace(w *way) float64 {
	if w.Length == 0 {
		return 0
	}
	return w.Ticks / w.Length / (1 - t.penalty)
}

// barred reports whether a one-way sign keeps routed trains off w.
func (w *way) barred() bool { return w.NoEntry[w.From] }

// stub reports whether l has a dead end.
func (l *line) stub() bool { return l.ways[0].junction == nil || l.ways[1].junction == nil }

// maxFlow is how many trains it takes to turn the usual direction of a line round.
const maxFlow = 3

// use notes that a train has taken w.
func (w *way) use() {
	w.line.flow = min(max(w.line.flow+1-2*int(w.From), -maxFlow), maxFlow)
}

// wrongSide reports whether trains usually run the other way on w.
func (w *way) wrongSide() bool { return w.line.flow*(1-2*int(w.From)) < 0 }
