package traincommand

import (
	"errors"
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/sim"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
	"github.com/go-gl/mathgl/mgl64"
)

// worldEdge is as far from the middle of a world as the game goes, in blocks.
const worldEdge = 30_000_000

type spawn struct {
	restricted
	Sub      cmd.SubCommand `cmd:"spawn"`
	Trailers int            `cmd:"trailers"`
}

func (c spawn) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	a := answerTo(src, o)
	p, ok := src.(*player.Player)
	if !ok {
		a.refuse(lang.GivePosition)
		return
	}
	pos, ok := targetRail(p)
	if !ok {
		a.refuse(lang.LookAtRail)
		return
	}
	a.report(c.place(tx, a, pos, alongRail(tx, pos, p.Rotation()), c.Trailers))
}

// alongRail returns the end of the rail at pos that is nearest to the way of look.
// Rounding look to a compass point first could leave it square to the rail.
func alongRail(tx *world.Tx, pos cube.Pos, look cube.Rotation) cube.Direction {
	shape := tx.Block(pos).(rail.Block).Track().Shape
	return railphysics.Facing(pos, shape, cube.Rotation{look.Yaw()}.Vec3()).Out()
}

type spawnAt struct {
	restricted
	Sub       cmd.SubCommand          `cmd:"spawn"`
	Trailers  int                     `cmd:"trailers"`
	Position  mgl64.Vec3              `cmd:"position"`
	Facing    direction               `cmd:"facing"`
	Dimension cmd.Optional[dimension] `cmd:"dimension"`
}

func (c spawnAt) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	a := answerTo(src, o)
	// Written so that NaN fails too.
	if !(max(math.Abs(c.Position.X()), math.Abs(c.Position.Y()), math.Abs(c.Position.Z())) <= worldEdge) {
		a.refuse(lang.OutsideWorld)
		return
	}
	pos, facing := cube.PosFromVec3(c.Position), named(directions, string(c.Facing))
	name, given := c.Dimension.Load()
	if !given && tx != nil {
		a.report(c.place(tx, a, pos, facing, c.Trailers))
		return
	}
	background(src, a, tx, func(a answer) error {
		w, ok := c.firstWorld(named(dimensions, string(name)))
		if !ok {
			return lang.NoSuchDimension.Err()
		}
		return doAndWait(w, func(tx *world.Tx) error { return c.place(tx, a, pos, facing, c.Trailers) })
	})
}

// place spawns a train of seats with a full furnace.
func (r railway) place(tx *world.Tx, a answer, pos cube.Pos, facing cube.Direction, trailers int) error {
	if most := r.host.Settings().Trains.MaxTrailers; trailers < 0 || trailers > most {
		return lang.TrailerRange(lang.Trailers(most)).Err()
	}
	t, err := r.host.SpawnTrain(tx, pos, facing, slices.Repeat([]cart.Kind{cart.Minecart}, trailers)...)
	switch {
	case errors.Is(err, cart.ErrNoRail):
		return lang.NoRailAt(pos).Err()
	case errors.Is(err, sim.ErrShortTrack):
		return lang.ShortTrack.Err()
	case err != nil:
		return vehicle.Refusal(err).Err()
	}
	t.SetFuel(tx, locomotive.MaxFuel)
	a.print(lang.TrainSpawned(t.ID(), lang.Trailers(len(t.Trailers()))))
	return nil
}
