// Package demo is a showcase railway: one loop, two stations and two trains.
//
// From Quarry station, in the north-west, trains run east along a copper straight
// and over a jump, south through a knot of corners, and west over a hill to Meadow
// station, where players spawn. The parking rail is just beyond it.
package demo

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

const (
	// radius is the chunks, from the middle of the world, that cover Bounds.
	radius = 5
	// noon is the time of day, in ticks.
	noon = 6000
	// firstFuel starts a train off. Its tender does the rest.
	firstFuel = time.Minute
)

// Railway is the demo as built in one world. It belongs to that world's goroutine.
type Railway struct {
	trains *plugin.Trains
	// loader holds all of the railway: a world that is not saved forgets a chunk that unloads.
	loader *world.Loader
	ids    []int64
}

// Build builds the railway within Bounds and sets its trains running. It also makes
// the world creative, stops it at a dry noon, and moves its spawn to Meadow station.
// Trains are as long as the settings allow.
func Build(tx *world.Tx, trains *plugin.Trains) (*Railway, error) {
	if err := lay(tx); err != nil {
		return nil, err
	}
	w := tx.World()
	w.SetSpawn(Spawn)
	w.SetDefaultGameMode(world.GameModeCreative)
	w.SetTime(noon)
	w.StopTime()
	w.StopWeatherCycle()

	r := &Railway{trains: trains, loader: world.NewLoader(radius, w, world.NopViewer{})}
	for _, s := range Stations {
		if err := r.spawn(tx, s); err != nil {
			return nil, fmt.Errorf("place the demo's train at %s: %w", s.Name, err)
		}
	}
	r.Tend(tx)
	return r, nil
}

// spawn places the train that starts from s: a tender, and then seats.
func (r *Railway) spawn(tx *world.Tx, s Station) error {
	var trailers []cart.Kind
	if settings := r.trains.Settings().Trains; settings.Enabled && settings.MaxTrailers > 0 {
		trailers = make([]cart.Kind, min(s.trailers, settings.MaxTrailers))
		trailers[0] = cart.Chest
	}
	t, err := r.trains.SpawnTrain(tx, s.Stop, s.Heading, trailers...)
	if err != nil {
		return err
	}
	t.SetFuel(tx, firstFuel)
	r.ids = append(r.ids, t.ID())
	return nil
}

// Trains returns those of the demo's own trains that nobody has removed.
func (r *Railway) Trains(tx *world.Tx) (trains []*locomotive.Train) {
	for _, id := range r.ids {
		if t, ok := r.trains.Train(tx, id); ok {
			trains = append(trains, t)
		}
	}
	return trains
}

// Tend keeps r loaded and its tenders in coal. Call it about once a second.
func (r *Railway) Tend(tx *world.Tx) {
	r.loader.Load(tx, (2*radius+1)*(2*radius+1))
	coal := item.NewStack(item.Coal{}, 64)
	for _, t := range r.Trains(tx) {
		carts := t.Carts()
		if len(carts) == 1 || carts[1].Kind() != cart.Chest {
			continue
		}
		if tender := carts[1].Inventory(); !tender.ContainsItem(coal.Grow(-coal.Count() / 2)) {
			// A tender that a player has filled with something else goes without.
			_, _ = tender.AddItem(coal)
		}
	}
}

// Status describes the trains of r in one line.
func (r *Railway) Status(tx *world.Tx) string {
	var parts []string
	for _, t := range r.Trains(tx) {
		s := t.Summary()
		at := cube.PosFromVec3(s.Position)
		parts = append(parts, fmt.Sprintf("train %d at %3d %d %3d, %4.1f blocks/s, %d carts, fuel %4.0f s",
			s.ID, at.X(), at.Y(), at.Z(), s.Speed, s.Trailers+1, s.Fuel.Seconds()))
	}
	if len(parts) == 0 {
		return "the demo's trains have been removed"
	}
	return strings.Join(parts, " | ")
}

// Start builds the railway in w. Until ctx ends or w closes, it then tends the railway
// and writes its Status to out once a second.
func Start(ctx context.Context, w *world.World, trains *plugin.Trains, out io.Writer) error {
	r, err := world.Call(context.WithoutCancel(ctx), w, func(tx *world.Tx) (*Railway, error) { return Build(tx, trains) })
	if err != nil {
		return err
	}
	go func() {
		for range time.Tick(time.Second) {
			status, err := world.Call(ctx, w, func(tx *world.Tx) (string, error) {
				r.Tend(tx)
				return r.Status(tx), nil
			})
			if err != nil {
				return
			}
			fmt.Fprintln(out, status)
		}
	}()
	return nil
}
