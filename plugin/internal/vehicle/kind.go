package vehicle

import (
	"strings"

	"github.com/dragonfly-trains/trains/plugin/internal/wire"
)

// Kind is one of the six sorts of minecart.
type Kind uint8

// The kinds of cart.
const (
	Minecart Kind = iota
	Chest
	Hopper
	TNT
	Furnace
	Dispenser
)

// kinds describes each Kind. The identifier serves both its entity and its item.
var kinds = [...]struct {
	name, identifier string
	model            wire.Model
}{
	Minecart:  {"minecart", "minecraft:minecart", wire.Model{}},
	Chest:     {"chest", "minecraft:chest_minecart", wire.Model{Slots: 27}},
	Hopper:    {"hopper", "minecraft:hopper_minecart", wire.Model{Slots: 5, Hopper: true}},
	TNT:       {"TNT", "minecraft:tnt_minecart", wire.Model{}},
	Furnace:   {"furnace", "trains:furnace_minecart", wire.Model{}},
	Dispenser: {"dispenser", "trains:dispenser_minecart", wire.Model{Slots: 9}},
}

// newBehaviour returns the behaviour of the cart that s describes.
func newBehaviour(s *State) behaviour {
	switch s.Kind {
	case Chest:
		return newContainer(s, nil)
	case Hopper:
		return newHopper(s)
	case TNT:
		return &tnt{fuse: s.Fuse}
	case Furnace:
		return &furnace{}
	case Dispenser:
		return &dispenser{container: newContainer(s, nil), right: s.Right}
	}
	return &rideable{}
}

// Kinds returns every Kind.
func Kinds() []Kind { return []Kind{Minecart, Chest, Hopper, TNT, Furnace, Dispenser} }

// KindOf returns the Kind with the identifier given.
func KindOf(identifier string) (Kind, bool) {
	for k := range kinds {
		if kinds[k].identifier == identifier {
			return Kind(k), true
		}
	}
	return 0, false
}

// String returns a short name for k, such as "chest".
func (k Kind) String() string { return kinds[k].name }

// Identifier returns the name of k's entity and item, such as "minecraft:minecart".
func (k Kind) Identifier() string { return kinds[k].identifier }

// Slots returns the size of the inventory that a cart of kind k has, or 0.
func (k Kind) Slots() int { return kinds[k].model.Slots }

// Vanilla reports whether Bedrock has an entity and an item for k.
func (k Kind) Vanilla() bool { return strings.HasPrefix(k.Identifier(), "minecraft:") }
