package plugin

import (
	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/leash"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Config describes how trains are added to a server.
type Config struct {
	// Settings are the tables of config.toml. Start from config.Default().
	Settings config.Settings
	// Folder is the folder of the server's world, which carts are saved in too. It
	// is needed only if the server has a world provider.
	Folder string
	// Path is the file that /train reload reads the settings from, if any.
	Path string
	// Operator reports whether a player may use the operators' commands. If it is
	// nil, those named in the settings may, provided that sign-in vouches for them.
	Operator func(p *player.Player) bool
}

// ReadConfig returns the Config that the file at path describes. Dragonfly's stock
// config.toml will do: every setting that it lacks takes its default.
func ReadConfig(path string) (Config, error) {
	f, err := config.Read(path)
	return Config{Settings: f.Settings, Folder: f.World.Folder, Path: path}, err
}

// Install takes the place of conf.New for a host that keeps its settings in the
// file at path. It is ReadConfig followed by Config.NewServer.
func Install(conf server.Config, path string) (*server.Server, *Trains, error) {
	c, err := ReadConfig(path)
	if err != nil {
		return nil, nil, err
	}
	return c.NewServer(conf)
}

// cartRules returns what s asks of carts.
func cartRules(s *config.Settings) cart.Rules {
	p := s.Physics
	r := cart.Rules{
		Rules: railphysics.Rules{
			Limit: [...]float64{
				railphysics.NoCopper: p.MaxSpeed, railphysics.Fresh: p.CopperSpeed, railphysics.Exposed: p.ExposedCopperSpeed,
				railphysics.Weathered: p.WeatheredCopperSpeed, railphysics.Oxidised: p.OxidisedCopperSpeed,
			},
			AirMomentum: p.AirMomentum, Slipperiness: p.BlockSlipperiness, FastFlight: p.FastFlight,
			FurnaceIgnoresSlopes: p.FurnaceIgnoresSlopes, UniformTrailerDrag: p.UniformTrailerDrag, TrailersIgnoreBrakes: p.TrailersIgnoreBrakes,
		},
		NoTrainFallDamage: p.NoTrainFallDamage, PushImmunity: p.PushImmunity,
		MaxPerChunk: s.Carts.MaxPerChunk, MaxPerWorld: s.Carts.MaxPerWorld, TNT: s.Carts.TNT, Forced: s.Carts.Movement == config.Forced,
	}
	for i := range r.Limit {
		r.Limit[i] /= cart.TicksPerSecond
	}
	return r
}

// trainRules returns what s asks of trains.
func trainRules(s *config.Settings) locomotive.Rules {
	r := locomotive.Rules{Toggle: s.Trains.PoweredRailToggle}
	if s.Trains.Enabled {
		r.MaxTrailers, r.Penalty, r.AutoPull = s.Trains.MaxTrailers, s.Trains.SpeedPenalty, s.Trains.FuelAutoPull
	}
	switch {
	case !s.Leash.Enabled:
	case s.Leash.Style == config.Direct:
		r.Leash = leash.Direct
	default:
		r.Leash = leash.Knot
	}
	return r
}

// railwayRules returns what s asks of the railway around the trains.
func railwayRules(s *config.Settings) config.Railway {
	if !s.Trains.Enabled {
		return config.Railway{}
	}
	return s.Railway
}
