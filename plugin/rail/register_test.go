package rail

import (
	"log/slog"
	"slices"
	"testing"

	"github.com/df-mc/dragonfly/server"
	"github.com/df-mc/dragonfly/server/item"
	"github.com/df-mc/dragonfly/server/item/creative"
	"github.com/df-mc/dragonfly/server/item/recipe"
	"github.com/df-mc/dragonfly/server/world"
)

var names = []string{"minecraft:rail", "minecraft:golden_rail", "minecraft:detector_rail", "minecraft:activator_rail"}

func TestEveryVanillaStateIsARail(t *testing.T) {
	world.DefaultBlockRegistry.Finalize()
	states := 0
	for rid, b := range world.Blocks() {
		if name, _ := b.EncodeBlock(); !slices.Contains(names, name) {
			continue
		}
		states++
		if r, ok := b.(Block); !ok || New(r.Track()) != b || world.BlockRuntimeID(b) != uint32(rid) {
			t.Errorf("%#v does not survive a round trip", b)
		}
	}
	if states != 46 {
		t.Errorf("found %d states, want 46", states)
	}
}

func TestRailsLetLightThrough(t *testing.T) {
	newYard(t)
	if level := world.DefaultBlockRegistry.FilteringBlock(world.BlockRuntimeID(Rail{})); level != 0 {
		t.Errorf("a rail takes %d levels of light", level)
	}
}

func TestEveryRailCanBeHad(t *testing.T) {
	// Building a server is what registers Dragonfly's own recipes and creative items.
	srv := server.Config{Log: slog.New(slog.DiscardHandler), DisableResourceBuilding: true}.New()
	for _, w := range []*world.World{srv.World(), srv.Nether(), srv.End()} {
		defer w.Close()
	}
	for _, name := range names {
		is := func(s item.Stack) bool {
			_, ok := s.Item().(Block)
			if !ok {
				return false
			}
			got, _ := s.Item().EncodeItem()
			return got == name
		}
		if !slices.ContainsFunc(creative.Items(), func(it creative.Item) bool { return is(it.Stack) }) {
			t.Errorf("%v is not in the creative inventory", name)
		}
		if !slices.ContainsFunc(recipe.Recipes(), func(r recipe.Recipe) bool { return slices.ContainsFunc(r.Output(), is) }) {
			t.Errorf("%v has no recipe", name)
		}
	}
}
