package vehicle_test

import (
	"slices"
	"testing"
	"testing/synctest"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/locomotive"
	"github.com/go-gl/mathgl/mgl64"
)

func TestArrowBreaksALitLocomotive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := testkit.Open(t, testkit.NewTrains(t), world.Config{}, "")
		train := w.Train(w.Wall(w.Lay("E5"))[4], cart.Minecart)
		w.Await("the train to stand", func(*world.Tx) bool { return train.Summary().Status == locomotive.Blocked })
		loco := train.Locomotive()
		w.Player(mgl64.Vec3{0, 70, 0}, world.GameModeCreative).Do(func(tx *world.Tx, p *player.Player) {
			opts := world.EntitySpawnOpts{Position: loco.Position().Add(mgl64.Vec3{0, 0.4, 2}), Velocity: mgl64.Vec3{0, 0, -3}}
			tx.AddEntity(entity.NewArrow(opts, p))
		})
		w.Await("the locomotive to break", func(tx *world.Tx) bool { return len(w.Trains.List(tx)) == 0 })
	})
}

func TestBlowLeavesTheWorldsListsAloneUntilItIsOver(t *testing.T) {
	for name, blow := range map[string]func(c *cart.Cart){
		"hit":  func(c *cart.Cart) { c.Hurt(5, entity.VoidDamageSource{}) },
		"lava": func(c *cart.Cart) { c.Hurt(5, block.LavaDamageSource{}) },
	} {
		w := testkit.NewWorld(t)
		loco := w.Train(w.Lay("E9")[5], cart.Chest).Locomotive()
		w.Do(func(tx *world.Tx) {
			entities, viewers := len(slices.Collect(tx.Entities())), len(tx.Viewers(loco.Position()))
			blow(loco)
			if !loco.Dead() || len(slices.Collect(tx.Entities())) != entities || len(tx.Viewers(loco.Position())) != viewers {
				t.Errorf("%s: the cart is dead: %v, or the world's lists changed under the blow", name, loco.Dead())
			}
		})
		w.Do(func(tx *world.Tx) {
			if items := testkit.ItemsAmong(tx.Entities()); items != 1 || len(w.Trains.Carts(tx)) != 1 {
				t.Errorf("%s: %d items and %d carts are left, want one of each", name, items, len(w.Trains.Carts(tx)))
			}
		})
	}
}
