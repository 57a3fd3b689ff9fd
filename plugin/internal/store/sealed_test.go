package store_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

func TestUnknownCargoOutlivesItsCart(t *testing.T) {
	for name, wreck := range map[string]func(*world.Tx, *cart.Cart){
		"broken":  func(_ *world.Tx, c *cart.Cart) { c.Hurt(5, entity.VoidDamageSource{}) },
		"removed": func(tx *world.Tx, c *cart.Cart) { c.Remove(tx) },
	} {
		t.Run(name, func(t *testing.T) {
			f := vanillaFolder(t)
			w := f.Open()
			w.Block(testkit.Origin)
			w.Do(func(tx *world.Tx) { wreck(tx, w.Trains.Carts(tx)[0]) })

			// The drops are saved with their chunk.
			w = f.Restart()
			w.Block(testkit.Origin)
			w.Player(testkit.Spawn.Vec3Middle(), world.GameModeSurvival).Do(func(tx *world.Tx, p *player.Player) {
				for e := range tx.Entities() {
					if e.H().Type() != entity.ItemType {
						continue
					}
					if s := e.(*entity.Ent).Behaviour().(*entity.ItemBehaviour).Item(); s.Item() == cart.Chest.Item() {
						p.SetHeldItems(s, s.Grow(-1))
					}
				}
				p.UseItemOnBlock(testkit.Origin, cube.FaceUp, mgl64.Vec3{})
				tx.RemoveEntity(p)
			})

			w = f.Restart()
			w.Block(testkit.Origin)
			w.Do(func(tx *world.Tx) {
				carts := w.Trains.Carts(tx)
				if len(carts) != 1 {
					t.Errorf("there are %d carts, want the one placed again", len(carts))
				} else if s := testkit.Vehicle(carts[0]).State(); len(s.Sealed) != 1 || s.Sealed[0]["Name"] != "addon:gadget" || s.Sealed[0]["Count"] != byte(1) || s.Cargo != nil {
					t.Errorf("the cart is %+v", s)
				}
			})
		})
	}
}
