package sign

import (
	"regexp"
	"strconv"
	"time"

	"github.com/dragonfly-trains/trains/plugin/internal/lang"
	"github.com/dragonfly-trains/trains/plugin/internal/spelling"
)

var seconds = regexp.MustCompile(`^(\d+(?:\.\d+)?)(?:s|secs?|seconds?)?$`)

// ParseWait reads a number of seconds, to the millisecond. It reports whether text is a
// number at all, and returns an error for one above MaxWait.
func ParseWait(text string) (wait time.Duration, isNumber bool, err error) {
	number := seconds.FindStringSubmatch(spelling.Key(text))
	if number == nil {
		return 0, false, nil
	}
	n, _ := strconv.ParseFloat(number[1], 64)
	if n > MaxWait.Seconds() {
		return 0, true, lang.WaitTooLong(int(MaxWait / time.Second)).Err()
	}
	return time.Duration(n * float64(time.Second)).Round(time.Millisecond), true, nil
}
