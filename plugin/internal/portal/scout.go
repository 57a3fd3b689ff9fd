package portal

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
)

// scout looks for the track beyond a portal, which no train or station may have led to yet.
type scout struct {
	dest *Gateway
	// search and outcome belong to the far world's goroutine until turn is done.
	search  Search
	outcome Outcome
	turn    *world.Task
}

// Scout has the track beyond the Nether portal at pos surveyed, unless it has been already.
func (g *Gateway) Scout(pos cube.Pos) {
	if g.scouted[pos] {
		return
	}
	dest := g.Destination(world.Nether)
	if dest == nil {
		return
	}
	if g.scouted == nil {
		g.scouted = map[cube.Pos]bool{}
	}
	g.scouted[pos] = true
	g.scouts = append(g.scouts, &scout{dest: dest, search: Search{Link: LinkFrom(pos, g.World.Dimension(), dest.World.Dimension())}})
}

// advance gives the far world another turn if it has finished the last, and reports whether s is over.
func (s *scout) advance() (over bool) {
	if s.turn != nil && !done(s.turn) {
		return false
	}
	if s.turn != nil && (s.turn.Err() != nil || s.outcome != Pending) {
		return true
	}
	s.turn = s.dest.World.Do(s.look)
	return false
}

func (s *scout) look(tx *world.Tx) {
	s.dest.finder.Begin(tx)
	var exit Exit
	exit, s.outcome = s.dest.finder.Find(&s.search)
	for _, r := range exit.rails {
		s.dest.Survey(terrain.ChunkOf(r.piece.Pos()))
	}
}

func done(t *world.Task) bool {
	select {
	case <-t.Done():
		return true
	default:
		return false
	}
}
