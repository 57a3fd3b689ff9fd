package testkit

import (
	"slices"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/sim"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// Vehicle returns the engine behind c.
func Vehicle(c *cart.Cart) *vehicle.Cart { return (*vehicle.Cart)(c) }

// Engine returns the engine behind t.
func Engine(t *locomotive.Train) *locomotive.Engine { return (*locomotive.Engine)(t) }

// Body returns the place and motion of c.
func Body(c *cart.Cart) *railphysics.Body { return Vehicle(c).Body() }

// LeashHolder returns the cart that has c on a leash, or nil.
func LeashHolder(c *cart.Cart) *cart.Cart { return (*cart.Cart)(Vehicle(c).Leash().Holder) }

// Ticks returns the number of the plugin's next tick in the world of c.
func Ticks(c *cart.Cart) int64 { return Vehicle(c).Registry().Current().Tick() }

// Click does what a click by p on c does, whatever their reach.
func Click(c *cart.Cart, p *player.Player) { Vehicle(c).Click(vehicle.Enter(p.Tx()), p) }

// Leave has p ask to get off c, and reports whether they went.
func Leave(c *cart.Cart, p *player.Player) bool { return Vehicle(c).Leave(vehicle.Enter(p.Tx()), p) }

// Feed has p click the locomotive of t without sneaking.
func Feed(t *locomotive.Train, p *player.Player) { Engine(t).Feed(vehicle.Enter(p.Tx()), p) }

// DetachAll takes the entity of every cart away, as if its chunk had unloaded. In a
// hand-stepped world they have new ones once the transaction is over.
func DetachAll(tx *world.Tx) {
	in := vehicle.Enter(tx)
	in.Detach(slices.Collect(in.Carts.Attached()))
}

// Hub returns what joins the connections of the server of w to its carts.
func (w *World) Hub() *wire.Hub { return sim.ServerOf(w.World).Hub }

// Claims returns the number of cells that trains hold in the world of tx.
func Claims(tx *world.Tx) int { return sim.ServerOf(tx.World()).Claims(tx) }

// Surveying reports whether any track is still being looked for in the world of tx.
func Surveying(tx *world.Tx) bool { return sim.ServerOf(tx.World()).Surveying(tx) }
