package config

import (
	"slices"
	"strings"
	"time"
)

// Settings is everything about the plugin that an operator can change, with a
// field for each table of config.toml. The zero value is not valid: start from
// [Default]. A number's range tag gives its lowest and highest allowed value.
type Settings struct {
	// Trains governs coupling and locomotives.
	Trains Trains
	// Leash governs the leashes between coupled carts.
	Leash Leash
	// Physics governs how carts move.
	Physics Physics
	// Carts governs minecarts, whether in a train or not.
	Carts Carts
	// Railway governs trains that run without a driver.
	Railway Railway
	// NewPlayers governs players who join for the first time.
	NewPlayers NewPlayers
	// Saving governs when carts are written to disk.
	Saving Saving
	// Map governs the live map.
	Map Map
}

// Trains holds the settings for coupling and locomotives.
type Trains struct {
	// Enabled lets trains form. When false there is no coupling, speed penalty,
	// fuel auto-pull or [Railway] feature. Furnace carts still burn fuel and
	// drive alone, and nothing is deleted.
	Enabled bool
	// MaxTrailers is the most carts that one locomotive pulls.
	MaxTrailers int `range:"0 31"`
	// SpeedPenalty is the share of its top speed that a train loses for each
	// cart, the locomotive included. SpeedPenalty*(MaxTrailers+1) must stay
	// below 1, or the longest train could not move.
	SpeedPenalty float64 `range:"0 1"`
	// FuelAutoPull lets a locomotive that runs low take fuel from its first
	// trailer, if that is a chest or hopper cart.
	FuelAutoPull bool
	// PoweredRailToggle lets a powered rail put a locomotive out while the rail
	// is off, and light it while the rail is on.
	PoweredRailToggle bool
	// Operators lists the gamertags that may use every /train command. A name
	// counts only when Xbox sign-in vouches for it.
	Operators []string
}

// IsOperator reports whether name is one of the Operators, ignoring letter case
// and surrounding spaces. Anyone can claim a name, so the caller must also check
// that the player is signed in.
func (t Trains) IsOperator(name string) bool {
	return strings.TrimSpace(name) != "" && slices.ContainsFunc(t.Operators, like(name))
}

// Leash holds the settings for the leashes between coupled carts.
type Leash struct {
	// Enabled shows the leashes. Carts couple in the same way without them.
	Enabled bool
	// Style is what a leash is attached to.
	Style LeashStyle
}

// LeashStyle is a way of attaching a trailer's leash to the cart in front.
type LeashStyle string

const (
	// Knot attaches the leash to a knot on the cart in front.
	Knot LeashStyle = "knot"
	// Direct attaches the leash to the cart in front itself.
	Direct LeashStyle = "direct"
)

func (LeashStyle) choices() []string { return []string{string(Knot), string(Direct)} }

// Physics holds the speed limits, in blocks a second, and a switch for each
// departure from vanilla movement. A switch that is false means vanilla.
type Physics struct {
	// MaxSpeed is the limit on rails that do not lie on copper.
	MaxSpeed float64 `range:"0.5 40"`
	// CopperSpeed is the limit on rails that lie on fresh copper.
	CopperSpeed float64 `range:"0.5 40"`
	// ExposedCopperSpeed is the limit on rails that lie on exposed copper.
	ExposedCopperSpeed float64 `range:"0.5 40"`
	// WeatheredCopperSpeed is the limit on rails that lie on weathered copper.
	WeatheredCopperSpeed float64 `range:"0.5 40"`
	// OxidisedCopperSpeed is the limit on rails that lie on oxidised copper.
	OxidisedCopperSpeed float64 `range:"0.5 40"`
	// AirMomentum spares an airborne cart horizontal drag until it falls fast.
	AirMomentum bool
	// BlockSlipperiness takes a derailed cart's friction from the block under
	// it, so that it slides far on ice.
	BlockSlipperiness bool
	// FastFlight limits a cart off the rails to 40 blocks a second rather than
	// to MaxSpeed.
	FastFlight bool
	// FurnaceIgnoresSlopes stops slopes from changing a furnace cart's speed.
	FurnaceIgnoresSlopes bool
	// UniformTrailerDrag gives all trailers the same drag, ridden or empty.
	UniformTrailerDrag bool
	// TrailersIgnoreBrakes stops powered rails that are off from braking
	// trailers.
	TrailersIgnoreBrakes bool
	// NoTrainFallDamage spares furnace carts, trailers and their riders fall
	// damage.
	NoTrainFallDamage bool
	// PushImmunity stops anything from pushing furnace carts and trailers.
	PushImmunity bool
}

// Carts holds the settings for minecarts of every kind.
type Carts struct {
	// MaxPerChunk is the number of carts at which a chunk refuses new ones.
	// Lowering it removes none.
	MaxPerChunk int `range:"1 1000000"`
	// MaxPerWorld is the number of carts, loaded or not, at which a dimension
	// refuses new ones. Lowering it removes none.
	MaxPerWorld int `range:"1 1000000"`
	// TNT lets TNT carts light and explode.
	TNT bool
	// Movement is how clients are told to show a moving cart.
	Movement Movement
}

// Movement is a way for clients to show a cart's change of position.
type Movement string

const (
	// Eased lets the client glide a cart towards each new position.
	Eased Movement = "eased"
	// Forced makes the client put a cart at each new position at once.
	Forced Movement = "forced"
)

func (Movement) choices() []string { return []string{string(Eased), string(Forced)} }

// Railway holds the settings for trains that run without a driver. None of them
// has any effect unless [Trains.Enabled] is true.
type Railway struct {
	// Unattended keeps trains running when no player is near.
	Unattended bool
	// MaxUnattended is the most trains that load land for that at one time, over
	// the whole server. The rest take turns where they need some.
	MaxUnattended int `range:"0 1024"`
	// KeepDistance makes a locomotive brake for other trains on its line.
	KeepDistance bool
	// Stations makes trains call at station signs.
	Stations bool
	// Timetables lets trains be given stops, and find their own way to them. It
	// needs Stations. While it is off, they keep their timetables and run as plain trains.
	Timetables bool
	// GiveWay makes plain trains wait where that prevents a jam. It needs
	// Stations and KeepDistance.
	GiveWay bool
	// Freight makes routed trains trade only as their steps say, a stack at a
	// time. While it is off, hoppers trade with them as with plain trains.
	Freight bool
	// WholeThroughPortals takes plain trains through Nether portals with their
	// trailers and riders. Otherwise the locomotive goes alone.
	WholeThroughPortals bool
	// Cab lets a sneak-click on a locomotive, or a rider's click, open its controls.
	Cab bool
	// Driving lets a rider drive from the cab. It needs Cab.
	Driving bool
	// Display shows riders the speed and the next stop, and announces departures.
	Display bool
	// Departures makes a click on a station's sign show its next trains. It needs Stations.
	Departures bool
	// Locks keeps strangers from locked trains and from other players' stations.
	Locks bool
	// LockNewTrains locks each locomotive that a player places.
	LockNewTrains bool
}

// Saving holds the settings for writing carts to disk. They take effect only on a restart.
type Saving struct {
	// AutosaveSeconds is the time from one automatic save to the next.
	AutosaveSeconds float64 `range:"0.05 86400"`
}

// Interval returns AutosaveSeconds as a duration.
func (s Saving) Interval() time.Duration {
	return time.Duration(s.AutosaveSeconds * float64(time.Second))
}

// Default returns the settings that apply when an operator changes nothing.
func Default() Settings {
	return Settings{
		Trains: Trains{Enabled: true, MaxTrailers: 7, SpeedPenalty: 0.05, FuelAutoPull: true, PoweredRailToggle: true},
		Leash:  Leash{Enabled: true, Style: Knot},
		Physics: Physics{
			MaxSpeed:             8,
			CopperSpeed:          40,
			ExposedCopperSpeed:   20,
			WeatheredCopperSpeed: 10,
			OxidisedCopperSpeed:  5,
			AirMomentum:          true,
			BlockSlipperiness:    true,
			FastFlight:           true,
			FurnaceIgnoresSlopes: true,
			UniformTrailerDrag:   true,
			TrailersIgnoreBrakes: true,
			NoTrainFallDamage:    true,
			PushImmunity:         true,
		},
		Carts: Carts{MaxPerChunk: 256, MaxPerWorld: 20000, TNT: true, Movement: Eased},
		Railway: Railway{
			Unattended:    true,
			MaxUnattended: 32,
			KeepDistance:  true,
			Stations:      true,
			Timetables:    true,
			GiveWay:       true,
			Freight:       true,
			Cab:           true,
			Driving:       true,
			Display:       true,
			Departures:    true,
			Locks:         true,
		},
		Saving: Saving{AutosaveSeconds: 60},
	}
}
