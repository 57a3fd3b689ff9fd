package vehicle_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/internal/terrain"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

// riddenCart returns an eastbound cart at Origin, on the only rail, with a player in it.
func riddenCart(t *testing.T) (*testkit.World, *cart.Cart, testkit.Player) {
	w := testkit.NewWorld(t)
	c := w.Cart(cart.Minecart, w.Lay("E1")[0])
	rider := w.Player(c.Position().Add(mgl64.Vec3{0, 0, 2}), world.GameModeSurvival)
	rider.Do(func(_ *world.Tx, p *player.Player) {
		if !c.Board(p) {
			t.Fatal("the player could not board")
		}
	})
	return w, c, rider
}

func TestWhereRidersGetOff(t *testing.T) {
	type blocks = map[cube.Pos]world.Block
	stone, right, left, behind := block.Stone{}, cube.Pos{0, -1, 1}, cube.Pos{0, -1, -1}, cube.Pos{-1, -1, 0}
	for name, test := range map[string]struct {
		// Both are measured from the middle of the floor of the cart's cell.
		blocks blocks
		want   mgl64.Vec3
	}{
		"to the right first":   {blocks{right: stone, left: stone, behind: stone}, mgl64.Vec3{0, 0, 1}},
		"level before higher":  {blocks{{0, 0, 1}: stone, behind: stone}, mgl64.Vec3{-1, 0, 0}},
		"higher before lower":  {blocks{{0, -2, 1}: stone, {0, 0, -1}: stone}, mgl64.Vec3{0, 1, -1}},
		"lower":                {blocks{{0, -2, 1}: stone}, mgl64.Vec3{0, -1, 1}},
		"on a slab":            {blocks{{0, 0, 1}: block.Slab{Block: stone}}, mgl64.Vec3{0, 0.5, 1}},
		"not under a beam":     {blocks{right: stone, {0, 1, 1}: stone, left: stone}, mgl64.Vec3{0, 0, -1}},
		"not in a fence":       {blocks{right: stone, {0, 0, 1}: block.WoodFence{}, left: stone}, mgl64.Vec3{0, 0, -1}},
		"not in lava":          {blocks{right: stone, {0, 0, 1}: block.Lava{Still: true, Depth: 8}, left: stone}, mgl64.Vec3{0, 0, -1}},
		"not in fire":          {blocks{right: stone, {0, 0, 1}: block.Fire{}, left: stone}, mgl64.Vec3{0, 0, -1}},
		"not on a campfire":    {blocks{right: stone, {0, 0, 1}: block.Campfire{}, left: stone}, mgl64.Vec3{0, 0, -1}},
		"not on magma":         {blocks{right: block.Magma{}, left: stone}, mgl64.Vec3{0, 0, -1}},
		"not on a cactus":      {blocks{right: block.Cactus{}, left: stone}, mgl64.Vec3{0, 0, -1}},
		"on top, over a void":  {nil, mgl64.Vec3{0, 0.0625 + 0.7, 0}},
		"in it, under a roof":  {blocks{{0, 2, 0}: stone}, mgl64.Vec3{0, 0.0625, 0}},
		"along a narrow shaft": {blocks{{0, 0, 1}: stone, {0, 1, 1}: stone, {0, 0, -1}: stone, {0, 1, -1}: stone, {-1, 2, 0}: stone, behind: stone}, mgl64.Vec3{-1, 0, 0}},
	} {
		w, c, rider := riddenCart(t)
		rider.Do(func(tx *world.Tx, p *player.Player) {
			for offset, b := range test.blocks {
				tx.SetBlock(testkit.Origin.Add(offset), b, terrain.Quiet)
			}
			testkit.Leave(c, p)
			if got := p.Position().Sub(testkit.Origin.Vec3Middle()); got.Sub(test.want).Len() > 1e-6 {
				t.Errorf("%s: the rider got off at %v, want %v", name, got, test.want)
			}
		})
		_ = w.Close()
	}
}

func TestRidersAreNeverDraggedFar(t *testing.T) {
	w, c, rider := riddenCart(t)
	far := w.LayAt(cube.Pos{400, 64, 400}, "E1")[0].Pos()
	w.Do(func(tx *world.Tx) { c.Teleport(tx, far.Vec3Middle()) })
	w.Step(1)
	rider.Do(func(tx *world.Tx, p *player.Player) {
		if _, loaded := tx.BlockLoaded(cube.Pos{200, 64, 200}); loaded || c.Rider() != nil {
			t.Errorf("the cart has the rider %v, and the land on the way is loaded: %v", c.Rider(), loaded)
		}
		p.Teleport(testkit.Origin.Vec3Middle())
		if c.Board(p) || p.Position() != testkit.Origin.Vec3Middle() {
			t.Errorf("boarding from afar took the player to %v", p.Position())
		}
	})
}

func TestTeleportBackToThePlatformEndsTheRide(t *testing.T) {
	w, c, rider := riddenCart(t)
	w.Step(1)
	rider.Do(func(_ *world.Tx, p *player.Player) { p.Teleport(c.Position().Add(mgl64.Vec3{0, 0, 2})) })
	w.Step(1)
	if c.Rider() != nil {
		t.Error("the player is still seated")
	}
}
