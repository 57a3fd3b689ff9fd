package plugin

import (
	"time"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/sim"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/timetable"
	"github.com/google/uuid"
)

// ErrShortTrack is returned for a train that does not fit on the track given.
var ErrShortTrack = sim.ErrShortTrack

// SpawnCart places a cart on the rail at pos, facing along it the way nearer to
// facing. The errors of package cart say why it may fail.
func (t *Trains) SpawnCart(tx *world.Tx, kind cart.Kind, pos cube.Pos, facing cube.Direction) (*cart.Cart, error) {
	return t.sim.SpawnCart(tx, kind, pos, facing)
}

// SpawnTrain places a furnace cart as SpawnCart does, with a trailer of each kind
// given coupled behind it. It places all of them or none, though the Handler may
// keep them from coupling. The train has no fuel.
func (t *Trains) SpawnTrain(tx *world.Tx, pos cube.Pos, facing cube.Direction, trailers ...cart.Kind) (*locomotive.Train, error) {
	return t.sim.SpawnTrain(tx, pos, facing, trailers...)
}

// Carts returns the loaded carts of the world of tx, oldest first.
func (t *Trains) Carts(tx *world.Tx) []*cart.Cart { return t.sim.Carts(tx) }

// Loaded returns the loaded trains of the world of tx. A furnace cart with no
// trailers counts as one.
func (t *Trains) Loaded(tx *world.Tx) []*locomotive.Train { return t.sim.Loaded(tx) }

// List describes every train of the world of tx, loaded or not, in order of ID.
func (t *Trains) List(tx *world.Tx) []locomotive.Summary { return t.sim.List(tx) }

// Train returns the train with the ID given, if it is in the world of tx. One that
// is not loaded is loaded first, which waits for its chunks.
func (t *Trains) Train(tx *world.Tx, id int64) (*locomotive.Train, bool) { return t.sim.Train(tx, id) }

// SetTimetable gives the train with the ID given, in the world of tx, the timetable in
// text, which package timetable describes. Blank text makes it plain again. Of stations
// that share a name, it takes one that the train stops at already, or else its owner's, or
// else the nearest. A mistake in text is a *timetable.Error, and changes nothing. No land is loaded.
func (t *Trains) SetTimetable(tx *world.Tx, id int64, text string) error {
	return t.sim.SetTimetable(tx, id, text, uuid.Nil)
}

// Go sends a train to one station, where it stays. Otherwise it is like SetTimetable.
func (t *Trains) Go(tx *world.Tx, id int64, station string) error {
	return t.sim.Go(tx, id, station, uuid.Nil)
}

// Timetable returns that of a train in the world of tx. It is empty for a plain train.
func (t *Trains) Timetable(tx *world.Tx, id int64) timetable.Timetable {
	return t.sim.Timetable(tx, id)
}

// TrainOf returns the train that c is part of, if any.
func (t *Trains) TrainOf(tx *world.Tx, c *cart.Cart) (*locomotive.Train, bool) {
	return t.sim.TrainOf(tx, c)
}

// Riding returns the cart that p is in, if any.
func (t *Trains) Riding(p *player.Player) (*cart.Cart, bool) { return t.sim.Riding(p) }

// Stats are the counts and the cost of the trains in one world.
type Stats struct {
	// Carts and Trains are those loaded. Unloaded counts the other carts.
	Carts, Trains, Unloaded int
	// Unattended is the trains that hold land loaded for themselves.
	Unattended int
	// Tick is the time that the plugin takes in a tick, averaged over about a second.
	Tick time.Duration
}

// Stats returns the Stats of the world of tx.
func (t *Trains) Stats(tx *world.Tx) Stats { return Stats(t.sim.Stats(tx)) }
