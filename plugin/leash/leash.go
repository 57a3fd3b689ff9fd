// Package leash draws the ropes between the carts of a train.
//
//	if changed || leash.Due(carts[0]) {
//		leash.Show(carts, leash.Knot)
//	}
//	leash.Expire(looseCart) // every tick, for carts in no train
package leash

import "github.com/dragonfly-trains/trains/plugin/cart"

const (
	// RefreshTicks is how often a rope is sent again, for a client that missed it.
	RefreshTicks = 20
	// StaleTicks is how long a rope outlives the last time it was shown.
	StaleTicks = 60
)

// Style is how a rope is tied to the cart ahead.
type Style uint8

const (
	// None draws no ropes.
	None Style = iota
	// Knot ties each rope to a leash knot that rides the cart ahead.
	Knot
	// Direct ties each rope to the cart ahead itself.
	Direct
)

// Due reports whether the ropes of the chain that head leads are to be refreshed
// in this tick. Different trains fall due in different ticks.
func Due(head *cart.Cart) bool { return (head.Yard().Ticks()+head.ID())%RefreshTicks == 0 }

// Show ties each cart of chain to the one before it, or sends the rope again if
// it is tied already.
func Show(chain []*cart.Cart, style Style) {
	for i := 1; i < len(chain); i++ {
		if style == None {
			Release(chain[i])
			continue
		}
		chain[i].SetLead(chain[i-1], style == Knot)
		chain[i].Tied = chain[i].Yard().Ticks()
	}
}

// Release takes the rope off c.
func Release(c *cart.Cart) { c.SetLead(nil, false) }

// Expire takes the rope off c if nothing has shown it for StaleTicks.
func Expire(c *cart.Cart) {
	if c.Lead() != nil && c.Yard().Ticks()-c.Tied >= StaleTicks {
		Release(c)
	}
}
