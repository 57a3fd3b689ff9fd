package sign

import (
	"strings"

	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
)

// OneWay reports whether text is that of a one-way sign: [one way] on its first line.
func OneWay(text string) bool {
	lines := linesOf(text)
	return len(lines) > 0 && strings.ReplaceAll(spelling.Key(lines[0]), "-", "") == "[oneway]"
}
