package freight_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/owner"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/internal/vehicle"
	"github.com/dragonfly-trains/trains/plugin/internal/wire"
	"github.com/google/uuid"
)

// writeSign has a new player write the sign of Yard, and returns them.
func (y *yard) writeSign(text string) (writer uuid.UUID) {
	p := y.Player(testkit.At(0, 1, 5).Vec3(), world.GameModeCreative)
	p.Edit(wire.Edit{Kind: wire.Write, Pos: y.sign}, func() { y.StandSign(y.sign, testkit.Sign("[station]\n"+text)) })
	return p.UUID()
}

// lockFor makes the train a player's, and locks it.
func (y *yard) lockFor(id uuid.UUID) {
	y.Do(func(*world.Tx) { testkit.Vehicle(y.train.Locomotive()).TimetableGiven(owner.Actor{ID: id}) })
}

func (y *yard) placedBy(hopper cube.Pos, id uuid.UUID) {
	y.Do(func(tx *world.Tx) { vehicle.Enter(tx).Carts.Hoppers.Place(hopper, id) })
}

func TestWhoMayLoad(t *testing.T) {
	stranger := uuid.UUID{7}
	start := func(sign string, own bool) (*yard, uuid.UUID) {
		y := newYard(t, chests(1))
		writer := y.writeSign(sign)
		y.placedBy(loader(y.World, y.track[yardRail], ore(64)).pos, writer)
		if own {
			y.lockFor(writer)
		} else {
			y.lockFor(stranger)
		}
		y.call("load")
		return y, writer
	}
	loads := func(who string, y *yard) {
		t.Helper()
		y.leaves(100)
		y.want(who, y.cargo(1).Items(), ore(64))
	}

	y, _ := start("Yard", true)
	loads("the writer's train", y)
	y, _ = start("Yard\npublic", false)
	loads("a stranger's train at a public station", y)

	y, writer := start("Yard", false)
	y.waits(`waiting for the sign's writer to trust its owner, or to add "public"`)
	y.want("a stranger's train", y.cargo(1).Items())
	y.folder.Must(testkit.Vehicle(y.train.Locomotive()).Registry().Owners().Trust(writer, stranger))
	loads("a friend's train", y)
}

func TestLockedTrainUnloadsOnlyIntoHoppersOfItsOwnerOrTheStation(t *testing.T) {
	y := newYard(t, chests(1))
	y.fill(1, ore(640))
	writer := y.writeSign("Yard")
	y.lockFor(uuid.UUID{7})
	thief := unloader(y.World, y.track[yardRail])
	y.placedBy(thief.pos, uuid.UUID{9})
	y.call("unload")
	y.waits("waiting for a hopper that is not a stranger's")

	store := unloader(y.World, y.track[yardRail-2])
	y.placedBy(store.pos, writer)
	y.leaves(200)
	y.want("the stranger's chest", thief.items())
	y.want("the store", store.items(), ore(640))
}

func TestWhoMayLoadAPlainTrain(t *testing.T) {
	for name, c := range map[string]struct {
		sign                  string
		owned, trusted, loads bool
	}{
		"a stranger's":            {sign: "Yard\n5", owned: true},
		"a friend's":              {sign: "Yard\n5", owned: true, trusted: true, loads: true},
		"a stranger's, if public": {sign: "Yard\n5 public", owned: true, loads: true},
		"nobody's":                {sign: "Yard\n5"},
	} {
		for _, feeder := range []string{"hopper", "chest overhead"} {
			y, stranger := newYard(t, []cart.Kind{cart.Chest, cart.Minecart, cart.Minecart, cart.Hopper}), uuid.UUID{7}
			writer := y.writeSign(c.sign)
			if c.owned {
				y.lockFor(stranger)
			}
			if c.trusted {
				y.folder.Must(testkit.Vehicle(y.train.Locomotive()).Registry().Owners().Trust(writer, stranger))
			}
			y.Until(400, func() bool { return y.train.Summary().Station == "Yard" })
			if rail := y.track[yardRail-6]; feeder == "hopper" {
				y.Container(rail.Pos().Side(cube.FaceNorth), testkit.Hopper(cube.FaceSouth), ore(64))
			} else {
				y.Container(rail.Pos().Side(cube.FaceUp), block.NewChest(), ore(64))
			}
			y.Step(40)
			if loaded := !y.cargo(3).Empty(); loaded != c.loads {
				t.Errorf("%s train, from a %s: loaded is %v", name, feeder, loaded)
			}
		}
	}
}
