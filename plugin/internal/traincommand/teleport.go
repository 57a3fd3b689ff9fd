package traincommand

import (
	"context"
	"errors"

	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

type teleport struct {
	restricted
	Sub cmd.SubCommand `cmd:"tp"`
	ID  int64          `cmd:"id"`
}

func (c teleport) Run(src cmd.Source, o *cmd.Output, tx *world.Tx) {
	a := answerTo(src, o)
	p, ok := src.(*player.Player)
	if !ok {
		a.refuse(lang.OnlyPlayersTeleport)
		return
	}
	var (
		dest *world.World
		spot mgl64.Vec3
	)
	findLanding := func(tx *world.Tx, t *locomotive.Train, _ answer) (err error) {
		// This loads the land to stand on.
		c.host.Train(tx, t.ID())
		dest = tx.World()
		spot, err = landing(tx, t)
		return err
	}
	if c.isLocal(tx, c.ID) {
		if err := c.actHere(tx, c.ID, a, findLanding); err != nil {
			a.report(err)
			return
		}
	}
	h := p.H()
	background(src, a, tx, func(a answer) error {
		if dest == nil {
			if err := c.actInAnyWorld(c.ID, a, findLanding); err != nil {
				return err
			}
		}
		if err := c.movePlayer(h, dest, spot); err != nil {
			return err
		}
		a.print(lang.Teleported(c.ID))
		return nil
	})
}

// movePlayer takes a player to pos in dest, from a background job.
func (r railway) movePlayer(h *world.EntityHandle, dest *world.World, pos mgl64.Vec3) error {
	var (
		origin    *world.World
		cancelled bool
	)
	err := h.Do(func(tx *world.Tx, e world.Entity) {
		p := e.(*player.Player)
		if c, riding := r.host.Riding(p); riding {
			c.Eject(tx)
		}
		if tx.World() == dest {
			terrain.KeepUnder(p)
			p.Teleport(pos)
			terrain.KeepUnder(p)
			cancelled = p.Position() != pos
			return
		}
		// Teleport would ask the host only once the player had changed worlds.
		ctx := player.NewEventContext(tx, p)
		p.Handler().HandleTeleport(ctx, pos)
		cancelled = ctx.Cancelled()
		if !cancelled {
			p.Wake()
			p.ResetFallDistance()
			origin = tx.World()
			tx.RemoveEntity(p)
		}
	}).Wait(context.Background())
	if err != nil {
		return err
	}
	if cancelled {
		return lang.TeleportCancelled.Err()
	}
	if origin == nil {
		return nil
	}
	err = doAndWait(dest, func(tx *world.Tx) error {
		p := tx.AddEntityAt(h, pos).(*player.Player)
		terrain.KeepUnder(p)
		if s := p.Data().Session; s != nil {
			// Until the client is told, its next input would put it back where it was.
			s.ViewEntityTeleport(p, pos)
		}
		return nil
	})
	if errors.Is(err, world.ErrWorldClosed) {
		origin.Do(func(tx *world.Tx) { terrain.KeepUnder(tx.AddEntity(h).(*player.Player)) })
		return lang.WorldClosed(r.worldName(dest)).Err()
	}
	return err
}
