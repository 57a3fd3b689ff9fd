package vehicle

import (
	"github.com/df-mc/dragonfly/server/block"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/rail"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

const (
	// safeFall is the height that a cart can drop without harm to what it carries, and
	// voidDepth how far below the world it is gone for good. Both are in blocks.
	safeFall, voidDepth = 3, 64

	lavaDamage, fireDamage = 4, 1
	// cactusDamage breaks a cart at one touch, so that its speed does not matter.
	cactusDamage = breakAbove/damageScale + 1
)

// ApplyMoves lets what carts have met in the move phase act on them, in the order that
// they met it. Handlers run, and may do anything.
func (tx *Tx) ApplyMoves() {
	r := tx.Carts
	for _, pos := range r.pressed {
		rail.Press(tx.Tx, pos)
	}
	for i := range r.crossings {
		if x := &r.crossings[i]; !x.cart.Dead() {
			x.apply(tx)
		}
	}
	for _, o := range r.outcomes {
		if !o.cart.Dead() {
			o.apply(tx)
		}
	}
	clear(r.crossings)
	clear(r.outcomes)
	r.pressed, r.crossings, r.outcomes = r.pressed[:0], r.crossings[:0], r.outcomes[:0]
}

// ApplyContact lets walkers and carts push each other, and then does the upkeep of riders,
// windows and fuses.
func (tx *Tx) ApplyContact() {
	for _, w := range tx.Carts.walkers {
		tx.meet(w)
	}
	tx.upkeep()
}

func (x *crossing) apply(tx *Tx) {
	c := x.cart
	switch x.rail.Kind {
	case railphysics.Detector:
		rail.Press(tx.Tx, x.cell)
	case railphysics.None:
		switch tx.Carts.land.Feature(x.cell) {
		case terrain.Lava:
			c.Hurt(tx, lavaDamage, block.LavaDamageSource{})
		case terrain.Fire:
			c.Hurt(tx, fireDamage, block.FireDamageSource{})
		}
	}
	if !c.Dead() {
		c.behaviour.cross(tx, x)
	}
}

// activated reports whether x is of an activator rail that is on.
func (x *crossing) activated() bool { return x.rail.Kind == railphysics.Activator && x.rail.On }

// fires reports whether x sets its cart off. Anyone may have laid the rail, so a locked one is spared.
func (x *crossing) fires() bool { return x.activated() && !x.cart.locked() }

func (o outcome) apply(tx *Tx) {
	c := o.cart
	if c.inVoid(tx) {
		c.Discard(tx)
		return
	}
	if o.fell >= safeFall {
		c.behaviour.land(tx, c, o.fell)
	}
	if o.crashed {
		c.behaviour.crash(tx, c, o.speed)
	}
	if o.hit != nil {
		c.clearWay(tx, o.hit)
	}
	if o.pricked {
		c.Hurt(tx, cactusDamage, block.DamageSource{Block: block.Cactus{}})
	}
}

func (c *Cart) inVoid(tx *Tx) bool { return c.body.Pos[1] < float64(tx.Range()[0]-voidDepth) }
