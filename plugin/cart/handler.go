package cart

import (
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
)

// Handler is told what players and the world do to carts.
type Handler interface {
	// HandleBoard handles a player getting into a cart. ctx.Cancel() keeps them out.
	HandleBoard(ctx *world.Context, c *Cart, p *player.Player)
	// HandleLeave handles a player getting out of a cart. ctx.Cancel() keeps them
	// in, if it was their own choice. It is not called for a rider who has quit or
	// is already in another world.
	HandleLeave(ctx *world.Context, c *Cart, p *player.Player)
	// HandleHurt handles a cart being hit, shot, burnt, blasted, pricked or primed by
	// hand, or being cleared out of the way by a locked train, whose locomotive is then
	// the attacker. ctx.Cancel() spares it.
	HandleHurt(ctx *world.Context, c *Cart, src world.DamageSource)
}
