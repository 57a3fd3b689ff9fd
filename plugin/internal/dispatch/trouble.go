package dispatch

import (
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
)

// Trouble is why a train cannot get to its next stop until the railway is changed.
type Trouble struct {
	Kind TroubleKind
	// End is the last rail of the track that comes closest, for TrackEnds.
	End cube.Pos
	// Loop is where a passing loop would help, for Crowded.
	Loop track.Spot
}

// TroubleKind is a kind of Trouble.
type TroubleKind uint8

const (
	// NoTrouble means that the train will get there.
	NoTrouble TroubleKind = iota
	// NoPlatform means that the station has no sign beside a rail.
	NoPlatform
	// TrackEnds means that no track leads there.
	TrackEnds
	// NoRoute means that track does, but one-way signs, locked points or the train's length forbid it.
	NoRoute
	// Crowded means that no order of moves gets the trains past each other.
	Crowded
)

// Trouble returns why t cannot get on.
func (t *Train) Trouble() Trouble { return t.trouble }

// Blocker returns the ID of the train that last kept t from going further, or 0.
func (t *Train) Blocker() int64 {
	if t.blocker == nil || !t.blocker.Placed() {
		return 0
	}
	return t.blocker.id
}

// strand deals with a train that could not get on even if there were no others.
func (d *Dispatcher) strand(t *Train, mayBack bool) {
	t.blocker = nil
	if t.plain() {
		d.creep(t, goal{onward: true, exposed: true})
		return
	}
	f := d.distancesTo(t, 0)
	if !d.current(f) {
		t.forget(f)
		return
	}
	if !mayBack && d.ticksEitherWay(f, t.last().to) < unreachable {
		return
	}
	if !d.refuge(t, t.last().to) {
		d.extend(t, goal{})
	}
	if f.troubleOf != d.version {
		f.trouble, _ = d.diagnose(t, f.serving)
		f.troubleOf = d.version
	}
	t.trouble = f.trouble
}

// maxAround is the most lines on each side of a gap that are searched for it, and maxPairs the most
// pairs of dead ends that are compared.
const maxAround, maxPairs = 8192, 1 << 20

// Gap returns the last rail before the gap that parts the placed train t from a station, which need
// not be its stop. It reports false if there is none, or it is wider than some blocks.
func (d *Dispatcher) Gap(t *Train, station track.StationID, widest float64) (cube.Pos, bool) {
	trouble, width := d.diagnose(t, d.net.Serving(station))
	return trouble.End, trouble.Kind == TrackEnds && width <= widest
}

// diagnose says why t cannot reach any of the Sections that serve a station, and how wide any gap is.
func (d *Dispatcher) diagnose(t *Train, serving []*track.Section) (Trouble, float64) {
	if len(serving) == 0 {
		return Trouble{Kind: NoPlatform}, 0
	}
	var goal []*line
	for _, s := range serving {
		goal = append(goal, d.way(track.Way{Section: s}).line)
	}
	ours, theirs := d.around([]*line{t.last().to.way.line}), d.around(goal)
	if slices.ContainsFunc(goal, func(l *line) bool { return slices.Contains(ours, l) }) {
		return Trouble{Kind: NoRoute}, 0
	}
	targets := append(deadEnds(theirs), serving[0].Platforms[0].Sign)
	trouble, closest := Trouble{Kind: NoRoute}, unreachable
	ends := deadEnds(ours)
	for _, end := range ends[:min(len(ends), maxPairs/len(targets))] {
		for _, target := range targets {
			if dist := end.Sub(target).Vec3().Len(); dist < closest {
				trouble, closest = Trouble{Kind: TrackEnds, End: end}, dist
			}
		}
	}
	return trouble, closest
}

// around returns lines and the nearest of those that are joined to them.
func (d *Dispatcher) around(lines []*line) []*line {
	seen := map[*line]bool{}
	for _, l := range lines {
		seen[l] = true
	}
	for i := 0; i < len(lines) && i < maxAround; i++ {
		d.work--
		for k := range lines[i].ways {
			for _, e := range d.exits(&lines[i].ways[k]) {
				if l := e.to.line; !seen[l] {
					seen[l], lines = true, append(lines, l)
				}
			}
		}
	}
	return lines
}

func deadEnds(lines []*line) (ends []cube.Pos) {
	for _, l := range lines {
		for _, e := range l.Ends {
			if e.Kind == track.DeadEnd {
				ends = append(ends, e.Pos)
			}
		}
	}
	return ends
}
