package dispatch

import "slices"

// scratch is the memory that one search leaves to the next.
type scratch struct {
	options      []move
	gained, body []stretch
	// nodes holds those that have been made for one request, and steps the last path to one.
	nodes []node
	steps []*node
	// The first wished of wishes are in use.
	wishes []*wish
	wished int
}

// keep returns a copy of n that lasts until the next request.
func (s *scratch) keep(n node) *node {
	if len(s.nodes) == cap(s.nodes) {
		// The old ones stay where they are.
		s.nodes = make([]node, 0, 2*len(s.nodes)+1)
	}
	s.nodes = append(s.nodes, n)
	return &s.nodes[len(s.nodes)-1]
}

// path returns the nodes that lead to n, without the root. They last until it is called again.
func (s *scratch) path(n *node) []*node {
	for s.steps = s.steps[:0]; n.prev != nil; n = n.prev {
		s.steps = append(s.steps, n)
	}
	slices.Reverse(s.steps)
	return s.steps
}

// newWish returns an empty one that lasts until the next request.
func (s *scratch) newWish() *wish {
	if s.wished == len(s.wishes) {
		s.wishes = append(s.wishes, &wish{})
	}
	w := s.wishes[s.wished]
	s.wished++
	*w = wish{w.ways[:0], w.track[:0], w.blockers[:0]}
	return w
}

// reset starts a request.
func (s *scratch) reset() { s.nodes, s.wished = s.nodes[:0], 0 }
