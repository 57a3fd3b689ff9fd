// Package sign reads the signs that trains obey.
//
// A sign beside the track makes a station if it reads:
//
//	[station]
//	Harbour    a name
//	15         seconds to wait, 10 if left out
//	turn       optional: leave the way the train came
package sign

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// DefaultWait is how long a train waits if the sign does not say.
	DefaultWait = 10 * time.Second
	// MaxWait is the longest wait that a sign may ask for.
	MaxWait = time.Hour
)

// ErrNotStation is returned for a sign that is not meant as a station.
var ErrNotStation = errors.New("the sign is not meant as a station")

// Station is what a station's sign says.
type Station struct {
	Name string
	Wait time.Duration
	// Turn sends trains back the way they came.
	Turn bool
}

var (
	colourCode = regexp.MustCompile(`§.?`)
	// attempt matches a first line that is meant as [station], right or wrong.
	attempt = regexp.MustCompile(`^(?:\[station|station\]|[(<{【]station[)>}】])`)
	// bracketed matches a word in any kind of brackets.
	bracketed = regexp.MustCompile(`^[\[(<{【](.*)[\])>}】]$`)
	seconds   = regexp.MustCompile(`^(\d+(?:\.\d+)?)(?:s|secs?|seconds?)?$`)
)

// Parse reads the text of a sign. Letter case, spaces, blank lines and colour
// codes do not matter.
func Parse(text string) (Station, error) {
	lines := linesOf(text)
	switch {
	case !meant(lines):
		return Station{}, ErrNotStation
	case keyword(lines[0]) != "[station]":
		return Station{}, errors.New("the first line must be just [station], in square brackets")
	case len(lines) == 1:
		return Station{}, errors.New("the second line must be its name")
	}

	s, timed := Station{Name: lines[1], Wait: DefaultWait}, false
	for _, line := range lines[2:] {
		word := keyword(line)
		number := seconds.FindStringSubmatch(word)
		switch {
		case word == "turn":
			s.Turn = true
		case number == nil:
			return Station{}, fmt.Errorf(`"%s" is neither a number of seconds nor "turn"`, line)
		case timed:
			return Station{}, errors.New("it gives two times to wait")
		default:
			n, _ := strconv.ParseFloat(number[1], 64)
			if n > MaxWait.Seconds() {
				return Station{}, fmt.Errorf("a train can wait %.0f seconds at most", MaxWait.Seconds())
			}
			s.Wait, timed = time.Duration(n*float64(time.Second)), true
		}
	}
	return s, nil
}

// linesOf returns the lines of text that are not blank, without colours or extra spaces.
func linesOf(text string) []string {
	var lines []string
	for _, line := range strings.FieldsFunc(colourCode.ReplaceAllString(text, ""), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if words := strings.FieldsFunc(line, invisible); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

// meant reports whether lines are plainly meant as a station's, right or wrong.
func meant(lines []string) bool {
	if len(lines) == 0 {
		return false
	}
	first := keyword(lines[0])
	if attempt.MatchString(first) {
		return true
	}
	if inner := bracketed.FindStringSubmatch(first); inner != nil {
		return nearlyStation(inner[1])
	}
	// The bare word also heads ordinary signs, but those give no wait and no turn.
	return nearlyStation(first) && len(lines) > 2 && slices.ContainsFunc(lines[2:], func(line string) bool {
		return keyword(line) == "turn" || seconds.MatchString(keyword(line))
	})
}

// nearlyStation reports whether word is "station" but for one letter that is wrong,
// missing, added or swapped with the next.
func nearlyStation(word string) bool {
	got, want := []rune(word), []rune("station")
	for len(got) > 0 && len(want) > 0 && got[0] == want[0] {
		got, want = got[1:], want[1:]
	}
	for len(got) > 0 && len(want) > 0 && got[len(got)-1] == want[len(want)-1] {
		got, want = got[:len(got)-1], want[:len(want)-1]
	}
	swapped := len(got) == 2 && len(want) == 2 && got[0] == want[1] && got[1] == want[0]
	return swapped || len(got) <= 1 && len(want) <= 1
}

func invisible(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

// keyword returns line without what does not matter in a keyword or a number.
func keyword(line string) string {
	return strings.ToLower(strings.ReplaceAll(norm.NFKC.String(line), " ", ""))
}

// Key returns the name of a station without what does not matter in it: letter case,
// spaces and colour codes.
func Key(name string) string { return keyword(strings.Join(linesOf(name), "")) }

// Read returns the station that either side of a sign describes.
func Read(front, back string) (Station, error) {
	s, err := Parse(front)
	if err == nil {
		return s, nil
	}
	if other, backErr := Parse(back); backErr == nil || errors.Is(err, ErrNotStation) {
		return other, backErr
	}
	return s, err
}

// HeadedStation reports whether the first line of text is the bare word, or nearly.
func HeadedStation(text string) bool {
	lines := linesOf(text)
	return len(lines) > 0 && nearlyStation(keyword(lines[0]))
}
