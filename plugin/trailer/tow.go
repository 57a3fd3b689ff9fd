package trailer

import (
	"math"

	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/railphysics"
)

// tow moves t by its own physics over a gap or the ground, keeping pace with its
// train. It counts as placed while it is in the air, or close to the cart ahead.
func (t *Trailer) tow(tx *vehicle.Tx, speed float64, ahead *vehicle.Cart) {
	t.coast(tx, speed, ahead, true)
	c := t.Cart
	if !c.OnRails() && (!c.Body().Grounded || c.Position().Sub(ahead.Position()).Len() <= railphysics.SnapRange) {
		c.Unplaced = 0
	}
}

// coast sets t moving forwards at its locomotive's speed, and lets it go its own way.
func (t *Trailer) coast(tx *vehicle.Tx, speed float64, ahead *vehicle.Cart, towed bool) {
	c := t.Cart
	t.OnTrail = false
	c.Unplaced++
	c.Body().Tow(min(speed, t.room(ahead)))
	d := c.Drive()
	d.Towed = towed
	c.Step(tx, tx.LandInView(), d)
}

// room returns how far t can go straight on before it meets the cart ahead. The carts
// of a train do not collide, so without it they would all end up inside one that is
// stuck. It takes them as round, since their boxes overlap at every corner.
func (t *Trailer) room(ahead *vehicle.Cart) float64 {
	to, way := ahead.Position().Sub(t.Cart.Position()), t.Cart.Body().Facing()
	along, aside := to.Dot(way), to[0]*way[2]-to[2]*way[0]
	if along <= 0 || math.Abs(aside) >= railphysics.Width {
		return math.Inf(1)
	}
	return max(along-math.Sqrt(railphysics.Width*railphysics.Width-aside*aside), 0)
}
