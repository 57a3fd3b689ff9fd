package traincommand

import (
	"fmt"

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
	return lang.TrainLine{
		ID: s.ID, World: r.worldName(w), Position: cube.PosFromVec3(s.Position),
		Carts: s.Trailers + 1, Speed: s.Speed, Fuel: s.Fuel, Status: status,
	}.Text()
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
		return dimensionName(w.Dimension())
	}
	return lang.NamedWorld(dimensionName(w.Dimension()), w.Name())
}

func dimensionName(dim world.Dimension) lang.Text {
	switch dim {
	case world.Overworld:
		return lang.Overworld
	case world.Nether:
		return lang.Nether
	case world.End:
		return lang.End
	}
	return lang.Verbatim(fmt.Sprint(dim))
}
