package locomotive

import "github.com/dragonfly-trains/trains/plugin/internal/vehicle"

// Discard takes the whole train out of its world, which it is leaving for another. Nobody is
// told of an uncoupling, since it arrives coupled.
func (e *engine) Discard(tx *vehicle.Tx) {
	carts := e.carts
	e.setCarts(tx, carts[:1])
	e.rake.Cut(0)
	for _, c := range carts {
		c.Discard(tx)
	}
}
