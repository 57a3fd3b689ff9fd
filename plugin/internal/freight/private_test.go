package freight_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/google/uuid"
)

// openFor makes the train a player's, and leaves it open.
func (y *yard) openFor(id uuid.UUID) {
	y.lockFor(id)
	y.folder.Must(testkit.Vehicle(y.train.Locomotive()).SetLocked(owner.Actor{ID: id}, false))
}

func TestPrivateHopperFillsNoStrangerHoweverTheyCome(t *testing.T) {
	// Each of these brings a container cart past a loader that is six rails beyond the sign.
	for name, come := range map[string]func(y *yard) *cart.Cart{
		"a stranger's moving train": func(y *yard) *cart.Cart { y.openFor(uuid.UUID{7}); return y.train.Trailers()[1] },
		"nobody's moving train":     func(y *yard) *cart.Cart { return y.train.Trailers()[1] },
		"a loose cart":              func(y *yard) *cart.Cart { y.Do(y.train.Stop); return y.Cart(cart.Chest, y.track[yardRail+6]) },
	} {
		for _, sign := range []string{"Yard\n2", "Yard\n1 public", ""} {
			y := newYard(t, chests(1))
			placer := uuid.UUID{8}
			if sign != "" {
				placer = y.writeSign(sign)
			}
			hopper := y.track[yardRail+6].Pos().Side(cube.FaceNorth)
			y.Container(hopper, testkit.Hopper(cube.FaceSouth), ore(64))
			y.placedBy(hopper, placer)
			c := come(y)
			y.Step(140)
			if loaded := !c.Inventory().Empty(); loaded == (sign == "Yard\n2") {
				t.Errorf("%s, at the sign %q: loaded is %v", name, sign, loaded)
			}
		}
	}
}

func TestOwnSignGivesNoRightToAnothersLoader(t *testing.T) {
	for name, c := range map[string]struct {
		// station is the placer's own sign, if they have one.
		station                           string
		trustsPlacer, placerTrusts, loads bool
	}{
		"a bare loader":                      {},
		"a private station's":                {station: "Mine"},
		"one whose placer the writer trusts": {station: "Mine", trustsPlacer: true},
		"a friend's":                         {station: "Mine", placerTrusts: true, loads: true},
		"one that a friend built for them":   {trustsPlacer: true, loads: true},
	} {
		y := newYard(t, chests(1))
		writer, placer := y.writeSign("Yard\npublic"), uuid.UUID{8}
		if c.station != "" {
			y.sign = y.track[yardRail-8].Pos().Side(cube.FaceSouth)
			placer = y.writeSign(c.station)
		}
		y.placedBy(loader(y.World, y.track[yardRail], ore(64)).pos, placer)
		owners := testkit.Vehicle(y.train.Locomotive()).Registry().Owners()
		if c.trustsPlacer {
			y.folder.Must(owners.Trust(writer, placer))
		}
		if c.placerTrusts {
			y.folder.Must(owners.Trust(placer, writer))
		}
		y.openFor(writer)
		y.call("load")
		y.Step(40)
		if loaded := !y.cargo(1).Empty(); loaded != c.loads {
			t.Errorf("from %s: loaded is %v", name, loaded)
		}
	}
}
