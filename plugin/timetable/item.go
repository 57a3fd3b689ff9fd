package timetable

import (
	"maps"
	"slices"
	"strings"

	// Its items, and those of package item, are in the registry only once it is imported.
	_ "github.com/df-mc/dragonfly/server/block"
	"github.com/df-mc/dragonfly/server/world"
	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
)

// ParseItem returns the identifier of the item with a name, as a step would have it.
func ParseItem(name string) (string, error) {
	items := indexItems()
	if id, ok := items.find(name); ok {
		return id, nil
	}
	mistake := lang.UnknownItem(excerpt(name))
	if nearest := items.nearest(name); nearest != "" {
		mistake = lang.DidYouMean(mistake, nearest)
	}
	return "", mistake.Err()
}

// itemIndex finds Dragonfly's items by the names that people give them.
type itemIndex struct {
	// ids maps each item's short name to its identifier, and names lists those in order.
	ids   map[string]string
	names []string
}

// indexItems reads the registry as it is now, since a host may add to it.
func indexItems() *itemIndex {
	ids := map[string]string{}
	for _, it := range world.Items() {
		id, _ := it.EncodeItem()
		ids[shortItemName(id)] = id
	}
	return &itemIndex{ids, slices.Sorted(maps.Keys(ids))}
}

// find returns the identifier of the item with a name. Underscores matter only where they
// tell two items apart, as they do nether_brick and netherbrick.
func (x *itemIndex) find(name string) (id string, ok bool) {
	if id, ok := x.ids[itemKey(name)]; ok {
		return id, true
	}
	key := withoutUnderscores(itemKey(name))
	for _, known := range x.names {
		if strings.EqualFold(withoutUnderscores(known), key) {
			return x.ids[known], true
		}
	}
	return "", false
}

// nearest returns the short name of the item that name may have meant, or "".
func (x *itemIndex) nearest(name string) string {
	nearest, _ := spelling.Nearest(itemKey(name), x.names)
	return nearest
}

// itemKey returns a typed name in the form of a short name.
func itemKey(name string) string {
	words := strings.Fields(name)
	for i, word := range words {
		words[i] = spelling.Key(word)
	}
	key := strings.NewReplacer("_:_", ":", "_:", ":", ":_", ":").Replace(strings.Join(words, "_"))
	return shortItemName(key)
}

func shortItemName(id string) string     { return strings.TrimPrefix(id, "minecraft:") }
func withoutUnderscores(s string) string { return strings.ReplaceAll(s, "_", "") }
