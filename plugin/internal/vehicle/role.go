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

// Role returns the role of the container cart c.
func (c *Cart) Role() Role { return c.behaviour.cargo().role }

// Gives reports whether the role of the container cart c lets a hopper take s out of it.
func (c *Cart) Gives(s item.Stack) bool { return c.Role().gives(s) }

// tradesAtStops reports whether c is in a train whose timetable does all of its trading.
func (c *Cart) tradesAtStops() bool { return c.head != nil && c.Train().TradesAtStops() }

// takes reports whether a hopper may put s into a cart with the role r.
func (r Role) takes(s item.Stack) bool {
	return r == Freight || r == FreightTender || r == Tender && IsFuel(s)
}

// gives reports whether a hopper may take s out of a cart with the role r.
func (r Role) gives(s item.Stack) bool {
	return r == Freight || r == FreightTender && !IsFuel(s) || r == Tender && IsEmptyBucket(s)
}

// IsFuel reports whether s burns in a locomotive.
func IsFuel(s item.Stack) bool {
	f, ok := s.Item().(item.Fuel)
	return ok && f.FuelInfo().Duration > 0
}

// IsEmptyBucket reports whether s is what burning lava leaves.
func IsEmptyBucket(s item.Stack) bool {
	b, ok := s.Item().(item.Bucket)
	return ok && b.Empty()
}
