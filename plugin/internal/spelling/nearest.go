package spelling

import (
	"strings"
	"unicode/utf8"
)

// shortestPart is the fewest letters that tell which longer word they are part of.
const shortestPart = 3

// Nearest returns the one of words that typed was most likely meant to be, unless none
// is close. Of two that are as likely, it returns the first.
func Nearest(typed string, words []string) (nearest string, ok bool) {
	typed = Key(typed)
	least := 0
	for _, word := range words {
		if d, near := nearness(typed, Key(word)); near && (!ok || d < least) {
			nearest, least, ok = word, d, true
		}
	}
	return nearest, ok
}

// nearness returns the distance between a and b, if one is part of the other or no more
// than about a third of their letters differ.
func nearness(a, b string) (distance int, near bool) {
	m, n := utf8.RuneCountInString(a), utf8.RuneCountInString(b)
	short, long := min(m, n), max(m, n)
	if short >= shortestPart && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return long - short, true
	}
	allowed := (long + 1) / 3
	if long-short > allowed {
		return 0, false
	}
	distance = Distance(a, b)
	return distance, distance <= allowed
}
