package webmap

import (
	"fmt"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/sign"
	"github.com/dragonfly-trains/trains/plugin/internal/snapshot"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// station is a station that has a sign beside a rail.
type station struct {
	// ID is its world and the place of its first sign, which say nothing of who wrote that.
	ID        string  `json:"id"`
	World     int     `json:"world"`
	Name      string  `json:"name"`
	Platforms []point `json:"platforms"`
	// NorthSouth is set if the track runs that way at the first platform.
	NorthSouth bool `json:"northSouth,omitempty"`

	sign snapshot.Sign
}

// stationsOf returns the stations of w.
func stationsOf(world int, w *snapshot.World) (all []station) {
	for _, s := range w.Stations {
		first := s.Signs[0]
		made := station{
			ID: fmt.Sprintf("%d,%d,%d,%d", world, first.X(), first.Y(), first.Z()), World: world, Name: s.Name,
			sign: snapshot.Sign{Station: s.ID, Pos: first},
		}
		for _, pos := range s.Signs {
			made.addPlatforms(w.Track, pos)
		}
		if len(made.Platforms) > 0 {
			all = append(all, made)
		}
	}
	return all
}

// addPlatforms adds the rails beside the sign at pos.
func (s *station) addPlatforms(t snapshot.Track, pos cube.Pos) {
	for _, offset := range sign.Beside {
		rail := t.Cell(pos.Sub(offset))
		if rail.Kind == railphysics.None {
			continue
		}
		if len(s.Platforms) == 0 {
			s.NorthSouth = rail.Shape == railphysics.NorthSouth
		}
		s.Platforms = append(s.Platforms, middle(pos.Sub(offset)))
	}
}
