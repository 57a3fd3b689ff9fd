package track

import "github.com/df-mc/dragonfly/server/world"

// rota is a set of chunks that take turns. Its zero value is empty.
type rota struct {
	order []world.ChunkPos
	// next is the index of the one whose turn it is.
	next    int
	members map[world.ChunkPos]bool
}

func (r *rota) add(pos world.ChunkPos) {
	if r.members == nil {
		r.members = map[world.ChunkPos]bool{}
	}
	if !r.members[pos] {
		r.order, r.members[pos] = append(r.order, pos), true
	}
}

// serve gives a turn each to the next n chunks, and drops those for which f is false.
func (r *rota) serve(n int, f func(world.ChunkPos) (stays bool)) {
	for range min(n, len(r.order)) {
		r.next %= len(r.order)
		pos := r.order[r.next]
		if f(pos) {
			r.next++
			continue
		}
		delete(r.members, pos)
		last := len(r.order) - 1
		r.order[r.next], r.order = r.order[last], r.order[:last]
	}
}
