package lang

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/text/language"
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

func TestReaderPicksTheLanguage(t *testing.T) {
	bundle.MustAddMessages(language.French, &i18n.Message{ID: "count.trailers", One: "{{.Count}} wagon", Other: "{{.Count}} wagons"})
	err := fmt.Errorf("wrapped: %w", TrailerRange(Trailers(0)).Err())

	// The outer message has no French, and in French 0 is singular.
	for tag, want := range map[language.Tag]string{
		language.CanadianFrench: "A train can have from 0 to 0 wagon.",
		language.Japanese:       "A train can have from 0 to 0 trailers.",
	} {
		if got := Explain(err).For(Locale(tag)); got != want {
			t.Errorf("%v reads %q, want %q", tag, got, want)
		}
	}
}

func TestOtherErrorsAreShownAsTheyAre(t *testing.T) {
	if got := Explain(errors.New("disk full")).For(Server); got != "disk full" {
		t.Errorf("got %q", got)
	}
}
