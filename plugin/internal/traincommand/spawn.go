package traincommand

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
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
	p, ok := src.(*player.Player)
	if !ok {
		o.Error("Say where, as in /train spawn 3 100 64 -20 east.")
		return
	}
	pos, ok := railAtHand(p)
	if !ok {
		o.Error("Look at a rail or stand on one first.")
		return
	}
	report(o, c.place(tx, o, pos, alongRail(tx, pos, p.Rotation()), c.Trailers))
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
	// Written so that NaN fails too.
	if !(max(math.Abs(c.Position.X()), math.Abs(c.Position.Y()), math.Abs(c.Position.Z())) <= worldEdge) {
		o.Error("That position is outside the world.")
		return
	}
	pos, facing := cube.PosFromVec3(c.Position), named(directions, string(c.Facing))
	name, given := c.Dimension.Load()
	if !given && tx != nil {
		report(o, c.place(tx, o, pos, facing, c.Trailers))
		return
	}
	background(src, o, tx, func(o *cmd.Output) error {
		w, ok := c.first(named(dimensions, string(name)))
		if !ok {
			return errors.New("trains do not run in that dimension")
		}
		return visit(w, func(tx *world.Tx) error { return c.place(tx, o, pos, facing, c.Trailers) })
	})
}

// place spawns a train of seats with a full furnace.
func (r railway) place(tx *world.Tx, o *cmd.Output, pos cube.Pos, facing cube.Direction, trailers int) error {
	if most := r.host.Settings().Trains.MaxTrailers; trailers < 0 || trailers > most {
		return fmt.Errorf("a train can have from 0 to %s", count(most, "trailer"))
	}
	t, err := r.host.SpawnTrain(tx, pos, facing, slices.Repeat([]cart.Kind{cart.Minecart}, trailers)...)
	if errors.Is(err, cart.ErrNoRail) {
		return fmt.Errorf("there is no rail at %s", coordinates(pos))
	}
	if err != nil {
		return err
	}
	t.SetFuel(tx, locomotive.MaxFuel)
	o.Printf("Spawned train %d with %s.", t.ID(), count(len(t.Trailers()), "trailer"))
	return nil
}
