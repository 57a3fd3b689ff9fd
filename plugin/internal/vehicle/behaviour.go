package vehicle

import (
	"slices"

	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// behaviour is what sets a kind of cart apart. Only drive is called while carts move.
type behaviour interface {
	// prompt returns the touch button for a click by p, and click does what that does.
	prompt(tx *Tx, c *Cart, p *player.Player) wire.Prompt
	click(tx *Tx, c *Cart, p *player.Player)
	// drive sets the drag and the like for one tick.
	drive(d *railphysics.Drive)
	// cross lets a cell that the cart has passed act on it.
	cross(tx *Tx, x *crossing)
	// crash is called after the cart has run into something, and land after a long fall.
	crash(tx *Tx, c *Cart, speed float64)
	land(tx *Tx, c *Cart, height float64)
	// absorb reports whether damage has set off something other than the cart's breaking.
	absorb(tx *Tx, c *Cart, src world.DamageSource, damage float64) bool
	// upkeep is called in each tick after needUpkeep, until it reports false.
	upkeep(tx *Tx, c *Cart) (again bool)
	// dismiss lets go of any player, as the cart or its entity is about to go.
	dismiss(tx *Tx, c *Cart)
	// cargo returns the cart's container, or nil.
	cargo() *container
	// draw adds to what clients are shown, and save to what is stored.
	draw(c *Cart, l *wire.Look)
	save(s *State)
}

// inert is the behaviour of a cart that does nothing. Each kind embeds it.
type inert struct{}

func (inert) drive(*railphysics.Drive)                            {}
func (inert) cross(*Tx, *crossing)                                {}
func (inert) crash(*Tx, *Cart, float64)                           {}
func (inert) land(*Tx, *Cart, float64)                            {}
func (inert) absorb(*Tx, *Cart, world.DamageSource, float64) bool { return false }
func (inert) upkeep(*Tx, *Cart) bool                              { return false }
func (inert) dismiss(*Tx, *Cart)                                  {}
func (inert) cargo() *container                                   { return nil }
func (inert) draw(*Cart, *wire.Look)                              {}
func (inert) save(*State)                                         {}

// needUpkeep puts c on the list of the carts that do something in each tick besides moving.
func (c *Cart) needUpkeep() {
	if !c.busy {
		c.busy, c.registry.busy = true, append(c.registry.busy, c)
	}
}

// upkeep carries riders, watches windows, and counts down fuses and wobbles.
func (tx *Tx) upkeep() {
	r := tx.Carts
	// A cart that needs more goes to the back, as does one that another's blast lights.
	due := len(r.busy)
	for i := range due {
		c := r.busy[i]
		c.busy = false
		if c.Attached() && !c.Dead() {
			healing := c.heal()
			if again := c.behaviour.upkeep(tx, c); again || healing {
				c.needUpkeep()
			}
		}
	}
	r.busy = slices.Delete(r.busy, 0, due)
}
