package plugin

import (
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/trailer"
)

// Handler handles what happens to carts and trains. Its methods are called in a
// transaction of the world concerned, so different worlds may call it at once.
type Handler interface {
	cart.Handler
	locomotive.Handler
}

// RailwayHandler handles trains' calls at stations. A Handler that embeds NopHandler is one.
type RailwayHandler = locomotive.RailwayHandler

// NopHandler is a Handler that does nothing. Embed it to handle only some events.
type NopHandler struct{}

// HandleBoard does nothing.
func (NopHandler) HandleBoard(*world.Context, *cart.Cart, *player.Player) {}

// HandleLeave does nothing.
func (NopHandler) HandleLeave(*world.Context, *cart.Cart, *player.Player) {}

// HandleHurt does nothing.
func (NopHandler) HandleHurt(*world.Context, *cart.Cart, world.DamageSource) {}

// HandleCouple does nothing.
func (NopHandler) HandleCouple(*world.Context, *locomotive.Train, *cart.Cart) {}

// HandleUncouple does nothing.
func (NopHandler) HandleUncouple(*world.Tx, *locomotive.Train, *cart.Cart, trailer.Reason) {}

// HandleRefuel does nothing.
func (NopHandler) HandleRefuel(*world.Context, *locomotive.Train, item.Stack) {}

// HandlePark does nothing.
func (NopHandler) HandlePark(*world.Tx, *locomotive.Train) {}

// HandleArrive does nothing.
func (NopHandler) HandleArrive(*world.Tx, *locomotive.Train, string, []*player.Player) {}

// HandleDepart does nothing.
func (NopHandler) HandleDepart(*world.Context, *locomotive.Train, string) {}

// HandleTransfer does nothing.
func (NopHandler) HandleTransfer(*world.Context, *locomotive.Train, locomotive.Transfer) {}

// HandleStuck does nothing.
func (NopHandler) HandleStuck(*world.Tx, *locomotive.Train, locomotive.Problem) {}
