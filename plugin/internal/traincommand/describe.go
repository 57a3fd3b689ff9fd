package traincommand

import (
	"cmp"

	"github.com/google/uuid"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// describe returns the line that stands for a train of w.
func (r railway) describe(w *world.World, s locomotive.Summary) lang.Text {
	status := lang.Status(s.Status)
	switch {
	case s.Status == locomotive.Halted:
		status = lang.StatusBecause(status, r.whyHalted())
	case s.Status == locomotive.AtStation && s.Station != "":
		status = lang.StandingAt(s.Station)
	case s.Status == locomotive.Stuck && s.Problem.Err() != nil:
		status = lang.StuckFor(s.Waited, lang.Explain(s.Problem.Err()))
	case s.Waited > 0 && s.WaitingFor != 0:
		status = lang.WaitingFor(s.WaitingFor, s.Waited)
	}
	if err := s.Holdup.Err(); err != nil {
		status = lang.StatusHeldUp(status, lang.Explain(err))
	}
	if s.Destination != "" {
		status = lang.BoundFor(status, s.Destination)
	}
	line := lang.TrainLine{
		ID: s.ID, Name: s.Name, World: r.worldName(w), Position: cube.PosFromVec3(s.Position),
		Carts: s.Trailers + 1, Speed: s.Speed, Fuel: s.Fuel, Status: status,
	}.Text()
	line = r.withOwner(line, s.Owner)
	if s.Locked {
		line = lang.LockedLine(line)
	}
	return line
}

// withOwner returns line with the name of an owner, unless that is uuid.Nil.
func (r railway) withOwner(line lang.Text, id uuid.UUID) lang.Text {
	if id == uuid.Nil {
		return line
	}
	return lang.OwnedBy(line, lang.Verbatim(cmp.Or(r.host.Owners.Name(id), id.String())))
}

// whyHalted says why a lit train does not have the land ahead of it loaded.
func (r railway) whyHalted() lang.Text {
	s := r.host.Settings()
	switch places := s.Railway.MaxUnattended; {
	case !s.Trains.Enabled || !s.Railway.Unattended:
		return lang.UnattendedOff
	case places == 0:
		return lang.NoPlaces
	case r.host.Unattended() < places:
		return lang.LandLoading
	default:
		return lang.PlacesTaken(places)
	}
}

// worldName returns the dimension of w, and also its name unless it is the first of that dimension.
func (r railway) worldName(w *world.World) lang.Text {
	if first, _ := r.firstWorld(w.Dimension()); first == w {
		return lang.Dimension(w.Dimension())
	}
	return lang.NamedWorld(lang.Dimension(w.Dimension()), w.Name())
}
