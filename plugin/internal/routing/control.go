// Package routing joins real trains to the dispatcher. It tells that where they are, has them
// obey it, sets the points for them, and takes them through the stops of their timetables.
package routing

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/internal/dispatch"
	"github.com/dragonfly-trains/trains/plugin/internal/track"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// locatedPerTick is the length of the sections on which plain trains are looked for in one tick, in
// blocks. Routed trains have as much again.
const locatedPerTick = 8000

// Control is the routing of one world, and belongs to its goroutine.
type Control struct {
	keeper     *track.Keeper
	network    *track.Network
	dispatcher *dispatch.Dispatcher
	handler    func() locomotive.RailwayHandler

	charting

	journeys []*Journey
	// watched holds those that the dispatcher has, or that have yet to be found. The rest are
	// plain trains that no waiting could help, and cost next to nothing.
	watched []*Journey
	// routedOn counts the routed trains on each Section that has no junction.
	routedOn map[*track.Section]int
	// set holds the points that are set for a train, and abandoned those whose train has gone.
	set       map[cube.Pos]bool
	abandoned []SetPoints
	// unguarded holds those of set that the dispatcher does not keep other trains off.
	unguarded []SetPoints

	motion railphysics.Rules
	// penalty is the share of the speed limit that each cart costs its train.
	penalty float64
	mode    mode
	// freight is the setting of that name.
	freight bool
	now     int
	// budget and routedBudget are what is left of locatedPerTick. Only the first carries its debt over.
	budget, routedBudget float64
	// deferred is set if a routed train has had to wait for the next tick to be looked for.
	deferred bool
}

// mode is which trains are dispatched.
type mode struct{ routed, plain bool }

// NewControl returns the Control of the track that k keeps. handler returns the host's, or nil.
func NewControl(k *track.Keeper, handler func() locomotive.RailwayHandler) *Control {
	c := &Control{keeper: k, handler: handler, routedOn: map[*track.Section]int{}, set: map[cube.Pos]bool{}}
	c.network = track.NewNetwork(k.Memory(), &c.motion)
	c.dispatcher = dispatch.New(c.network)
	return c
}

// Dispatch finds where the trains have got to, and plans for them. It starts the dispatch phase.
func (c *Control) Dispatch(tx *vehicle.Tx) {
	c.now++
	c.budget = min(c.budget+locatedPerTick, locatedPerTick)
	c.routedBudget, c.deferred = locatedPerTick, false
	c.repair(tx)
	if c.now >= c.chartAt {
		c.publish()
	}
	railway := &tx.Rules.Railway
	c.freight = railway.Freight
	m := mode{
		routed: railway.Timetables && railway.Stations,
		plain:  railway.GiveWay && railway.Stations && railway.KeepDistance && len(c.journeys) > 1,
	}
	if m != c.mode {
		c.mode = m
		for _, j := range c.journeys {
			if !j.routed || !m.routed {
				j.reset()
			}
		}
	}
	// Finding a routed train may add plain ones to the list.
	for i := 0; i < len(c.watched); i++ {
		j := c.watched[i]
		j.watched = j.follow()
	}
	c.watched = slices.DeleteFunc(c.watched, func(j *Journey) bool { return !j.watched })
	// After a restart, the first to be found would plan their ways through the rest.
	if len(c.watched) > 0 && !c.deferred {
		c.dispatcher.Tick()
	}
}

// repair brings the network and the dispatcher up to date with the remembered track.
func (c *Control) repair(tx *vehicle.Tx) {
	c.motion, c.penalty = tx.Rules.Motion, tx.Rules.Trains.SpeedPenalty
	gone, near := c.network.Repair()
	c.dispatcher.Repair(gone, near)
	if len(gone) > 0 {
		c.watchOn(gone...)
	}
}

// watchOn has the plain trains on any of sections looked for again.
func (c *Control) watchOn(sections ...*track.Section) {
	for _, j := range c.journeys {
		if !j.watched && slices.Contains(sections, j.section) {
			j.watch()
		}
	}
}

// LocalStations is Stations without those beyond the portals. The list is shared, and must not be changed.
func (c *Control) LocalStations() []track.Station { return c.network.Stations() }

// Stations returns every station that is known, here or beyond the portals, in order of name.
func (c *Control) Stations() []track.Station {
	all := slices.Concat(c.network.Stations(), c.farStations())
	slices.SortStableFunc(all, func(a, b track.Station) int {
		return cmp.Or(cmp.Compare(a.ID.Key, b.ID.Key), bytes.Compare(a.ID.Writer[:], b.ID.Writer[:]))
	})
	return slices.CompactFunc(all, func(a, b track.Station) bool { return a.ID == b.ID })
}
