// Package demo is a showcase railway. Named trains run to timetables on a branching single line
// with passing loops, and a plain one laps a copper loop with a jump.
//
//	Pinewood                               Summit
//	   |       Quarry ---- jump ----+         |
//	Orchard    |                    |     Millbrook
//	    \      +------- Meadow -----+        /
//	     +-- Westgate -- Central -+- Eastfield
//	    /            |             \
//	Harbour      Gatehouse          Foundry -- Old Mine
//	                 |
//	      portal to Fortress, in the Nether
package demo

import (
	"context"
	"errors"
	"time"

	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
)

const (
	// radius is the chunks, from the middle of the world, that cover Bounds.
	radius = 9
	// noon is the time of day, in ticks.
	noon = 6000
)

// Railway is the demo as built in one world. It belongs to that world's goroutine.
type Railway struct {
	trains *plugin.Trains
	// loader holds all of the railway: a world that is not saved forgets a chunk that unloads.
	loader *world.Loader
	// unsent holds the timetables that trains have yet to take, by ID. One is refused while
	// timetables are off, and until the stations beyond the portal have been found.
	unsent map[int64]string
}

// Build builds the railway within Bounds and sets its trains running. It also makes
// the world creative, stops it at a dry noon, and moves its spawn to Central station.
// Trains are as long as the settings allow.
func Build(tx *world.Tx, trains *plugin.Trains) (*Railway, error) {
	if err := errors.Join(layNetwork(tx, stations, lines), layCopperLoop(tx)); err != nil {
		return nil, err
	}
	buildPortal(tx, overworldPortal)
	buildHoppers(tx)

	w := tx.World()
	w.SetSpawn(spawn)
	w.SetDefaultGameMode(world.GameModeCreative)
	w.SetTime(noon)
	w.StopTime()
	w.StopWeatherCycle()
	return open(tx, trains, radius, services...)
}

// open starts some services on the track of a world, and keeps that loaded.
func open(tx *world.Tx, trains *plugin.Trains, radius int, services ...service) (*Railway, error) {
	r := &Railway{trains: trains, loader: world.NewLoader(radius, tx.World(), world.NopViewer{}), unsent: map[int64]string{}}
	for _, s := range services {
		id, err := s.place(tx, trains)
		if err != nil {
			return nil, err
		}
		r.unsent[id] = s.timetable
	}
	r.Tend(tx)
	return r, nil
}

// Tend keeps r loaded, its tenders in coal and its mine in ore. Call it about once a second.
func (r *Railway) Tend(tx *world.Tx) {
	r.loader.Load(tx, (2*radius+1)*(2*radius+1))
	for _, t := range r.trains.Loaded(tx) {
		if timetable, unsent := r.unsent[t.ID()]; unsent && r.trains.SetTimetable(tx, t.ID(), timetable) == nil {
			delete(r.unsent, t.ID())
			t.SetFuel(tx, firstFuel)
		}
		if ours(t) {
			bunker(t)
		}
	}
	if tx.World().Dimension() == world.Overworld {
		returnOre(tx)
	}
}

// Start builds the railway in w and its Nether, and then tends it until ctx ends or they close.
func Start(ctx context.Context, w *world.World, trains *plugin.Trains) error {
	if err := start(ctx, w, trains, Build); err != nil {
		return err
	}
	if nether := w.PortalDestination(world.Nether); nether != nil && nether != w {
		return start(ctx, nether, trains, BuildNether)
	}
	return nil
}

func start(ctx context.Context, w *world.World, trains *plugin.Trains, build func(*world.Tx, *plugin.Trains) (*Railway, error)) error {
	r, err := world.Call(context.WithoutCancel(ctx), w, func(tx *world.Tx) (*Railway, error) { return build(tx, trains) })
	if err != nil {
		return err
	}
	go func() {
		for range time.Tick(time.Second) {
			if w.Do(r.Tend).Wait(ctx) != nil {
				return
			}
		}
	}()
	return nil
}
