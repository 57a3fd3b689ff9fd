package cart_test

import (
	"math"
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/inventory"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

func coal(n int) item.Stack { return item.NewStack(item.Coal{}, n) }

// reckless lets trains run into each other.
func reckless(s *config.Settings) { s.Railway.KeepDistance = false }

// at returns the cell that is so far east, up and south of the start of the track.
func at(x, y, z int) cube.Pos { return testkit.Origin.Add(cube.Pos{x, y, z}) }

// fill sets every block between two corners.
func fill(w *testkit.World, from, to cube.Pos, b world.Block) {
	w.Do(func(tx *world.Tx) {
		for pos := range cube.Range3D(from, to) {
			tx.SetBlock(pos, b, terrain.Quiet)
		}
	})
}

func cartsOf(w *testkit.World) (carts []*cart.Cart) {
	w.Do(func(tx *world.Tx) { carts = w.Trains.Carts(tx) })
	return carts
}

// stock puts stacks in the first slots of c.
func stock(w *testkit.World, c *cart.Cart, stacks ...item.Stack) {
	w.Do(func(*world.Tx) {
		for slot, s := range stacks {
			_ = c.Inventory().SetItem(slot, s)
		}
	})
}

func teleport(w *testkit.World, c *cart.Cart, pos mgl64.Vec3) {
	w.Do(func(tx *world.Tx) { c.Teleport(tx, pos) })
}

// seat adds a survival player who rides c.
func seat(t *testing.T, w *testkit.World, c *cart.Cart) testkit.Player {
	t.Helper()
	rider := w.Player(c.Position(), world.GameModeSurvival)
	rider.Do(func(_ *world.Tx, p *player.Player) { testkit.Click(c, p) })
	if c.Rider() == nil {
		t.Fatal("the player did not get in")
	}
	return rider
}

// entities returns the entities of one type. Only their data may be read.
func entities(w *testkit.World, typ world.EntityType) (found []*entity.Ent) {
	w.Do(func(tx *world.Tx) {
		for e := range tx.Entities() {
			if e.H().Type() == typ {
				found = append(found, e.(*entity.Ent))
			}
		}
	})
	return found
}

// dropped returns the stacks that lie in w.
func dropped(w *testkit.World) (stacks []item.Stack) {
	for _, e := range entities(w, entity.ItemType) {
		stacks = append(stacks, e.Behaviour().(*entity.ItemBehaviour).Item())
	}
	return stacks
}

// count returns how many of it the stacks hold.
func count(stacks []item.Stack, it world.Item) (n int) {
	want, _ := it.EncodeItem()
	for _, s := range stacks {
		if name, _ := s.Item().EncodeItem(); name == want {
			n += s.Count()
		}
	}
	return n
}

func coalIn(inv *inventory.Inventory) int { return count(inv.Items(), item.Coal{}) }

func near(a, b float64) bool { return math.Abs(a-b) < 0.001 }
