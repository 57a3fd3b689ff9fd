package vehicle_test

import (
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/go-gl/mathgl/mgl64"
)

// placer is a player who is about to use a stack on a block.
type placer struct {
	mode    world.GameMode
	yaw     float64
	handler player.Handler
}

// use returns the number of items that are left.
func (pl placer) use(w *testkit.World, s item.Stack, on cube.Pos) (left int) {
	w.Player(on.Vec3Middle().Add(mgl64.Vec3{0, 0, 2}), pl.mode).Do(func(_ *world.Tx, p *player.Player) {
		p.Move(mgl64.Vec3{}, pl.yaw, 0)
		p.Handle(pl.handler)
		p.SetHeldItems(s, item.Stack{})
		p.UseItemOnBlock(on, cube.FaceUp, mgl64.Vec3{0.9, 0, 0.1})
		held, _ := p.HeldItems()
		left = held.Count()
	})
	return left
}

// claim is a host's handler that protects everything.
type claim struct{ player.NopHandler }

func (claim) HandleItemUseOnBlock(ctx *player.Context, _ cube.Pos, _ cube.Face, _ mgl64.Vec3) {
	ctx.Cancel()
}

func (claim) HandleAttackEntity(ctx *player.Context, _ world.Entity, _, _ *float64, _ *bool) {
	ctx.Cancel()
}

func TestPlacedCartIsCentredAndFacesAlongTheRail(t *testing.T) {
	for i, tc := range []struct {
		track string
		yaw   float64
		want  cube.Direction
	}{
		{"E3", -90, cube.East}, {"E3", 90, cube.West}, {"E3", -10, cube.East},
		{"S3", 0, cube.South}, {"S3", 100, cube.North}, {"E1 U1 E1", 170, cube.West},
	} {
		w, kind := testkit.NewWorld(t), cart.Kinds()[i]
		pos := w.Lay(tc.track)[1].Pos()
		left := placer{mode: world.GameModeSurvival, yaw: tc.yaw}.use(w, item.NewStack(kind.Item(), 1), pos)
		carts := w.Carts()
		if len(carts) != 1 || left != 0 {
			t.Fatalf("%v: %d carts placed and %d items left", kind, len(carts), left)
		}
		c := carts[0]
		if p, centre := c.Position(), pos.Vec3Middle(); c.Kind() != kind || !testkit.Near(p.X(), centre.X()) || !testkit.Near(p.Z(), centre.Z()) {
			t.Errorf("%v: placed a %v at %v, want it at %v", kind, c.Kind(), p, centre)
		}
		if got := c.Rotation().Direction(); got != tc.want {
			t.Errorf("%q with a yaw of %v: faces %v, want %v", tc.track, tc.yaw, got, tc.want)
		}
	}
}

func TestPlacingConditions(t *testing.T) {
	survivor := placer{mode: world.GameModeSurvival}
	perChunk := func(s *config.Settings) { s.Carts.MaxPerChunk = 1 }
	perWorld := func(s *config.Settings) { s.Carts.MaxPerWorld = 1 }
	// A cart stands on the first rail, and the ninth is in the next chunk.
	for name, tc := range map[string]struct {
		placer
		on           cube.Pos
		opts         []testkit.Option
		placed, left int
	}{
		"next to a cart":  {survivor, testkit.At(1, 0, 0), nil, 1, 0},
		"on a cart":       {survivor, testkit.At(0, 0, 0), nil, 0, 1},
		"on stone":        {survivor, testkit.At(3, -1, 0), nil, 0, 1},
		"creative":        {placer{mode: world.GameModeCreative}, testkit.At(3, 0, 0), nil, 1, 1},
		"adventure":       {placer{mode: world.GameModeAdventure}, testkit.At(3, 0, 0), nil, 0, 1},
		"spectator":       {placer{mode: world.GameModeSpectator}, testkit.At(3, 0, 0), nil, 0, 1},
		"claimed land":    {placer{mode: world.GameModeSurvival, handler: claim{}}, testkit.At(3, 0, 0), nil, 0, 1},
		"full chunk":      {survivor, testkit.At(7, 0, 0), []testkit.Option{perChunk}, 0, 1},
		"the chunk after": {survivor, testkit.At(8, 0, 0), []testkit.Option{perChunk}, 1, 0},
		"full world":      {survivor, testkit.At(8, 0, 0), []testkit.Option{perWorld}, 0, 1},
	} {
		w := testkit.NewWorld(t, tc.opts...)
		w.Cart(cart.Minecart, w.Lay("E10")[0])
		left := tc.use(w, item.NewStack(cart.Chest.Item(), 1), tc.on)
		if placed := len(w.Carts()) - 1; placed != tc.placed || left != tc.left {
			t.Errorf("%s: %d placed and %d left, want %d and %d", name, placed, left, tc.placed, tc.left)
		}
	}
}

func TestNameSurvivesPlacingAndBreaking(t *testing.T) {
	w := testkit.NewWorld(t)
	named := item.NewStack(cart.Furnace.Item(), 1).WithCustomName("Rocket")
	placer{mode: world.GameModeSurvival}.use(w, named, w.Lay("E3")[1].Pos())
	c := w.Carts()[0]
	if c.NameTag() != "Rocket" {
		t.Errorf("the cart is named %q", c.NameTag())
	}
	w.Do(func(*world.Tx) { c.Hurt(5, block.FireDamageSource{}) })
	if got := w.Dropped(); len(got) != 1 || !got[0].Equal(named) {
		t.Errorf("dropped %v, want %v", got, named)
	}
}
