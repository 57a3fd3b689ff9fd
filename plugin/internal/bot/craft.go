package bot

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/df-mc/dragonfly/server/item/recipe"
	"github.com/sandertv/gophertunnel/minecraft/protocol"
	"github.com/sandertv/gophertunnel/minecraft/protocol/packet"
)

// anyVariant in an ingredient's metadata matches all variants of the item.
const anyVariant = math.MaxInt16

// CreativeItem is an entry in the creative menu.
type CreativeItem struct {
	Item
	// ID is the entry's network id.
	ID uint32
	// Group is the name of the group that it is folded under, if any.
	Group string
}

// Recipe is a shaped or shapeless recipe.
type Recipe struct {
	// ID is the recipe's network id.
	ID uint32
	// Block is where it is made, such as "crafting_table".
	Block string
	// Input lists the ingredients. A shaped recipe's go row by row, with gaps.
	Input []protocol.ItemDescriptorCount
	// Width is the length of a row, or zero if the recipe is shapeless.
	Width int
	// Output is the first thing that it makes.
	Output Item
}

func (v *View) trackRecipes(pk packet.Packet) {
	switch pk := pk.(type) {
	case *packet.CreativeContent:
		v.Creative = make([]CreativeItem, len(pk.Items))
		for i, entry := range pk.Items {
			v.Creative[i] = CreativeItem{Item: v.item(protocol.ItemInstance{Stack: entry.Item}), ID: entry.CreativeItemNetworkID}
			if int(entry.GroupIndex) < len(pk.Groups) {
				v.Creative[i].Group = pk.Groups[entry.GroupIndex].Name
			}
		}
	case *packet.CraftingData:
		if pk.ClearRecipes {
			v.Recipes = nil
		}
		for _, r := range pk.ShapedRecipes {
			v.learn(Recipe{ID: r.RecipeNetworkID, Block: r.Block, Input: r.Input, Width: int(r.Width)}, r.Output)
		}
		for _, r := range pk.ShapelessRecipes {
			v.learn(Recipe{ID: r.RecipeNetworkID, Block: r.Block, Input: r.Input}, r.Output)
		}
	}
}

func (v *View) learn(r Recipe, output []protocol.ItemStack) {
	if len(output) > 0 {
		r.Output = v.item(protocol.ItemInstance{Stack: output[0]})
		v.Recipes = append(v.Recipes, r)
	}
}

func (v *View) creativeItem(id uint32) Item {
	entry, _ := first(v.Creative, func(c CreativeItem) bool { return c.ID == id })
	return entry.Item
}

func (v *View) recipeOutput(id uint32) Item {
	r, _ := first(v.Recipes, func(r Recipe) bool { return r.ID == id })
	return r.Output
}

func first[T any](list []T, match func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i], true
	}
	return found, false
}

// Take puts a full stack from the creative menu in a hotbar slot, in place of
// what was there, and holds it.
func (b *Bot) Take(ctx context.Context, name string, slot int) error {
	entry, ok := first(b.View().Creative, func(c CreativeItem) bool { return c.Name == name })
	if !ok {
		return fmt.Errorf("take %s: not in the creative menu", name)
	}
	// The stack is made first and moved after, so the server says how big it is.
	to := InInventory(slot)
	ok, err := b.Request(ctx, func(v *View, _ int32) (actions []protocol.StackRequestAction) {
		if old := v.At(to); old.Count > 0 {
			actions = append(actions, &protocol.DestroyStackRequestAction{Count: byte(old.Count), Source: v.Ref(to)})
		}
		return append(actions, &protocol.CraftCreativeStackRequestAction{CreativeItemNetworkID: entry.ID, NumberOfCrafts: 1})
	})
	if ok && err == nil {
		ok, err = b.Transfer(ctx, Transfer{From: created, To: to})
	}
	if err := refusal("take "+name, ok, err); err != nil {
		return err
	}
	return b.Hold(ctx, slot)
}

// Craft makes an item once, as the recipe book does, from what is in the
// inventory, and returns the empty slot that it went to. A crafting table must be
// open.
func (b *Bot) Craft(ctx context.Context, name string) (slot int, err error) {
	v := b.View()
	if v.Window == nil || v.Window.Type != protocol.ContainerTypeWorkbench {
		return 0, fmt.Errorf("craft %s: no crafting table is open", name)
	}
	slot = slices.IndexFunc(v.Inventory[:], func(it Item) bool { return it.Count == 0 })
	if slot < 0 {
		return 0, fmt.Errorf("craft %s: the inventory is full", name)
	}
	for _, r := range v.Recipes {
		if r.Output.Name != name || r.Block != "crafting_table" {
			continue
		}
		consume, ok := v.gather(r)
		if !ok {
			continue
		}
		ok, err := b.Request(ctx, func(v *View, id int32) []protocol.StackRequestAction {
			actions := []protocol.StackRequestAction{&protocol.AutoCraftRecipeStackRequestAction{RecipeNetworkID: r.ID, NumberOfCrafts: 1, Ingredients: r.Input}}
			return append(append(actions, consume...), place(created.holding(id), v.Ref(InInventory(slot)), r.Output.Count))
		})
		return slot, refusal("craft "+name, ok, err)
	}
	return 0, fmt.Errorf("craft %s: no recipe fits the inventory", name)
}

// gather returns the actions that use up a recipe's ingredients, if the inventory
// has them all.
func (v *View) gather(r Recipe) (consume []protocol.StackRequestAction, ok bool) {
	var used [len(v.Inventory)]int
	for _, ingredient := range r.Input {
		need := int(ingredient.Count)
		for i, it := range v.Inventory {
			if it.fits(ingredient.Descriptor) {
				n := min(need, it.Count-used[i])
				need, used[i] = need-n, used[i]+n
			}
		}
		if need > 0 {
			return nil, false
		}
	}
	for i, n := range used {
		if n > 0 {
			action := &protocol.ConsumeStackRequestAction{}
			action.Count, action.Source = byte(n), v.Ref(InInventory(i))
			consume = append(consume, action)
		}
	}
	return consume, true
}

func (it Item) fits(ingredient protocol.ItemDescriptor) bool {
	switch d := ingredient.(type) {
	case *protocol.DefaultItemDescriptor:
		return d.Name == it.Name && (d.MetadataValue == anyVariant || uint32(d.MetadataValue) == it.stack.MetadataValue)
	case *protocol.ItemTagItemDescriptor:
		return recipe.NewItemTag(d.Tag, 1).Contains(it.Name)
	}
	return false
}

// refusal turns the outcome of a request that has to succeed into an error.
func refusal(what string, accepted bool, err error) error {
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", what, err)
	case !accepted:
		return fmt.Errorf("%s: the server refused", what)
	}
	return nil
}
