package vehicle

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Rules are the settings that the carts and trains of a world obey.
type Rules struct {
	config.Settings
	// Motion is the settings of [Physics], in blocks a tick.
	Motion  railphysics.Rules
	Handler Handler
}

// NewRules returns the rules that s asks for. Whatever Trains.Enabled turns off is off in them.
func NewRules(s config.Settings, h Handler) *Rules {
	if !s.Trains.Enabled {
		s.Trains.MaxTrailers, s.Trains.SpeedPenalty, s.Trains.FuelAutoPull = 0, 0, false
		s.Railway = config.Railway{}
	}
	p := s.Physics
	motion := railphysics.Rules{
		Limit: [...]float64{
			railphysics.NoCopper: p.MaxSpeed, railphysics.Fresh: p.CopperSpeed, railphysics.Exposed: p.ExposedCopperSpeed,
			railphysics.Weathered: p.WeatheredCopperSpeed, railphysics.Oxidised: p.OxidisedCopperSpeed,
		},
		AirMomentum: p.AirMomentum, Slipperiness: p.BlockSlipperiness, FastFlight: p.FastFlight,
		FurnaceIgnoresSlopes: p.FurnaceIgnoresSlopes, UniformTrailerDrag: p.UniformTrailerDrag, TrailersIgnoreBrakes: p.TrailersIgnoreBrakes,
	}
	for i := range motion.Limit {
		motion.Limit[i] /= TicksPerSecond
	}
	return &Rules{Settings: s, Motion: motion, Handler: h}
}

// Handler is the host's cart.Handler.
type Handler interface {
	HandleBoard(ctx *world.Context, c *Cart, p *player.Player)
	HandleLeave(ctx *world.Context, c *Cart, p *player.Player)
	HandleHurt(ctx *world.Context, c *Cart, src world.DamageSource)
}

// Tx is a transaction, with all that carts need to act in it.
type Tx struct {
	*world.Tx
	Carts *Registry
	Rules *Rules
}

// In returns the Tx for a transaction of the world of r.
func (r *Registry) In(tx *world.Tx) *Tx {
	if r.tx.Tx != tx {
		r.begin(tx)
	}
	return &r.tx
}

func (r *Registry) begin(tx *world.Tx) {
	r.tx = Tx{Tx: tx, Carts: r, Rules: r.conf.Rules()}
	r.mover.Rules = r.tx.Rules.Motion
	r.land.Enter(tx)
}

// Current returns the Tx in which a cart of r was last opened or looked up. It serves the
// methods of Dragonfly's entity interfaces that take no transaction.
func (r *Registry) Current() *Tx { return &r.tx }

// EntityType is implemented by the entity types that a world has registered for carts.
type EntityType interface {
	// Enter returns the Tx for tx, or nil if carts do not run in its world.
	Enter(tx *world.Tx) *Tx
}

// Enter returns the Tx for tx, or nil if carts do not run in its world.
func Enter(tx *world.Tx) *Tx {
	t, _ := tx.World().EntityRegistry().Lookup(Minecart.Identifier())
	if t, ok := t.(EntityType); ok {
		return t.Enter(tx)
	}
	return nil
}

// Tick returns the number of the tick in progress, or else of the next.
func (tx *Tx) Tick() int64 { return tx.Carts.tick }

// Later calls f once the transaction is over. Whatever Dragonfly calls may be in the middle
// of its lists of entities and viewers, which must not change until then.
func (tx *Tx) Later(f func(tx *Tx)) {
	r := tx.Carts
	tx.Defer(func(tx *world.Tx) { f(r.In(tx)) })
}
