package portal

import (
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	portals "github.com/df-mc/dragonfly/server/world/portal"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
)

const (
	// radius is how many blocks each way a Nether portal is looked for.
	radius = 128
	// netherShift turns a block of the Nether into eight of the Overworld.
	netherShift = 3
	// platformReach is how many blocks the End's platform extends from its middle.
	platformReach = 2
	// patience is the turns that a search waits for chunks which do not load.
	patience = 1200
)

// Outcome is how far a search has got.
type Outcome uint8

const (
	// Pending searches need another turn.
	Pending Outcome = iota
	// Found searches have an Exit, whose chunks are loaded.
	Found
	// Nowhere is the end of a search for a portal that has no far side.
	Nowhere
)

// Link says where to look for the far side of a portal. Equal links into one world
// have the same exit.
type Link struct {
	kind   kind
	target cube.Pos
}

type kind uint8

const (
	toGate kind = iota
	toPlatform
	toSpawn
)

// LinkFrom returns the link for something at pos that goes from one dimension to another.
func LinkFrom(pos cube.Pos, from, to world.Dimension) Link {
	switch {
	case to == world.End:
		return Link{kind: toPlatform}
	case from == world.End:
		return Link{kind: toSpawn}
	case from == world.Overworld:
		pos[0], pos[2] = pos[0]>>netherShift, pos[2]>>netherShift
	case from == world.Nether:
		pos[0], pos[2] = pos[0]<<netherShift, pos[2]<<netherShift
	}
	pos[1] = min(max(pos[1], to.Range().Min()), to.Range().Max())
	return Link{target: pos}
}

// Search is the progress made in following a Link.
type Search struct {
	Link Link

	// chunks are those still to look at, nearest first, once begun is set.
	chunks       []world.ChunkPos
	begun, found bool
	best         gate
	waited       int
}

// Find takes s as far as the turn allows. After any outcome but Pending, s starts
// afresh. Like any entity but a player, it builds no portal.
func (f *Finder) Find(s *Search) (e Exit, o Outcome) {
	switch s.Link.kind {
	case toGate:
		e, o = f.findGate(s)
	case toPlatform:
		e, o = f.findPlatform()
	case toSpawn:
		e, o = f.findSpawn()
	}
	// A turn that others have used up is not the fault of any chunk.
	if o == Pending && f.reads > 0 && f.looks > 0 {
		s.waited++
		if s.waited > patience {
			o = Nowhere
		}
	}
	if o != Pending {
		*s = Search{Link: s.Link}
	}
	return e, o
}

func (f *Finder) findPlatform() (Exit, Outcome) {
	pos := portals.EndSpawnPosition(false)
	middle, reach := cube.PosFromVec3(pos), cube.Pos{platformReach, 0, platformReach}
	if !f.loadBetween(middle.Sub(reach), middle.Add(reach)) {
		return Exit{}, Pending
	}
	return Exit{kind: toPlatform, pos: pos}, Found
}

func (f *Finder) findSpawn() (Exit, Outcome) {
	spawn := f.tx.World().Spawn()
	if !f.Load(spawn) {
		return Exit{}, Pending
	}
	// The game leaves the height of a new world's spawn open.
	if spawn.OutOfBounds(f.tx.Range()) {
		spawn[1] = f.tx.HighestBlock(spawn[0], spawn[2]) + 1
	}
	return Exit{kind: toSpawn, pos: spawn.Vec3Middle()}, Found
}

func (f *Finder) findGate(s *Search) (Exit, Outcome) {
	l := s.Link
	if f.looks <= 0 {
		return Exit{}, Pending
	}
	if !s.begun {
		s.chunks, s.begun = l.chunks(), true
		f.looks -= len(s.chunks)
	}
	for len(s.chunks) > 0 && (!s.found || l.chunkDistance(s.chunks[0]) <= l.distance(s.best)) {
		if !f.look(s, s.chunks[0]) {
			return Exit{}, Pending
		}
		s.chunks = s.chunks[1:]
	}
	if !s.found {
		return Exit{}, Nowhere
	}
	// The rails that lead out of it may be in the next chunk.
	if margin := (cube.Pos{1, 0, 1}); !f.loadBetween(s.best.low.Sub(margin), s.best.high.Add(margin)) {
		return Exit{}, Pending
	}
	// It may have been broken since the turn in which it was found.
	if g, _ := f.measure(s.best.low); g != s.best {
		*s = Search{Link: l}
		return Exit{}, Pending
	}
	return Exit{pos: l.spawn(s.best).Vec3Middle(), rails: f.railsOut(s.best)}, Found
}

// look finds any portal in chunk that is better than the best of s, and reports
// whether it could finish.
func (f *Finder) look(s *Search, chunk world.ChunkPos) bool {
	f.looks--
	if f.looks < 0 {
		return false
	}
	if bare, ok := f.readSave(chunk); bare || !ok {
		return ok
	}
	if !f.Load(terrain.Corner(f.tx, chunk)) {
		return false
	}
	l := s.Link
	for pos := range f.portalBlocks(chunk) {
		if l.area().nearest(pos) != pos || s.found && (s.best.nearest(pos) == pos || l.distance(gate{pos, pos}) > l.distance(s.best)) {
			continue
		}
		g, o := f.measure(pos)
		if o == Pending {
			return false
		}
		if o == Found && (!s.found || l.prefers(g, s.best)) {
			s.best, s.found = g, true
		}
	}
	return true
}

// area returns the cells in which a portal must have a block to be found.
func (l Link) area() gate {
	const anyHeight = 1 << 20
	return gate{l.target.Sub(cube.Pos{radius, anyHeight, radius}), l.target.Add(cube.Pos{radius - 1, anyHeight, radius - 1})}
}

// chunks returns those of the area, nearest first.
func (l Link) chunks() []world.ChunkPos {
	low, high := terrain.ChunkOf(l.area().low), terrain.ChunkOf(l.area().high)
	var chunks []world.ChunkPos
	for x := low[0]; x <= high[0]; x++ {
		for z := low[1]; z <= high[1]; z++ {
			chunks = append(chunks, world.ChunkPos{x, z})
		}
	}
	slices.SortFunc(chunks, func(a, b world.ChunkPos) int { return cmp.Compare(l.chunkDistance(a), l.chunkDistance(b)) })
	return chunks
}

// Reaches reports whether a portal with a block at pos can be the exit, and returns the square
// of its distance. The exit is the nearest that can.
func (l Link) Reaches(pos cube.Pos) (distance int, ok bool) {
	return l.distance(gate{pos, pos}), l.area().nearest(pos) == pos
}

// distance returns the square of the distance from the target to g.
func (l Link) distance(g gate) int {
	d := g.nearest(l.target).Sub(l.target)
	return d[0]*d[0] + d[1]*d[1] + d[2]*d[2]
}

// chunkDistance returns the least distance that a portal block in chunk can have.
func (l Link) chunkDistance(chunk world.ChunkPos) int {
	corner := cube.Pos{int(chunk[0]) << 4, l.target[1], int(chunk[1]) << 4}
	return l.distance(gate{corner, corner.Add(cube.Pos{15, 0, 15})})
}

// spawn returns the cell of g that Dragonfly comes to first, which is where it puts arrivals.
func (l Link) spawn(g gate) cube.Pos { return l.area().nearest(g.low) }

// prefers reports whether Dragonfly takes a over b: the nearer, or else the first
// that it comes to.
func (l Link) prefers(a, b gate) bool {
	rank := func(g gate) []int {
		p := l.spawn(g)
		return []int{l.distance(g), p[0] >> 4, p[2] >> 4, p[1] >> 4, p[0], p[2], p[1]}
	}
	return slices.Compare(rank(a), rank(b)) < 0
}
