// Package sign reads the signs that trains obey.
//
// A sign beside the track makes a station if it reads:
//
//	[station]
//	Harbour    a name
//	15         seconds to wait, 10 if left out
//	turn       optional: leave the way the train came
//	public     optional, and may share a line: anyone's train may load
package sign

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
)

const (
	// DefaultWait is how long a train waits if the sign does not say.
	DefaultWait = 10 * time.Second
	// MaxWait is the longest wait that a sign may ask for.
	MaxWait = time.Hour
	// MaxName is the most characters in the name of a station.
	MaxName = 64
)

// ErrNotStation is returned for a sign that is not meant as a station.
var ErrNotStation = errors.New("the sign is not meant as a station")

// Station is what a station's sign says.
type Station struct {
	Name string
	Wait time.Duration
	// Turn sends trains back the way they came.
	Turn bool
	// Public lets the trains of strangers load.
	Public bool
}

var (
	// headingAttempt matches a first line that is meant as [station], right or wrong.
	headingAttempt = regexp.MustCompile(`^(?:\[station|station\]|[(<{【]station[)>}】])`)
	// bracketed matches a word in any kind of brackets.
	bracketed = regexp.MustCompile(`^[\[(<{【](.*)[\])>}】]$`)
)

// Parse reads the text of a sign. Letter case, spaces, blank lines and colour
// codes do not matter.
func Parse(text string) (Station, error) {
	lines := linesOf(text)
	switch {
	case !meantAsStation(lines):
		return Station{}, ErrNotStation
	case spelling.Key(lines[0]) != "[station]":
		return Station{}, lang.SignBadHeading.Err()
	case len(lines) == 1:
		return Station{}, lang.SignNoName.Err()
	case utf8.RuneCountInString(lines[1]) > MaxName:
		return Station{}, lang.SignNameTooLong(MaxName).Err()
	}

	s, timed := Station{Name: lines[1], Wait: DefaultWait}, false
	for _, line := range lines[2:] {
		// A sign has four lines, so this word may share one.
		before, after, public := strings.Cut(spelling.Key(line), "public")
		word := strings.Trim(before+after, ",")
		s.Public = s.Public || public
		wait, isNumber, err := ParseWait(word)
		switch {
		case public && word == "":
		case word == "turn":
			s.Turn = true
		case !isNumber:
			return Station{}, lang.SignBadLine(line).Err()
		case timed:
			return Station{}, lang.SignTwoWaits.Err()
		case err != nil:
			return Station{}, err
		default:
			s.Wait, timed = wait, true
		}
	}
	return s, nil
}

// linesOf returns the lines of text that are not blank, without colours or extra spaces.
func linesOf(text string) []string {
	var lines []string
	for _, line := range strings.FieldsFunc(spelling.Uncolour(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if tidy := spelling.Tidy(line); tidy != "" {
			lines = append(lines, tidy)
		}
	}
	return lines
}

// meantAsStation reports whether lines are plainly meant as a station's, right or wrong.
func meantAsStation(lines []string) bool {
	if len(lines) == 0 {
		return false
	}
	first := spelling.Key(lines[0])
	if headingAttempt.MatchString(first) {
		return true
	}
	if inner := bracketed.FindStringSubmatch(first); inner != nil {
		return nearlyStation(inner[1])
	}
	// The bare word also heads ordinary signs, but those give no wait and no turn.
	return nearlyStation(first) && len(lines) > 2 && slices.ContainsFunc(lines[2:], func(line string) bool {
		return spelling.Key(line) == "turn" || seconds.MatchString(spelling.Key(line))
	})
}

// nearlyStation reports whether word is "station" but for one letter that is wrong,
// missing, added or swapped with the next.
func nearlyStation(word string) bool { return spelling.Distance(word, "station") <= 1 }

// Key returns the same for all ways to write one station's name.
func Key(name string) string { return spelling.Key(name) }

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
	return len(lines) > 0 && nearlyStation(spelling.Key(lines[0]))
}
