// Package snapshot is the railway of a world as it was at the end of one tick. Nothing in a
// World ever changes, so any goroutine may read it. A world takes one only when it is asked to.
package snapshot

import (
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/routing"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

// World is the track, stations and trains of one world.
type World struct {
	Name      string
	Dimension world.Dimension
	// Series is the same for the worlds that are saved together, whose trains share one series of IDs.
	Series int
	Track  Track
	// Stations are in order of name.
	Stations []track.Station
	Trains   []Train
	// Departures has those of the stations that were asked for, soonest first.
	Departures map[Sign][]Departure
}

// Sign is one of the signs of a station.
type Sign struct {
	Station track.StationID
	Pos     cube.Pos
}

// Departure is a train that is due at a station.
type Departure struct {
	Train int64
	// In is about how long it will take to get there, unless it has a portal to go through first.
	In        time.Duration
	ViaPortal bool
	// To is the stops that it goes on to.
	To []string
}

// Train is a train, loaded or not.
type Train struct {
	locomotive.Summary
	// Stuck is set if it needs somebody to come and help it.
	Stuck bool
	// Carts holds the position of each, from the locomotive back.
	Carts []mgl64.Vec3
	// Odometer counts the blocks that it has run, from no particular start.
	Odometer float64
	routing.Progress
}
