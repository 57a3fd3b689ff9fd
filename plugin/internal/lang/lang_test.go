package lang

import (
	"errors"
	"regexp"
	"slices"
	"testing"
)

func TestEveryMessageUsesItsParameters(t *testing.T) {
	field := regexp.MustCompile(`\.(\w+)}}`)
	seen := map[string]bool{}
	for _, m := range catalogue {
		if seen[m.ID] {
			t.Errorf("%s is declared twice", m.ID)
		}
		seen[m.ID] = true

		var used []string
		for _, match := range field.FindAllStringSubmatch(m.One+m.Other, -1) {
			used = append(used, match[1])
		}
		slices.Sort(used)
		if !slices.Equal(slices.Compact(used), slices.Sorted(slices.Values(m.params))) {
			t.Errorf("%s has the parameters %v, but uses %v", m.ID, m.params, used)
		}
		for _, n := range []int{1, 2} {
			if m.with(slices.Repeat([]any{n}, len(m.params))...).String() == "" {
				t.Errorf("%s does not render with %d", m.ID, n)
			}
		}
	}
}

func TestPlurals(t *testing.T) {
	for n, want := range []string{"0 carts", "1 cart", "2 carts"} {
		if got := Carts(n).For(Server); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `{{.Seconds}} <b>&"%d{{`
	want := `§cThis sign is not a station: "` + name + `" is neither a number of seconds nor "turn".`
	if got := SignRefused(SignBadLine(name)).For(Server); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOtherErrorsAreShownAsTheyAre(t *testing.T) {
	if got := Explain(errors.New("disk full")).For(Server); got != "disk full" {
		t.Errorf("got %q", got)
	}
}
