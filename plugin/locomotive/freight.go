package locomotive

import (
	"strings"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
)

// Transfer is items that are about to pass between a routed train and a hopper at its stop.
type Transfer struct {
	Station string
	Hopper  cube.Pos
	Stack   item.Stack
	// Loading is set if they go into the train.
	Loading bool
}

// Holdup is what keeps a routed train from finishing a load, unload or fuel step. The zero
// Holdup is none.
type Holdup struct {
	Kind HoldupKind
	// Item is the item that the step names, such as "minecraft:coal", or empty for any.
	Item string
}

// HoldupKind is a kind of Holdup.
type HoldupKind uint8

const (
	// NoHoldup means that the train is getting on.
	NoHoldup HoldupKind = iota
	// NoCargo means that it is to leave full, and no more comes.
	NoCargo
	// NoRoom means that it is to give all, and no more goes.
	NoRoom
	// NoFuel means that its tender has none, and none comes.
	NoFuel
	// NoLoader means that no hopper points into a rail under it.
	NoLoader
	// NoUnloader means that there is no hopper below a rail under it.
	NoUnloader
	// HoppersLocked means that redstone locks every hopper that could serve it.
	HoppersLocked
	// HopperForeign means that it is locked, and the hoppers there are a stranger's.
	HopperForeign
	// NotTrusted means that the station's writer does not let it load.
	NotTrusted
	// Vetoed means that the host cancels its transfers.
	Vetoed
	// NoLand means that the land at its stop is not loaded.
	NoLand
)

// Err returns h in words, or nil for no holdup.
func (h Holdup) Err() error {
	cargo := lang.AnyCargo
	if h.Item != "" {
		cargo = lang.Verbatim(h.Item[strings.IndexByte(h.Item, ':')+1:])
	}
	switch h.Kind {
	case NoCargo:
		return lang.AwaitsCargo(cargo).Err()
	case NoRoom:
		return lang.AwaitsRoom(cargo).Err()
	case NoFuel:
		return lang.AwaitsFuel.Err()
	case NoLoader:
		return lang.AwaitsLoader.Err()
	case NoUnloader:
		return lang.AwaitsUnloader.Err()
	case HoppersLocked:
		return lang.AwaitsUnlocking.Err()
	case HopperForeign:
		return lang.AwaitsOwnHopper.Err()
	case NotTrusted:
		return lang.AwaitsTrust.Err()
	case Vetoed:
		return lang.AwaitsHost.Err()
	case NoLand:
		return lang.AwaitsLand.Err()
	}
	return nil
}
