package owner

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
)

// MaxName is the most characters in the name of a train.
const MaxName = 32

// ParseName returns what a player typed as the name of a train, which may be empty.
func ParseName(typed string) (string, error) {
	name := spelling.Tidy(typed)
	if utf8.RuneCountInString(name) > MaxName {
		return "", lang.TrainNameTooLong(MaxName).Err()
	}
	return name, nil
}

// Shorten returns any text as a name: plain, and cut off at MaxName.
func Shorten(text string) string {
	if simple(text) {
		return text
	}
	name := []rune(spelling.Tidy(text))
	return strings.TrimSpace(string(name[:min(len(name), MaxName)]))
}

// simple reports whether s is a name as it stands. Most are, and then cost no allocation.
func simple(s string) bool {
	odd := func(r rune) bool { return r == '§' || !unicode.IsPrint(r) }
	return utf8.RuneCountInString(s) <= MaxName && !strings.ContainsFunc(s, odd) && !strings.Contains(s, "  ") && strings.TrimSpace(s) == s
}
