// Package spelling compares words as people type them.
package spelling

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	colourCode     = regexp.MustCompile(`§.?`)
	straightQuotes = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'")
)

// Uncolour returns s without colour codes.
func Uncolour(s string) string { return colourCode.ReplaceAllString(s, "") }

// Tidy returns the words of s without colour codes, and with one space between them.
func Tidy(s string) string { return strings.Join(strings.FieldsFunc(Uncolour(s), blank), " ") }

// blank reports whether r is a space, shows as nothing, or would restyle or reorder the text around it.
func blank(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\ufeff' || r == '\u200b'
}

// Key returns the same for words that differ only in letter case, spaces, colour codes,
// the width of their characters or the curl of their quotes.
func Key(s string) string {
	// Most names are printable ASCII, which needs none of that.
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		s = straightQuotes.Replace(norm.NFKC.String(Tidy(s)))
	}
	return strings.ToLower(strings.ReplaceAll(s, " ", ""))
}

// Distance returns how many letters of a are wrong, missing, added or swapped with the
// next, if b was meant.
func Distance(a, b string) int {
	x, y := []rune(a), []rune(b)
	// row[j] is the distance from x[:i] to y[:j]. last and older are the two rows before.
	row, last, older := make([]int, len(y)+1), make([]int, len(y)+1), make([]int, len(y)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(x); i++ {
		row, last, older = older, row, last
		row[0] = i
		for j := 1; j <= len(y); j++ {
			row[j] = 1 + min(last[j], row[j-1], last[j-1])
			if x[i-1] == y[j-1] {
				row[j] = last[j-1]
			} else if i > 1 && j > 1 && x[i-1] == y[j-2] && x[i-2] == y[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(y)]
}
