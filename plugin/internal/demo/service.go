package demo

import (
	"fmt"
	"slices"
	"time"

	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
)

// firstFuel starts a train off. Its tender does the rest.
const firstFuel = 10 * time.Minute

// service is one of the demo's trains.
type service struct {
	name string
	from station
	// Behind its tender come so many carts of a kind.
	carts int
	kind  cart.Kind
	// timetable is empty for the plain train.
	timetable string
}

var services = []service{
	{"Copper Comet", quarry, 6, cart.Minecart, ""},
	{"Coast Express", harbour, 4, cart.Minecart, "Central; Summit; Central; Harbour"},
	{"Highlander", summit, 3, cart.Minecart, "Millbrook; Eastfield; Central; Eastfield; Millbrook; Summit"},
	{"Forester", pinewood, 3, cart.Minecart, "Orchard; Westgate; Orchard; Pinewood"},
	{"Seagull", westgate, 2, cart.Minecart, "Harbour; Westgate; Central; Westgate"},
	{"Bluebell", millbrook, 2, cart.Minecart, "Eastfield; Central; Orchard; Central; Millbrook"},
	{"Iron Mule", oldMine, 3, cart.Chest, "Old Mine: load raw_iron; Foundry: unload"},
}

// ember starts in the Nether.
var ember = service{"Ember", fortress, 2, cart.Minecart, "Gatehouse; Eastfield; Gatehouse; Fortress"}

// ours reports whether t is one of the demo's trains.
func ours(t *locomotive.Train) bool {
	name := t.Summary().Name
	return name == ember.name || slices.ContainsFunc(services, func(s service) bool { return s.name == name })
}

// place places the train of s, as long as the settings allow, and returns its ID.
func (s service) place(tx *world.Tx, trains *plugin.Trains) (int64, error) {
	var trailers []cart.Kind
	if settings := trains.Settings().Trains; settings.Enabled {
		trailers = append([]cart.Kind{cart.Chest}, slices.Repeat([]cart.Kind{s.kind}, s.carts)...)
		trailers = trailers[:min(len(trailers), settings.MaxTrailers)]
	}
	t, err := trains.SpawnTrain(tx, s.from.stop, s.from.heading, trailers...)
	if err != nil {
		return 0, fmt.Errorf("place the demo's train at %s: %w", s.from.name, err)
	}
	t.Locomotive().SetNameTag(s.name)
	return t.ID(), nil
}

// bunker tops up the tender of t with coal.
func bunker(t *locomotive.Train) {
	coal, carts := item.NewStack(item.Coal{}, 64), t.Carts()
	if len(carts) == 1 || carts[1].Kind() != cart.Chest || t.Fire().Fuel == 0 {
		return
	}
	if tender := carts[1].Inventory(); !tender.ContainsItem(coal.Grow(-coal.Count() / 2)) {
		// A tender that a player has filled with something else goes without.
		_, _ = tender.AddItem(coal)
	}
}
