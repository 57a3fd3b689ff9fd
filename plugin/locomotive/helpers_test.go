package locomotive_test

import (
	"math"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/df-mc/dragonfly/server/world/sound"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/dragonfly-trains/trains/plugin/trailer"
	"github.com/go-gl/mathgl/mgl64"
)

const tolerance = 0.001

// line is a world with one track in it, and a record of what its trains did.
type line struct {
	*testkit.World
	t     *testing.T
	track []railphysics.Piece
	heard *sounds
	told  *events
}

type sounds struct {
	world.NopHandler
	clicks int
	snaps  []mgl64.Vec3
}

func (h *sounds) HandleSound(_ *world.Context, s world.Sound, pos mgl64.Vec3) {
	switch s := s.(type) {
	case sound.Click:
		h.clicks++
	case sound.Custom:
		if s.Name == "block.bamboo.break" {
			h.snaps = append(h.snaps, pos)
		}
	}
}

type events struct {
	plugin.NopHandler
	reasons []trailer.Reason
	parks   int
}

func (h *events) HandleUncouple(_ *world.Tx, _ *locomotive.Train, _ *cart.Cart, why trailer.Reason) {
	h.reasons = append(h.reasons, why)
}

func (h *events) HandlePark(*world.Tx, *locomotive.Train) { h.parks++ }

func newLine(t *testing.T, track string, opts ...testkit.Option) *line {
	t.Helper()
	l := &line{World: testkit.NewWorld(t, opts...), t: t, heard: &sounds{}, told: &events{}}
	l.SetTickRange(0)
	l.Handle(l.heard)
	l.Trains.Handle(l.told)
	l.track = l.Lay(track)
	return l
}

// train places a fuelled train of plain trailers, with its locomotive on rail i.
func (l *line) train(i, trailers int) *locomotive.Train {
	l.t.Helper()
	return l.Train(l.track[i], testkit.Minecarts(trailers)...)
}

// standing is train, with the furnace out.
func (l *line) standing(i, trailers int) *locomotive.Train {
	l.t.Helper()
	train := l.train(i, trailers)
	l.Do(train.Stop)
	return train
}

// carts places a plain cart on each of the rails given.
func (l *line) carts(rails ...int) (carts []*cart.Cart) {
	l.t.Helper()
	for _, i := range rails {
		carts = append(carts, l.Cart(cart.Minecart, l.track[i]))
	}
	return carts
}

func (l *line) start(train *locomotive.Train) { l.Do(func(tx *world.Tx) { train.Start(tx) }) }

func (l *line) apply(opts ...testkit.Option) {
	l.t.Helper()
	if err := l.Trains.Apply(testkit.Settings(opts...)); err != nil {
		l.t.Fatal(err)
	}
}

// put sets a block and tells nothing about it.
func (l *line) put(pos cube.Pos, b world.Block) {
	l.Do(func(tx *world.Tx) { tx.SetBlock(pos, b, terrain.Quiet) })
}

// move shifts c along the x axis.
func (l *line) move(c *cart.Cart, dx float64) {
	l.Do(func(tx *world.Tx) { c.Teleport(tx, c.Position().Add(mgl64.Vec3{dx})) })
}

func (l *line) near(what string, got, want float64) {
	l.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		l.t.Fatalf("%s is %.4f, want %.4f", what, got, want)
	}
}

// coupled checks that train has exactly the trailers given, and their tags and ropes.
func (l *line) coupled(train *locomotive.Train, want ...*cart.Cart) {
	l.t.Helper()
	if got := train.Trailers(); !slices.Equal(got, want) {
		l.t.Fatalf("%d trailers, want %d in order; uncoupled as %v", len(got), len(want), l.told.reasons)
	}
	for i, c := range want {
		if !c.HasTag(cart.TagTrain) || !c.HasTag(cart.TagTrainMove) || testkit.LeashHolder(c) != train.Carts()[i] {
			l.t.Fatalf("trailer %d has tags %v, or is not roped to the cart ahead", i, c.Tags())
		}
	}
	if tags := train.Locomotive().Tags(); len(tags) > 0 {
		l.t.Fatalf("the locomotive has tags %v", tags)
	}
}

// free checks that carts are whole, and bear no trace of a train.
func (l *line) free(carts ...*cart.Cart) {
	l.t.Helper()
	for _, c := range carts {
		if c.Dead() || c.Locomotive() != nil || len(c.Tags()) > 0 || testkit.LeashHolder(c) != nil {
			l.t.Fatalf("the cart at %v is not free: tags %v", c.Position(), c.Tags())
		}
	}
}

// reading returns how much of the track, gaps included, lies before c, which must
// be on it.
func (l *line) reading(c *cart.Cart) (at float64) {
	l.t.Helper()
	from := l.track[0].At(0)
	for _, p := range l.track {
		if at += level(p.At(0).Sub(from)); c.OnRails() && testkit.Body(c).Piece.Pos() == p.Pos() {
			return at + level(c.Position().Sub(p.At(0)))
		}
		at, from = at+p.Length(), p.At(p.Length())
	}
	l.t.Fatalf("the cart at %v is not on the track", c.Position())
	return 0
}

func level(v mgl64.Vec3) float64 { return math.Hypot(v[0], v[2]) }

// spaced checks that each cart of train is 1.5 of track behind the one before.
func (l *line) spaced(train *locomotive.Train) {
	l.t.Helper()
	for i, c := range train.Trailers() {
		l.near("the gap before a trailer", l.reading(train.Carts()[i])-l.reading(c), 1.5)
	}
}

// apart checks that none of carts is inside the one before it.
func (l *line) apart(carts []*cart.Cart) {
	l.t.Helper()
	for i, c := range carts[1:] {
		if d := level(carts[i].Position().Sub(c.Position())); d < railphysics.Width-tolerance {
			l.t.Fatalf("carts %d and %d are %.3f apart", i, i+1, d)
		}
	}
}

func noPenalty(s *config.Settings) { s.Trains.SpeedPenalty = 0 }

// reckless lets trains run into each other.
func reckless(s *config.Settings) { s.Railway.KeepDistance = false }

// clear removes every cart, so that the track can be used again.
func (l *line) clear() {
	l.Do(func(tx *world.Tx) {
		for _, c := range l.Trains.Carts(tx) {
			c.Remove(tx)
		}
	})
	l.told.reasons = nil
}
