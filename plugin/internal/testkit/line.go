package testkit

import (
	"math"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/sound"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
	"github.com/go-gl/mathgl/mgl64"
)

// Tolerance is how far a length may be from the one wanted, in blocks.
const Tolerance = 0.001

// Line is a world with one track in it, and a record of what its trains did.
type Line struct {
	*World
	T     *testing.T
	Track []railphysics.Piece
	Heard *sounds
	Told  *events
}

type sounds struct {
	world.NopHandler
	Clicks int
	Snaps  []mgl64.Vec3
}

func (h *sounds) HandleSound(_ *world.Context, s world.Sound, pos mgl64.Vec3) {
	switch s := s.(type) {
	case sound.Click:
		h.Clicks++
	case sound.Custom:
		if s.Name == "block.bamboo.break" {
			h.Snaps = append(h.Snaps, pos)
		}
	}
}

type events struct {
	plugin.NopHandler
	Reasons []trailer.Reason
	Parks   int
}

func (h *events) HandleUncouple(_ *world.Tx, _ *locomotive.Train, _ *cart.Cart, why trailer.Reason) {
	h.Reasons = append(h.Reasons, why)
}

func (h *events) HandlePark(*world.Tx, *locomotive.Train) { h.Parks++ }

// NewLine returns a hand-stepped world with track laid from Origin.
func NewLine(t *testing.T, track string, opts ...Option) *Line {
	t.Helper()
	l := &Line{World: NewWorld(t, opts...), T: t, Heard: &sounds{}, Told: &events{}}
	l.SetTickRange(0)
	l.Handle(l.Heard)
	l.Trains.Handle(l.Told)
	l.Track = l.Lay(track)
	return l
}

// TrainAt places a fuelled train of plain trailers, with its locomotive on rail i.
func (l *Line) TrainAt(i, trailers int) *locomotive.Train {
	l.T.Helper()
	return l.Train(l.Track[i], Minecarts(trailers)...)
}

// StandingAt is TrainAt, with the furnace out.
func (l *Line) StandingAt(i, trailers int) *locomotive.Train {
	l.T.Helper()
	return l.StoppedTrain(l.Track[i], Minecarts(trailers)...)
}

// CartsAt places a plain cart on each of the rails given.
func (l *Line) CartsAt(rails ...int) (carts []*cart.Cart) {
	l.T.Helper()
	for _, i := range rails {
		carts = append(carts, l.Cart(cart.Minecart, l.Track[i]))
	}
	return carts
}

// Start lights the furnace of train.
func (l *Line) Start(train *locomotive.Train) { l.Do(func(tx *world.Tx) { train.Start(tx) }) }

// Apply puts the default settings in force, with opts applied.
func (l *Line) Apply(opts ...Option) {
	l.T.Helper()
	if err := l.Trains.Apply(Settings(opts...)); err != nil {
		l.T.Fatal(err)
	}
}

// Put sets a block and tells nothing about it.
func (l *Line) Put(pos cube.Pos, b world.Block) {
	l.Do(func(tx *world.Tx) { tx.SetBlock(pos, b, terrain.Quiet) })
}

// Shift shifts c along the x axis.
func (l *Line) Shift(c *cart.Cart, dx float64) {
	l.Do(func(tx *world.Tx) { c.Teleport(tx, c.Position().Add(mgl64.Vec3{dx})) })
}

// WantNear ends the test unless got is within Tolerance of want.
func (l *Line) WantNear(what string, got, want float64) {
	l.T.Helper()
	if !(math.Abs(got-want) <= Tolerance) {
		l.T.Fatalf("%s is %.4f, want %.4f", what, got, want)
	}
}

// WantCoupled checks that train has exactly the trailers given, and their tags and leashes.
func (l *Line) WantCoupled(train *locomotive.Train, want ...*cart.Cart) {
	l.T.Helper()
	if got := train.Trailers(); !slices.Equal(got, want) {
		l.T.Fatalf("%d trailers, want %d in order; uncoupled as %v", len(got), len(want), l.Told.Reasons)
	}
	for i, c := range want {
		if !c.HasTag(cart.TagTrain) || !c.HasTag(cart.TagTrainMove) || LeashHolder(c) != train.Carts()[i] {
			l.T.Fatalf("trailer %d has tags %v, or is not roped to the cart ahead", i, c.Tags())
		}
	}
	if tags := train.Locomotive().Tags(); len(tags) > 0 {
		l.T.Fatalf("the locomotive has tags %v", tags)
	}
}

// WantFree checks that carts are whole, and bear no trace of a train.
func (l *Line) WantFree(carts ...*cart.Cart) {
	l.T.Helper()
	for _, c := range carts {
		if c.Dead() || c.Locomotive() != nil || len(c.Tags()) > 0 || LeashHolder(c) != nil {
			l.T.Fatalf("the cart at %v is not free: tags %v", c.Position(), c.Tags())
		}
	}
}

// Reading returns how much of the track, gaps included, lies before c, which must
// be on it.
func (l *Line) Reading(c *cart.Cart) (at float64) {
	l.T.Helper()
	from := l.Track[0].At(0)
	for _, p := range l.Track {
		at += LevelLength(p.At(0).Sub(from))
		if c.OnRails() && Body(c).Piece.Pos() == p.Pos() {
			return at + LevelLength(c.Position().Sub(p.At(0)))
		}
		at, from = at+p.Length(), p.At(p.Length())
	}
	l.T.Fatalf("the cart at %v is not on the track", c.Position())
	return 0
}

// LevelLength returns the length of v seen from above.
func LevelLength(v mgl64.Vec3) float64 { return math.Hypot(v[0], v[2]) }

// WantSpaced checks that each cart of train is 1.5 of track behind the one before.
func (l *Line) WantSpaced(train *locomotive.Train) {
	l.T.Helper()
	for i, c := range train.Trailers() {
		l.WantNear("the gap before a trailer", l.Reading(train.Carts()[i])-l.Reading(c), 1.5)
	}
}

// WantApart checks that none of carts is inside the one before it.
func (l *Line) WantApart(carts []*cart.Cart) {
	l.T.Helper()
	for i, c := range carts[1:] {
		if d := LevelLength(carts[i].Position().Sub(c.Position())); d < railphysics.Width-Tolerance {
			l.T.Fatalf("carts %d and %d are %.3f apart", i, i+1, d)
		}
	}
}

// NoSpeedPenalty has trailers cost a train no speed.
func NoSpeedPenalty(s *config.Settings) { s.Trains.SpeedPenalty = 0 }

// Clear removes every cart, so that the track can be used again.
func (l *Line) Clear() {
	l.Do(func(tx *world.Tx) {
		for _, c := range l.Trains.Carts(tx) {
			c.Remove(tx)
		}
	})
	l.Told.Reasons = nil
}

// InEachPhase calls f for 24 shares of a tick, and clears the track after each.
func (l *Line) InEachPhase(f func(phase float64)) {
	for i := range 24 {
		f(float64(i) / 24)
		l.Clear()
	}
}

// WantCargo ends the test unless the first slots of c hold want.
func (l *Line) WantCargo(c *cart.Cart, want ...item.Stack) {
	l.T.Helper()
	for slot, s := range want {
		if got, _ := c.Inventory().Item(slot); !SameStack(got, s) {
			l.T.Fatalf("slot %d holds %v, want %v", slot, got, s)
		}
	}
}

// RunningAt places a train on rail i that is a share of a tick further on, and moving.
func (l *Line) RunningAt(i, trailers int, speed, phase float64) *locomotive.Train {
	l.T.Helper()
	train := l.TrainAt(i, trailers)
	train.Locomotive().SetSpeed(speed * phase)
	l.Step(1)
	train.Locomotive().SetSpeed(speed)
	return train
}
