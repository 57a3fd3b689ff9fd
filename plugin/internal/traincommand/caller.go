package traincommand

import (
	"github.com/df-mc/dragonfly/server/cmd"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

// atHand is how near a locomotive must be for its ID to do what looking at it would, in blocks.
const atHand = 16

// caller is whoever ran a command. Unlike a player, it may outlive the transaction.
type caller struct {
	owner.Actor
	owners *owner.Registry
	// world is nil for one who is not a player.
	world *world.World
	pos   mgl64.Vec3
}

func (r railway) callerOf(src cmd.Source) caller {
	owners := r.host.Owners
	if p, ok := src.(*player.Player); ok {
		return caller{owners.Meet(p), owners, p.Tx().World(), p.Position()}
	}
	return caller{Actor: owner.Actor{Operator: r.operator(src)}, owners: owners}
}

func deedOf(s locomotive.Summary) owner.Deed { return owner.Deed{Owner: s.Owner, Locked: s.Locked} }

// reach returns why c may not name a train of w by its ID.
func (c caller) reach(w *world.World, s locomotive.Summary) error {
	if w == c.world && s.Position.Sub(c.pos).Len() <= atHand {
		return nil
	}
	return c.owners.Check(c.Actor, deedOf(s), owner.Command)
}

// commands reports whether a train is among those that c may command from anywhere.
func (c caller) commands(t *locomotive.Train) bool {
	return c.owners.Allows(c.Actor, locomotiveOf(t).Deed(), owner.Command)
}
