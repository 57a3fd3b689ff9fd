package config

import (
	"reflect"
	"slices"
	"strings"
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
		if matches > 0 && matches == len(values) && (matches > mostKeysByChance || oneSlipApart(name, table.Name)) {
			return table.Name, true
		}
	}
	return "", false
}

// oneSlipApart reports whether a and b differ in one place only: by a wrong
// letter, a swapped pair, or up to two letters added.
func oneSlipApart(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a)+len(b) <= 2 || len(a) == 2 && b == a[1:]+a[:1]
}
