package railphysics

// The size of a cart, which is positioned by the centre of its underside.
const (
	Width     = 0.98
	Height    = 0.7
	HalfWidth = Width / 2
)

// Spacing is the track between the centres of two coupled carts.
const Spacing = 1.5

// SnapRange is how far from its place a trailer may be and still be put there.
const SnapRange = 4

// Shares of its speed that a cart on rails keeps each tick.
const (
	EmptyDrag   = 0.975
	RiddenDrag  = 0.997
	FurnaceDrag = 0.75
	waterDrag   = 0.95
	brakeDrag   = 0.5
	// excessDrag sheds speed above the limit gradually.
	excessDrag = 0.9
)

// Changes of speed, in blocks a tick each tick.
const (
	// Thrust is the pull of a lit furnace cart.
	Thrust       = 0.025
	boost        = 0.06
	kick         = 0.2
	riderPush    = 0.001
	slopePull    = 1.0 / 128
	gravity      = 0.04
	waterGravity = 0.005
)

// Speeds at which a rule changes, in blocks a tick.
const (
	// TopSpeed is the most that a cart may do off the rails.
	TopSpeed   = 2.0
	restSpeed  = 0.00001
	boostAbove = 0.01
	brakeBelow = 0.03
	dipBelow   = 0.0707
	riderBelow = 0.1
	plunge     = -0.7
)

// Rules are the limits and switches that a server sets. With every switch off,
// carts move as in the unmodified game.
type Rules struct {
	// Limit is the speed limit of a rail, by the copper under it.
	Limit [Oxidised + 1]float64
	// AirMomentum spares a flying cart air drag until it falls steeply.
	AirMomentum bool
	// Slipperiness lets the block under a derailed cart set its friction.
	Slipperiness bool
	// FastFlight limits derailed carts to TopSpeed, not the ordinary limit.
	FastFlight bool
	// FurnaceIgnoresSlopes keeps slopes from changing a furnace cart's speed.
	FurnaceIgnoresSlopes bool
	// UniformTrailerDrag gives every trailer EmptyDrag, whatever it carries.
	UniformTrailerDrag bool
	// TrailersIgnoreBrakes lets trailers roll over unpowered powered rails.
	TrailersIgnoreBrakes bool
}

// SpeedLimit returns the speed limit of a rail, which water halves.
func (r *Rules) SpeedLimit(copper Copper, wet bool) float64 {
	if wet {
		return r.Limit[copper] / 2
	}
	return r.Limit[copper]
}

// CargoDrag returns the drag of a container cart at a comparator level from 0
// (empty) to 15 (full).
func CargoDrag(level int) float64 { return 0.98 + 0.001*float64(15-level) }
