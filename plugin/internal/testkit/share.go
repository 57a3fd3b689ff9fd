package testkit

import "testing"

// In returns s as the subtest tb uses it: failures end tb, and its players leave when
// it ends. Subtests may share a server so, even at the same time.
func (s *Server) In(tb testing.TB) *Server {
	in := func(w *World) *World { return &World{w.World, w.Trains, tb} }
	return &Server{Server: s.Server, Trains: s.Trains, Overworld: in(s.Overworld), Nether: in(s.Nether), End: in(s.End), Addr: s.Addr, tb: tb}
}
