package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
)

// like returns a test for words that differ from word only in letter case and
// surrounding spaces.
func like(word string) func(string) bool {
	return func(other string) bool {
		return strings.EqualFold(strings.TrimSpace(word), strings.TrimSpace(other))
	}
}

// keyNames lists the keys of a table's struct type in the order declared.
func keyNames(table reflect.Type) []string {
	var names []string
	for field := range table.Fields() {
		names = append(names, field.Name)
	}
	return names
}

// tableWithKey returns the table of ours that has a key, if just one does.
func tableWithKey(key string) (string, bool) {
	var tables []string
	for table := range reflect.TypeFor[Settings]().Fields() {
		if slices.ContainsFunc(keyNames(table.Type), like(key)) {
			tables = append(tables, table.Name)
		}
	}
	if len(tables) != 1 {
		return "", false
	}
	return tables[0], true
}

// intendedTable returns the table of ours that an unknown table was plainly
// meant to be. Holding only our keys does not settle it, since a host may well
// have a [Whitelist] with just Enabled: the name must be close too, or the keys
// too many for chance.
func intendedTable(name string, values map[string]any) (string, bool) {
	const mostKeysByChance = 2
	for table := range reflect.TypeFor[Settings]().Fields() {
		ours, matches := keyNames(table.Type), 0
		for written := range values {
			if slices.ContainsFunc(ours, like(written)) {
				matches++
			}
		}
		if matches > 0 && matches == len(values) && (matches > mostKeysByChance || misspelt(name, table.Name)) {
			return table.Name, true
		}
	}
	return "", false
}

// misspelt reports whether written is name but for one mistake, or two letters too
// many or too few.
func misspelt(written, name string) bool {
	distance, extra := spelling.Distance(strings.ToLower(written), strings.ToLower(name)), len(written)-len(name)
	return distance <= 1 || distance == 2 && max(extra, -extra) == 2
}
