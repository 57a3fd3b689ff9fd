package trailer

import (
	"slices"

	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// State is all that is saved of a Rake, besides its carts.
type State struct {
	Spared int64
	Trail  railphysics.Trail
	// Links holds an entry for each trailer.
	Links []Link
}

// State returns the state of r. It shares nothing with r.
func (r *Rake) State() State {
	s := State{Spared: r.spared, Trail: r.Trail, Links: make([]Link, len(r.Trailers))}
	s.Trail.Spans = slices.Clone(s.Trail.Spans)
	for i, t := range r.Trailers {
		s.Links[i] = t.Link
	}
	return s
}

// Restore makes an empty Rake the one that s describes.
func (r *Rake) Restore(s State, loco *vehicle.Cart, trailers []*vehicle.Cart) {
	r.spared, r.Trail = s.Spared, railphysics.Trail{Spans: slices.Clone(s.Trail.Spans), Head: s.Trail.Head}
	r.Trail.Sync(loco.Body())
	for i, c := range trailers {
		c.SetLocomotive(loco)
		r.Trailers = append(r.Trailers, Trailer{c, s.Links[i]})
	}
}
