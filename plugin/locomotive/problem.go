package locomotive

import (
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
)

// RailwayHandler is told of trains' calls at stations. A Handler need not be one.
type RailwayHandler interface {
	// HandleArrive handles t having come to a stand at a station, with riders in it.
	HandleArrive(tx *world.Tx, t *Train, station string, riders []*player.Player)
	// HandleDepart handles t being ready to leave a station, even if new stops or a driver
	// have cut its call short. ctx.Cancel() holds it there, and it asks again a second later.
	HandleDepart(ctx *world.Context, t *Train, station string)
	// HandleTransfer handles items being about to pass between t and a hopper at its stop.
	// ctx.Cancel() leaves them where they are, and they are offered again 8 ticks later.
	HandleTransfer(ctx *world.Context, t *Train, transfer Transfer)
	// HandleStuck handles t having met a problem that waiting will not solve.
	HandleStuck(tx *world.Tx, t *Train, p Problem)
}

// Problem is why a train cannot get on until the railway is changed. The zero Problem is none.
type Problem struct {
	Kind ProblemKind
	// Station is the stop that it cannot reach. It is empty for a plain train.
	Station string
	// Pos is the last rail for TrackEnds and FarTrackEnds, a place where a loop would help for
	// Crowded, and otherwise the portal that the train stands at, if any.
	Pos cube.Pos
}

// ProblemKind is a kind of Problem.
type ProblemKind uint8

const (
	// NoProblem means that the train will get there.
	NoProblem ProblemKind = iota
	// NoPlatform means that the station has no sign beside a rail.
	NoPlatform
	// TrackEnds means that no track leads there.
	TrackEnds
	// NoRoute means that track does, but the train may not take it.
	NoRoute
	// Crowded means that the trains cannot get past each other.
	Crowded
	// NoPortal means that the station is in another dimension, and no track leads there through a lit portal.
	NoPortal
	// PortalOut means that the portal before the train is not lit.
	PortalOut
	// NoFarPortal means that it has no partner in the other dimension.
	NoFarPortal
	// FarTrackShort means that too little track leads out of that partner to hold the train.
	FarTrackShort
	// FarTrackBlocked means that carts stand on that track, or that no more are allowed there.
	FarTrackBlocked
	// FarTrackEnds means that the track to the station ends in the other dimension.
	FarTrackEnds
)

// Err returns p in words, or nil for no problem.
func (p Problem) Err() error {
	switch p.Kind {
	case NoPlatform:
		return lang.NoPlatform(p.Station).Err()
	case TrackEnds:
		return lang.TrackEnds(p.Station, p.Pos).Err()
	case NoRoute:
		return lang.NoRoute(p.Station).Err()
	case Crowded:
		return lang.Crowded(p.Pos).Err()
	case NoPortal:
		return lang.NoPortal(p.Station).Err()
	case PortalOut:
		return lang.PortalOut(p.Pos).Err()
	case NoFarPortal:
		return lang.NoFarPortal(p.Pos).Err()
	case FarTrackShort:
		return lang.FarTrackShort(p.Pos).Err()
	case FarTrackBlocked:
		return lang.FarTrackBlocked(p.Pos).Err()
	case FarTrackEnds:
		return lang.FarTrackEnds(p.Station, p.Pos).Err()
	}
	return nil
}
