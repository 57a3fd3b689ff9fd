package timetable

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
)

// Each mark, in all the forms that keyboards give it.
const (
	stopEnds     = ";；\n"
	colons       = ":："
	commas       = ",，、"
	quotes       = `"＂“”„`
	singleQuotes = "'＇‘’"
)

var (
	// quotedName matches a name in quotes, and the mark that ends it.
	quotedName = regexp.MustCompile(`^(?:[` + quotes + `]((?:[^\n` + quotes + `]|[` + quotes + `]{2})*)[` + quotes + `]` +
		`|[` + singleQuotes + `](.*?)[` + singleQuotes + `]) ?([` + colons + stopEnds + `]|$)`)
	unclosedQuote = regexp.MustCompile(`^[` + quotes + `][^\n` + quotes + `]*(?:\n|$)`)
	needsQuotes   = regexp.MustCompile(`^[` + quotes + singleQuotes + `]|[` + colons + stopEnds + `]`)
	wrongStopEnd  = regexp.MustCompile(`[` + commas + `→]|-*>`)
	oneQuote      = regexp.MustCompile(`[` + quotes + `]`)
	doubledQuote  = regexp.MustCompile(`([` + quotes + `])[` + quotes + `]`)
)

// tidy returns text without colour codes, and with only single spaces and line feeds.
func tidy(text string) string {
	lines := strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), oneOf("\r\n"))
	for i, line := range lines {
		lines[i] = spelling.Tidy(line)
	}
	return strings.Join(lines, "\n")
}

// cutStop splits tidy text into the name of its first stop, that stop's steps, and the rest.
func cutStop(text string) (name, steps, rest string, err *Error) {
	if unclosedQuote.MatchString(text) {
		return "", "", "", &Error{mistake: lang.UnclosedQuote}
	}
	var mark string
	if m := quotedName.FindStringSubmatch(text); m != nil {
		name, mark, rest = doubledQuote.ReplaceAllString(m[1], "$1")+m[2], m[3], text[len(m[0]):]
	} else {
		name, mark, rest = cutAny(text, colons+stopEnds)
	}
	if strings.ContainsAny(mark, colons) {
		steps, _, rest = cutAny(rest, stopEnds)
	}
	return strings.TrimSpace(name), steps, rest, nil
}

// quote returns name in the form that cutStop reads back.
func quote(name string) string {
	if !needsQuotes.MatchString(name) {
		return name
	}
	return `"` + oneQuote.ReplaceAllString(name, "$0$0") + `"`
}

// cutAny splits s around the first of marks in it, if there is one.
func cutAny(s, marks string) (before, mark, after string) {
	i := strings.IndexAny(s, marks)
	if i < 0 {
		return s, "", ""
	}
	_, size := utf8.DecodeRuneInString(s[i:])
	return s[:i], s[i : i+size], s[i+size:]
}

func oneOf(marks string) func(rune) bool {
	return func(r rune) bool { return strings.ContainsRune(marks, r) }
}
