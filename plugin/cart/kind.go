package cart

import (
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
)

// Kind is one of the six sorts of minecart.
type Kind vehicle.Kind

// The kinds of cart.
const (
	Minecart  = Kind(vehicle.Minecart)
	Chest     = Kind(vehicle.Chest)
	Hopper    = Kind(vehicle.Hopper)
	TNT       = Kind(vehicle.TNT)
	Furnace   = Kind(vehicle.Furnace)
	Dispenser = Kind(vehicle.Dispenser)
)

// Kinds returns every Kind.
func Kinds() (kinds []Kind) {
	for _, k := range vehicle.Kinds() {
		kinds = append(kinds, Kind(k))
	}
	return kinds
}

// String returns a short name for k, such as "chest".
func (k Kind) String() string { return vehicle.Kind(k).String() }

// Identifier returns the name of k's entity and item, such as "minecraft:minecart".
func (k Kind) Identifier() string { return vehicle.Kind(k).Identifier() }

// Item returns the item that places a cart of kind k.
func (k Kind) Item() world.Item { return vehicle.Kind(k).Item() }
