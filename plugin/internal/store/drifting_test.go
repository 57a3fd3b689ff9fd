package store_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/entity"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

// Dragonfly counts neither chunk as changed when an entity goes from one to the other.
func TestDropThatDriftsIntoAnotherChunkIsSavedOnce(t *testing.T) {
	from, to := cube.Pos{15, 64, 8}, cube.Pos{16, 64, 8}
	for name, changed := range map[string]cube.Pos{"the chunk left": from, "the chunk entered": to} {
		t.Run("a block changes in "+name, func(t *testing.T) {
			f := testkit.NewFolder(t)
			load := func(w *testkit.World) *testkit.World {
				w.Block(from)
				w.Block(to)
				return w
			}
			load(f.Open()).Do(func(tx *world.Tx) {
				opts := world.EntitySpawnOpts{Position: from.Vec3Centre(), Velocity: mgl64.Vec3{0.3}}
				tx.AddEntity(entity.NewItem(opts, item.NewStack(item.Diamond{}, 5)))
			})

			w := load(f.Restart())
			w.Step(5)
			w.Set(changed.Add(cube.Pos{0, 10}), block.Stone{})

			load(f.Restart()).Do(func(tx *world.Tx) {
				if n := testkit.ItemsAmong(tx.Entities()); n != 5 {
					t.Errorf("5 diamonds became %d", n)
				}
			})
		})
	}
}
