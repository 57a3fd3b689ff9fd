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
	name := plain(typed)
	if utf8.RuneCountInString(name) > MaxName {
		return "", lang.TrainNameTooLong(MaxName).Err()
	}
	return name, nil
}

// Shorten returns any text as a name: plain, and cut off at MaxName.
func Shorten(text string) string {
	if text == "" {
		return ""
	}
	name := []rune(plain(text))
	return strings.TrimSpace(string(name[:min(len(name), MaxName)]))
}

// plain returns s on one line, without what would restyle or reorder the text around it.
func plain(s string) string {
	return spelling.Tidy(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, s))
}
