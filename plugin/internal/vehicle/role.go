package vehicle

import "github.com/df-mc/dragonfly/server/item"

// Role is what a container cart is for. It decides what hoppers, both blocks and
// carts, may put in and take out. Players and hosts are not bound by it.
type Role uint8

const (
	// Freight takes and gives anything. A cart in no train is always Freight.
	Freight Role = iota
	// Tender takes only fuel, and gives only empty buckets.
	Tender
	// FreightTender is a tender that is the only container cart of its train. It
	// takes anything, and gives anything but fuel.
	FreightTender
)

// SetRole gives c a role, if it is a container cart.
func (c *Cart) SetRole(r Role) {
	if b := c.behaviour.cargo(); b != nil {
		b.role = r
	}
}

// takes reports whether a hopper may put s into a cart with the role r.
func (r Role) takes(s item.Stack) bool {
	return r == Freight || r == FreightTender || r == Tender && isFuel(s)
}

// gives reports whether a hopper may take s out of a cart with the role r.
func (r Role) gives(s item.Stack) bool {
	return r == Freight || r == FreightTender && !isFuel(s) || r == Tender && isEmptyBucket(s)
}

func isFuel(s item.Stack) bool {
	f, ok := s.Item().(item.Fuel)
	return ok && f.FuelInfo().Duration > 0
}

func isEmptyBucket(s item.Stack) bool {
	b, ok := s.Item().(item.Bucket)
	return ok && b.Empty()
}
