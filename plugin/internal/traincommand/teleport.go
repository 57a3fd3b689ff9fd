package traincommand

import (
	"context"
	"errors"
	"fmt"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

var errVetoed = errors.New("the server did not allow that teleport")

type teleport struct {
	restricted
	Sub cmd.SubCommand `cmd:"tp"`
	ID  int64          `cmd:"id"`
}

func (c teleport) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	p, ok := src.(*player.Player)
	if !ok {
		o.Error("Only a player can teleport.")
		return
	}
	var (
		dest *world.World
		spot mgl64.Vec3
	)
	survey := func(tx *world.Tx, t *locomotive.Train, _ *cmd.Output) (err error) {
		dest = tx.World()
		spot, err = landing(tx, t)
		return err
	}
	if t, ok := c.here(tx, c.ID); ok {
		if err := survey(tx, t, o); err != nil {
			report(o, err)
			return
		}
	}
	h := p.H()
	background(src, o, tx, func(o *cmd.Output) error {
		if dest == nil {
			if err := c.elsewhere(c.ID, o, survey); err != nil {
				return err
			}
		}
		if err := c.carry(h, dest, spot); err != nil {
			return err
		}
		o.Printf("Teleported you to train %d.", c.ID)
		return nil
	})
}

// carry takes a player to pos in dest, from a background job.
func (r railway) carry(h *world.EntityHandle, dest *world.World, pos mgl64.Vec3) error {
	var (
		home   *world.World
		vetoed bool
	)
	if err := h.Do(func(tx *world.Tx, e world.Entity) {
		p := e.(*player.Player)
		if c, riding := r.host.Riding(p); riding {
			c.Eject(tx)
		}
		if tx.World() == dest {
			p.Teleport(pos)
			vetoed = p.Position() != pos
			return
		}
		// Teleport would ask the host only once the player had changed worlds.
		ctx := player.NewEventContext(tx, p)
		p.Handler().HandleTeleport(ctx, pos)
		if vetoed = ctx.Cancelled(); !vetoed {
			p.Wake()
			p.ResetFallDistance()
			home = tx.World()
			tx.RemoveEntity(p)
		}
	}).Wait(context.Background()); err != nil {
		return err
	}
	if vetoed {
		return errVetoed
	}
	if home == nil {
		return nil
	}
	err := visit(dest, func(tx *world.Tx) error {
		p := tx.AddEntityAt(h, pos).(*player.Player)
		if s := p.Data().Session; s != nil {
			// Until the client is told, its next input would put it back where it was.
			s.ViewEntityTeleport(p, pos)
		}
		return nil
	})
	if errors.Is(err, world.ErrWorldClosed) {
		home.Do(func(tx *world.Tx) { tx.AddEntity(h) })
		return fmt.Errorf("%s has just closed", r.name(dest))
	}
	return err
}
