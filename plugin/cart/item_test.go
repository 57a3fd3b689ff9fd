package cart_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/block/cube"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/recipe"
	"github.com/df-mc/dragonfly/server/player"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/cart"
	"github.com/dragonfly-trains/trains/plugin/config"
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/rail"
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
		carts := cartsOf(w)
		if len(carts) != 1 || left != 0 {
			t.Fatalf("%v: %d carts placed and %d items left", kind, len(carts), left)
		}
		c := carts[0]
		if p, centre := c.Position(), pos.Vec3Middle(); c.Kind() != kind || !near(p.X(), centre.X()) || !near(p.Z(), centre.Z()) {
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
		"next to a cart":  {survivor, at(1, 0, 0), nil, 1, 0},
		"on a cart":       {survivor, at(0, 0, 0), nil, 0, 1},
		"on stone":        {survivor, at(3, -1, 0), nil, 0, 1},
		"creative":        {placer{mode: world.GameModeCreative}, at(3, 0, 0), nil, 1, 1},
		"adventure":       {placer{mode: world.GameModeAdventure}, at(3, 0, 0), nil, 0, 1},
		"spectator":       {placer{mode: world.GameModeSpectator}, at(3, 0, 0), nil, 0, 1},
		"claimed land":    {placer{mode: world.GameModeSurvival, handler: claim{}}, at(3, 0, 0), nil, 0, 1},
		"full chunk":      {survivor, at(7, 0, 0), []testkit.Option{perChunk}, 0, 1},
		"the chunk after": {survivor, at(8, 0, 0), []testkit.Option{perChunk}, 1, 0},
		"full world":      {survivor, at(8, 0, 0), []testkit.Option{perWorld}, 0, 1},
	} {
		w := testkit.NewWorld(t, tc.opts...)
		w.Cart(cart.Minecart, w.Lay("E10")[0])
		left := tc.use(w, item.NewStack(cart.Chest.Item(), 1), tc.on)
		if placed := len(cartsOf(w)) - 1; placed != tc.placed || left != tc.left {
			t.Errorf("%s: %d placed and %d left, want %d and %d", name, placed, left, tc.placed, tc.left)
		}
	}
}

func TestCartUsedOffTheRailsGivesAHint(t *testing.T) {
	s := testkit.NewServer(t)
	w, alex := s.Overworld, s.Join("Alex")
	track := w.Lay("E3")
	ground, ore, lever := at(0, -1, 1), at(1, 0, 1), at(2, 0, 1)
	w.Set(ground, block.Grass{})
	w.Set(ore, block.RedstoneOre{})
	w.Set(lever.Side(cube.FaceDown), block.Stone{})
	w.Set(lever, block.Lever{Facing: cube.FaceUp})
	alex.Do(func(_ *world.Tx, p *player.Player) { p.SetHeldItems(item.NewStack(cart.Chest.Item(), 1), item.Stack{}) })
	alex.Must(alex.Sync(testkit.Context(t)))

	doubleClick := func(pos cube.Pos) []bot.Message {
		alex.Forget()
		for range 2 {
			alex.Must(alex.UseOn(testkit.Context(t), pos, cube.FaceUp))
		}
		return alex.View().Messages
	}
	for _, pos := range []cube.Pos{track[0].Pos(), ore, lever} {
		if got := doubleClick(pos); len(got) > 0 {
			t.Errorf("clicks on %T were answered with %v", w.Block(pos), got)
		}
	}
	if n := len(cartsOf(w)); n != 1 {
		t.Errorf("%d carts were placed, want 1", n)
	}
	if got, want := slices.Compact(doubleClick(ground)), []bot.Message{{Place: bot.Tip, Text: "Place it on a rail"}}; !slices.Equal(got, want) {
		t.Errorf("clicks on grass were answered with %v, want %v", got, want)
	}
}

func TestNameSurvivesPlacingAndBreaking(t *testing.T) {
	w := testkit.NewWorld(t)
	named := item.NewStack(cart.Furnace.Item(), 1).WithCustomName("Rocket")
	placer{mode: world.GameModeSurvival}.use(w, named, w.Lay("E3")[1].Pos())
	c := cartsOf(w)[0]
	if c.NameTag() != "Rocket" {
		t.Errorf("the cart is named %q", c.NameTag())
	}
	w.Do(func(*world.Tx) { c.Hurt(5, block.FireDamageSource{}) })
	if got := dropped(w); len(got) != 1 || !got[0].Equal(named) {
		t.Errorf("dropped %v, want %v", got, named)
	}
}

func TestEveryItemCanBeMadeFromRawMaterials(t *testing.T) {
	// Dragonfly registers its own recipes only when a server is built.
	testkit.NewServer(t).Close()

	// What can be mined, felled or smelted. A bow is made of string, which comes from cobwebs.
	have := map[string]bool{}
	for _, name := range []string{"iron_ingot", "gold_ingot", "redstone", "stone", "cobblestone", "oak_planks", "sand", "gunpowder", "string"} {
		have["minecraft:"+name] = true
	}
	nameOf := func(it world.Item) string {
		name, _ := it.EncodeItem()
		return name
	}
	missing := func(in recipe.Item) bool {
		if tag, ok := in.(recipe.ItemTag); ok {
			return !slices.ContainsFunc(slices.Collect(maps.Keys(have)), tag.Contains)
		}
		return !in.Empty() && !have[nameOf(in.(item.Stack).Item())]
	}
	for before := 0; len(have) > before; {
		before = len(have)
		for _, r := range recipe.Recipes() {
			if r.Block() == "crafting_table" && len(r.Output()) > 0 && !slices.ContainsFunc(r.Input(), missing) {
				have[nameOf(r.Output()[0].Item())] = true
			}
		}
	}

	items := []world.Item{rail.Rail{}, rail.Powered{}, rail.Detector{}, rail.Activator{}}
	for _, k := range cart.Kinds() {
		items = append(items, k.Item())
	}
	for _, it := range items {
		if !have[nameOf(it)] {
			t.Errorf("%s cannot be made", nameOf(it))
		}
	}
}
