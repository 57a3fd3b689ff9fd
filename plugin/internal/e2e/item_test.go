package e2e_test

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
	"github.com/dragonfly-trains/trains/plugin/internal/bot"
	"github.com/dragonfly-trains/trains/plugin/internal/testkit"
	"github.com/dragonfly-trains/trains/plugin/rail"
)

func TestCartUsedOffTheRailsGivesAHint(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
	s := testkit.NewServer(t)
	w, alex := s.Overworld, s.Join("Alex")
	track := w.Lay("E3")
	ground, ore, lever := testkit.At(0, -1, 1), testkit.At(1, 0, 1), testkit.At(2, 0, 1)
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
	if n := len(w.Carts()); n != 1 {
		t.Errorf("%d carts were placed, want 1", n)
	}
	if got, want := slices.Compact(doubleClick(ground)), []bot.Message{{Place: bot.Tip, Text: "Place it on a rail"}}; !slices.Equal(got, want) {
		t.Errorf("clicks on grass were answered with %v, want %v", got, want)
	}
}

func TestEveryItemCanBeMadeFromRawMaterials(t *testing.T) {
	if testkit.RunAlone(t) {
		return
	}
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
